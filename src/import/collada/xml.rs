//! COLLADA's building blocks: ids, lists of numbers, and sources.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::str::FromStr;

use crate::diagnostics::{Error, Result};
use crate::import::{count_bytes, malformed};
use crate::source::limits::{ELEMENTS, MODEL_BYTES, Meter, XML_NUMBERS};

pub type Element<'a> = roxmltree::Node<'a, 'a>;

pub fn parse(text: &str) -> Result<roxmltree::Document<'_>> {
    // The parser sets memory aside by these counts before it looks at any limit.
    ELEMENTS.check(count_bytes(text.as_bytes(), |byte| matches!(byte, b'<' | b'=')) / 2)?;
    let options = roxmltree::ParsingOptions { nodes_limit: ELEMENTS.most as u32, ..Default::default() };
    match roxmltree::Document::parse_with_options(text.trim_start(), options) {
        Ok(document) if document.root_element().has_tag_name("COLLADA") => Ok(document),
        Ok(_) => Err(malformed("it is XML, but not COLLADA")),
        Err(roxmltree::Error::NodesLimitReached) => Err(ELEMENTS.exceeded()),
        Err(error) => Err(malformed(format!("its XML is cut short or invalid ({error})"))),
    }
}

pub fn children<'a>(parent: Element<'a>, tag: &'static str) -> impl DoubleEndedIterator<Item = Element<'a>> {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

pub fn child<'a>(parent: Element<'a>, tag: &'static str) -> Option<Element<'a>> {
    children(parent, tag).next()
}

pub fn descendant<'a>(ancestor: Element<'a>, tag: &str) -> Option<Element<'a>> {
    ancestor.descendants().find(|element| element.has_tag_name(tag))
}

pub fn required<'a>(parent: Element<'a>, tag: &'static str) -> Result<Element<'a>> {
    child(parent, tag).ok_or_else(|| fault(parent, &format!("has no <{tag}>")))
}

/// The `<input>` of `parent` that has this semantic.
pub fn input<'a>(parent: Element<'a>, semantic: &str) -> Option<Element<'a>> {
    children(parent, "input").find(|input| input.attribute("semantic") == Some(semantic))
}

pub fn text(element: Element<'_>) -> &str {
    element.text().unwrap_or_default().trim()
}

/// An element's name, else its id.
pub fn label(element: Element<'_>) -> &str {
    element.attribute("name").filter(|name| !name.is_empty()).or(element.attribute("id")).unwrap_or_default()
}

/// A whole-number attribute, or `default` when it is absent.
pub fn whole(element: Element, attribute: &str, default: usize) -> Result<usize> {
    let parse =
        |value: &str| value.trim().parse::<u32>().map_err(|_| fault(element, &format!("has a bad {attribute}")));
    element.attribute(attribute).map_or(Ok(default), |value| parse(value).map(|number| number as usize))
}

/// The words of an element, across any comments inside it.
pub fn words(element: Element<'_>) -> impl Iterator<Item = &str> {
    element.children().filter(Element::is_text).filter_map(|text| text.text()).flat_map(str::split_ascii_whitespace)
}

/// About how many words an element has. It is far quicker than reading them.
pub fn word_count(element: Element) -> usize {
    let count = |text: &str| {
        let pairs = text.bytes().zip(text.bytes().skip(1));
        1 + pairs.fold(0_u32, |sum, (a, b)| sum.wrapping_add(((a <= b' ') & (b > b' ')).into())) as usize
    };
    element.children().filter_map(|child| child.text()).map(|text| count(text.trim_start())).sum()
}

pub fn fault(element: Element, what: &str) -> Error {
    let line = element.document().text_pos_at(element.range().start).row;
    malformed(format!("<{}> on line {line} {what}", element.tag_name().name()))
}

/// A document's elements by id, and the number lists parsed so far. The maps are never iterated.
pub struct Library<'a> {
    pub root: Element<'a>,
    ids: HashMap<&'a str, Vec<Element<'a>>>,
    arrays: RefCell<HashMap<roxmltree::NodeId, Rc<Vec<f32>>>>,
    parsed_bytes: Meter,
    parsed_numbers: Meter,
}

/// A `<source>` of numbers.
pub struct Table {
    values: Rc<Vec<f32>>,
    offset: usize,
    pub stride: usize,
    pub count: usize,
}

impl Table {
    pub fn row(&self, index: usize) -> Option<&[f32]> {
        (index < self.count).then(|| &self.values[self.offset + index * self.stride..][..self.stride])
    }

    pub fn all(&self) -> &[f32] {
        &self.values[self.offset..][..self.count * self.stride]
    }
}

impl<'a> Library<'a> {
    pub fn new(root: Element<'a>) -> Self {
        let mut ids: HashMap<_, Vec<_>> = HashMap::new();
        for (id, element) in root.descendants().filter_map(|element| Some((element.attribute("id")?, element))) {
            ids.entry(id).or_default().push(element);
        }
        Self {
            root,
            ids,
            arrays: RefCell::default(),
            parsed_bytes: Meter::new(MODEL_BYTES),
            parsed_numbers: Meter::new(XML_NUMBERS),
        }
    }

    /// The elements of one of the document's libraries.
    pub fn all(&self, library: &'static str, tag: &'static str) -> impl Iterator<Item = Element<'a>> + use<'a> {
        children(self.root, library).flat_map(move |library| children(library, tag))
    }

    /// The element that `url` means. Exporters reuse an id for different kinds, so the kinds in `tags` settle it.
    pub fn find(&self, url: &str, tags: &[&str]) -> Option<Element<'a>> {
        let id = url.strip_prefix('#').unwrap_or(url);
        let decoded = || self.ids.get(&*percent_encoding::percent_decode_str(id).decode_utf8_lossy());
        self.ids.get(id).or_else(decoded)?.iter().copied().find(|element| tags.contains(&element.tag_name().name()))
    }

    /// The element that an attribute of `from` refers to.
    pub fn follow(&self, from: Element, attribute: &str, tags: &[&str]) -> Result<Element<'a>> {
        let url = from.attribute(attribute).unwrap_or_default();
        self.find(url, tags).ok_or_else(|| fault(from, &format!("refers to `{url}`, which is not in the file")))
    }

    /// The `<source>` of the `<input>` that `parent` must have.
    pub fn source(&self, parent: Element, semantic: &str) -> Result<Element<'a>> {
        let input = children(parent, "input").find(|input| input.attribute("semantic") == Some(semantic));
        self.follow(input.ok_or_else(|| fault(parent, &format!("has no {semantic} input")))?, "source", &["source"])
    }

    pub fn numbers<T: FromStr>(&self, element: Element) -> Result<Vec<T>> {
        // A list is parsed again for each instance of its mesh.
        self.parsed_bytes.spend(element.range().len(), 1)?;
        self.parsed_numbers.spend(word_count(element), 1)?;
        let parse = |word: &str| {
            let shown = || word.chars().take(24).collect::<String>();
            word.parse().map_err(|_| fault(element, &format!("holds `{}`, which is not a number of its kind", shown())))
        };
        words(element).map(parse).collect()
    }

    /// A `<source>` whose rows have at least `width` numbers.
    pub fn table(&self, source: Element, width: usize) -> Result<Table> {
        let accessor = child(source, "technique_common").and_then(|technique| child(technique, "accessor"));
        let shared = || self.find(accessor?.attribute("source")?, &["float_array"]);
        let array = child(source, "float_array").or_else(shared).ok_or_else(|| fault(source, "has no numbers"))?;
        let known = self.arrays.borrow().get(&array.id()).cloned();
        let values = known.map_or_else(|| self.numbers(array).map(Rc::new), Ok)?;
        self.arrays.borrow_mut().insert(array.id(), values.clone());
        let setting = |name, default| accessor.map_or(Ok(default), |accessor| whole(accessor, name, default));
        let (offset, stride) = (setting("offset", 0)?, setting("stride", width)?);
        if stride < width || offset > values.len() {
            return Err(fault(source, &format!("does not have rows of {width} numbers")));
        }
        // Stated counts are often wrong; an index beyond the real rows is refused where it is used.
        Ok(Table { count: (values.len() - offset) / stride, values, offset, stride })
    }
}

/// The words of a `<source>` of names.
pub fn names(source: Element<'_>) -> Vec<&str> {
    let array = source
        .children()
        .find(|child| ["Name_array", "IDREF_array", "SIDREF_array"].contains(&child.tag_name().name()));
    array.into_iter().flat_map(words).collect()
}
