//! JSON as the game's parser likes it: short, and with no `null` or repeated key.

use std::collections::BTreeSet;
use std::{fmt, io};

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::CONVERT_AGAIN;
use crate::diagnostics::{Error, Result};

/// No spaces, no exponents, and `0` for `0.0`. The game's parse time grows with the square of a file's size.
pub fn compact(value: &impl Serialize) -> Vec<u8> {
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), ShortNumbers);
    value.serialize(&mut serializer).expect("the keys are strings");
    serializer.into_inner()
}

struct ShortNumbers;

impl serde_json::ser::Formatter for ShortNumbers {
    fn write_f32<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        if value == 0.0 { writer.write_all(b"0") } else { write!(writer, "{value}") }
    }
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    if bytes.starts_with("\u{feff}".as_bytes()) {
        return Err(Error::new("it starts with a byte-order mark", "save it as UTF-8 without one"));
    }
    serde_json::from_slice(bytes).map_err(|error| Error::new(error.to_string(), CONVERT_AGAIN))
}

/// Each `null` and repeated key in a document. Text that is not JSON has none: `parse` reports that.
pub fn hazards(bytes: &[u8]) -> BTreeSet<Hazard> {
    serde_json::from_slice::<Hazards>(bytes).unwrap_or_default().0
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    Null,
    RepeatedKey(String),
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => write!(f, "it holds `null`"),
            Self::RepeatedKey(key) => write!(f, "it repeats the key `{key}`"),
        }
    }
}

#[derive(Default)]
struct Hazards(BTreeSet<Hazard>);

impl<'de> Deserialize<'de> for Hazards {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! harmless {
    ($($method:ident($scalar:ty)),*) => {
        $(fn $method<E>(self, _: $scalar) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for Hazards {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    harmless!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self([Hazard::Null].into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(Self(found)) = items.next_element()? {
            self.0.extend(found);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::new();
        while let Some((key, Self(found))) = entries.next_entry::<String, _>()? {
            self.0.extend(found);
            self.0.extend(keys.replace(key).map(Hazard::RepeatedKey));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_short() {
        assert_eq!(super::compact(&[0.0f32, -0.0, 36.0, 0.65, -1e-7]), b"[0,0,36,0.65,-0.0000001]");
    }

    #[test]
    fn hazards_are_found_at_any_depth() {
        assert!(super::hazards(br#"{"a":{"a":"null"},"b":[{"a":1},{"a":-2.5}]}"#).is_empty());
        let found = super::hazards(br#"{"a":[{"b":1,"b":[null]}]}"#);
        assert_eq!(Vec::from_iter(found), [super::Hazard::Null, super::Hazard::RepeatedKey("b".into())]);
    }
}
