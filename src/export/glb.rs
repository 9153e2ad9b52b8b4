//! The container: a glTF's buffer, views and accessors, and its bytes as a .glb.

use serde_json::{Value, json};

use crate::lists::{largest, smallest};

const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// What a buffer view holds.
#[derive(Clone, Copy)]
pub enum Use {
    Vertices = 34962,
    Indices = 34963,
    Other = 0,
}

#[derive(Default)]
pub struct Glb {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Glb {
    pub fn view(&mut self, bytes: &[u8], holds: Use) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        if !matches!(holds, Use::Other) {
            view["target"] = json!(holds as u32);
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    fn accessor(&mut self, bytes: Vec<u8>, component: u32, [count, width]: [usize; 2], holds: Use) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(&bytes, holds);
        self.accessors.push(json!({"bufferView": view, "componentType": component, "count": count, "type": kind}));
        self.accessors.len() - 1
    }

    /// Positions and times must state their bounds.
    pub fn floats<const WIDTH: usize>(&mut self, rows: impl IntoIterator<Item = [f32; WIDTH]>, holds: Use) -> usize {
        let rows: Vec<[f32; WIDTH]> = rows.into_iter().collect();
        let bytes = rows.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.accessor(bytes, FLOAT, [rows.len(), WIDTH], holds);
        if WIDTH == 1 || WIDTH == 3 && matches!(holds, Use::Vertices) {
            let columns = || (0..WIDTH).map(|column| rows.iter().map(move |row| row[column]));
            self.accessors[index]["min"] = columns().map(smallest).collect();
            self.accessors[index]["max"] = columns().map(largest).collect();
        }
        index
    }

    pub fn shorts<const WIDTH: usize>(&mut self, rows: impl IntoIterator<Item = [u16; WIDTH]>, holds: Use) -> usize {
        let bytes: Vec<u8> = rows.into_iter().flatten().flat_map(u16::to_le_bytes).collect();
        let count = bytes.len() / 2 / WIDTH;
        self.accessor(bytes, UNSIGNED_SHORT, [count, WIDTH], holds)
    }

    pub fn finish(self, mut document: Value) -> Vec<u8> {
        document["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        (document["bufferViews"], document["accessors"]) = (self.views.into(), self.accessors.into());
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, whole, first, second] = [2, 28 + text.len() + self.bytes.len(), text.len(), self.bytes.len()]
            .map(|number| (number as u32).to_le_bytes());
        [&b"glTF"[..], &version, &whole, &first, b"JSON", &text, &second, b"BIN\0", &self.bytes].concat()
    }
}
