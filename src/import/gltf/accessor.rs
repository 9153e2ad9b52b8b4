//! The one checked reader of accessors: any component type, stride, normalisation and sparseness.

use std::ops::RangeInclusive;

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;

use super::buffers::Data;
use super::document::{item, size};
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::import::malformed;

/// An accessor's elements, one after another.
pub struct Numbers<T> {
    pub values: Vec<T>,
    pub width: usize,
}

/// Where elements lie and how they are stored.
struct Layout {
    view: usize,
    offset: usize,
    count: usize,
    width: usize,
    component: ComponentType,
}

impl Data<'_> {
    /// How many elements an accessor claims, so that they can be paid for before they are read.
    pub fn count(&self, index: usize) -> Result<usize> {
        Ok(size(item(&self.document.accessors, index, "accessor")?.count.0))
    }

    /// Elements of one of the given `widths`, with normalised integers scaled.
    pub fn floats(&self, index: usize, widths: RangeInclusive<usize>, builder: &Builder) -> Result<Numbers<f32>> {
        let mut numbers = self.read(index, widths, builder, |number| number as f32)?;
        if self.document.accessors[index].normalized {
            self.normalise(index, &mut numbers.values);
        }
        Ok(numbers)
    }

    pub fn indices(&self, index: usize, builder: &Builder) -> Result<Vec<u32>> {
        // A negative index becomes one that is out of every range.
        Ok(self.read(index, 1..=1, builder, |number| if number >= 0.0 { number as u32 } else { u32::MAX })?.values)
    }

    /// Scales the integers of accessor `index` to the range -1 to 1.
    pub fn normalise(&self, index: usize, values: &mut [f32]) {
        let Valid(component) = self.document.accessors[index].component_type else { return };
        let full = match component.0 {
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32767.0,
            ComponentType::U16 => 65535.0,
            ComponentType::U32 | ComponentType::F32 => return,
        };
        values.iter_mut().for_each(|value| *value = (*value / full).max(-1.0));
    }

    fn read<T: Copy + Default>(
        &self,
        index: usize,
        widths: RangeInclusive<usize>,
        builder: &Builder,
        convert: impl Fn(f64) -> T,
    ) -> Result<Numbers<T>> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        let wrong = |what: &str| malformed(format!("accessor {index} {what}"));
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(wrong("is of an unknown type"));
        };
        let (component, width, count) = (component.0, shape.multiplicity(), size(accessor.count.0));
        if !widths.contains(&width) {
            return Err(wrong("is of the wrong type for its use"));
        }
        let mut values = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| size(offset.0));
                self.gather(index, Layout { view: view.value(), offset, count, width, component }, builder, &convert)?
            }
            None => vec![T::default(); count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let (Valid(index_type), true) = (sparse.indices.component_type, sparse.count.0 <= accessor.count.0) else {
                return Err(wrong("has invalid sparse indices"));
            };
            let count = size(sparse.count.0);
            let (view, offset) = (sparse.indices.buffer_view.value(), size(sparse.indices.byte_offset.0));
            let layout = Layout { view, offset, count, width: 1, component: index_type.0 };
            let places = self.gather(index, layout, builder, |number| number as usize)?;
            let (view, offset) = (sparse.values.buffer_view.value(), size(sparse.values.byte_offset.0));
            let elements = self.gather(index, Layout { view, offset, count, width, component }, builder, &convert)?;
            for (place, element) in places.into_iter().zip(elements.chunks_exact(width)) {
                let slot = values.chunks_exact_mut(width).nth(place);
                slot.ok_or_else(|| wrong("has a sparse index out of range"))?.copy_from_slice(element);
            }
        }
        Ok(Numbers { values, width })
    }

    fn gather<T>(&self, index: usize, layout: Layout, builder: &Builder, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let Layout { view, offset, count, width, component } = layout;
        let (bytes, stride) = self.view(view, builder)?;
        let element = width * component.size();
        let stride = stride.unwrap_or(element);
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..span)).filter(|_| stride >= element);
        let bytes = bytes.ok_or_else(|| malformed(format!("accessor {index} does not fit in buffer view {view}")))?;
        let elements = bytes.chunks(stride).map(|chunk| &chunk[..element]);
        let mut values = Vec::with_capacity(count * width);
        macro_rules! read_as {
            ($type:ty) => {
                for element in elements {
                    values.extend(element.as_chunks().0.iter().map(|&raw| convert(<$type>::from_le_bytes(raw).into())));
                }
            };
        }
        match component {
            ComponentType::I8 => read_as!(i8),
            ComponentType::U8 => read_as!(u8),
            ComponentType::I16 => read_as!(i16),
            ComponentType::U16 => read_as!(u16),
            ComponentType::U32 => read_as!(u32),
            ComponentType::F32 => read_as!(f32),
        }
        Ok(values)
    }
}
