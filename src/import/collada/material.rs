//! COLLADA's common profile, reduced to its albedo.

use super::xml::{Element, Library, child, children, descendant, label, text};
use crate::diagnostics::Result;
use crate::import::builder::{Builder, plain_material};
use crate::import::textures::is_named_opacity;
use crate::model::{Filter, Image, MaterialId, Opacity, Texture, Wrap};

/// A material of the model, and the name by which its texture asks for coordinates.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub id: MaterialId,
    pub texcoord: Option<&'a str>,
}

pub fn read<'a>(element: Element<'a>, library: &Library<'a>, builder: &mut Builder) -> Result<Bound<'a>> {
    let mut material = plain_material(label(element));
    let mut texcoord = None;
    let effect = child(element, "instance_effect").and_then(|link| library.find(link.attribute("url")?, &["effect"]));
    if let Some((effect, profile)) = effect.and_then(|effect| Some((effect, child(effect, "profile_COMMON")?))) {
        // A shadeless material has only an emission.
        let slot = descendant(profile, "diffuse").or(descendant(profile, "emission"));
        if let Some(colour) = slot.and_then(|slot| child(slot, "color")) {
            let numbers: Vec<f32> = library.numbers(colour)?;
            material.factor[..3].iter_mut().zip(numbers).for_each(|(channel, number)| *channel = number);
        }
        if let Some(slot) = slot.and_then(|slot| child(slot, "texture")) {
            texcoord = slot.attribute("texcoord");
            material.texture = texture(slot, effect, library, builder);
        }
        material.factor[3] = opacity(profile, library)?;
        let transparent = descendant(profile, "transparent");
        let alpha_map = transparent.and_then(|slot| texture(child(slot, "texture")?, effect, library, builder));
        material.uses_alpha = material.factor[3] < 1.0 || alpha_map.is_some();
        if let Some(Texture { image, .. }) =
            alpha_map.filter(|map| material.texture.is_none_or(|own| own.image != map.image))
        {
            let is_named = matches!(&builder.model.images[image], Image::Member(file) if is_named_opacity(file));
            let zero_is_opaque =
                transparent.and_then(|slot| slot.attribute("opaque")).is_some_and(|m| m.ends_with("_ZERO"));
            material.opacity = Some(Opacity { image, inverted: zero_is_opaque && !is_named });
        }
        material.double_sided = descendant(effect, "double_sided").is_some_and(|flag| text(flag) == "1");
    }
    Ok(Bound { id: builder.add_material(material)?, texcoord })
}

fn opacity(profile: Element, library: &Library) -> Result<f32> {
    let Some(slot) = descendant(profile, "transparent") else { return Ok(1.0) };
    let numbers = |element: Option<Element>| element.map_or(Ok(Vec::new()), |element| library.numbers::<f32>(element));
    let amount = numbers(descendant(profile, "transparency").and_then(|slot| child(slot, "float")))?;
    let (&[red, green, blue, alpha], amount) =
        (numbers(child(slot, "color"))?.as_slice(), *amount.first().unwrap_or(&1.0))
    else {
        return Ok(1.0);
    };
    let grey = (red + green + blue) / 3.0;
    let opacity = match slot.attribute("opaque") {
        Some("RGB_ZERO") => 1.0 - grey * amount,
        Some("RGB_ONE") => grey * amount,
        Some("A_ZERO") => 1.0 - alpha * amount,
        _ => alpha * amount,
    };
    // Exporters disagree about which end is opaque, so "invisible" nearly always means solid.
    Ok(if opacity > 0.0 { opacity.min(1.0) } else { 1.0 })
}

/// Follows sampler, surface and image; exporters skip any of the first two.
fn texture(slot: Element, effect: Element, library: &Library, builder: &mut Builder) -> Option<Texture> {
    let parameter =
        |sid: &str| effect.descendants().find(|e| e.has_tag_name("newparam") && e.attribute("sid") == Some(sid));
    let mut id = slot.attribute("texture")?;
    let sampler = parameter(id).and_then(|parameter| child(parameter, "sampler2D"));
    if let Some(sampler) = sampler {
        id = child(sampler, "instance_image")
            .and_then(|link| link.attribute("url"))
            .or(child(sampler, "source").map(text))?;
    }
    let id = parameter(id).and_then(|surface| descendant(surface, "init_from")).map_or(id, text);
    let file = library.find(id, &["image"]).and_then(|image| child(image, "init_from"));
    let reference = file.map_or(id, |file| text(child(file, "ref").unwrap_or(file)));
    let wrap = |tag| match sampler.into_iter().flat_map(|sampler| children(sampler, tag)).map(text).next() {
        Some("CLAMP" | "BORDER") => Wrap::Clamp,
        Some("MIRROR") => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let filter = match sampler.and_then(|sampler| child(sampler, "magfilter")).map(text) {
        Some("NEAREST") => Filter::Crisp,
        Some("LINEAR") => Filter::Smooth,
        _ => Filter::Unstated,
    };
    let reference = reference.strip_prefix("file://").unwrap_or(reference);
    Some(Texture { image: builder.referenced_image(reference), wrap: [wrap("wrap_s"), wrap("wrap_t")], filter })
}
