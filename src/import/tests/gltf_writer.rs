//! Builds small glTF files.

use serde_json::{Value, json};

use crate::diagnostics::{Log, Result};
use crate::model::Model;

pub const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    /// One triangle on node 0, with its positions in accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [], "bufferViews": [],
        });
        let mut gltf = Self { json, bin: Vec::new() };
        gltf.floats("VEC3", &CORNERS);
        gltf
    }

    /// A triangle with a skin of five joints, a morph target, a texture and an animation.
    pub fn rigged() -> Self {
        let mut gltf = Self::triangle();
        gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {}, {}, {}, {}, {"children": [1, 2, 3, 4]}]);
        gltf.json["scenes"][0]["nodes"] = json!([0, 5]);
        gltf.json["skins"] = json!([{"joints": [1, 2, 3, 4, 5]}]);
        let joints = gltf.accessor(5121, "VEC4", 3, &[0, 1, 2, 3].repeat(3));
        gltf.primitive()["attributes"]["JOINTS_0"] = joints.into();
        gltf.attribute("WEIGHTS_0", "VEC4", &[0.25; 12]);
        gltf.attribute("TEXCOORD_0", "VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
        gltf.primitive()["indices"] = gltf.accessor(5121, "SCALAR", 3, &[0, 1, 2]).into();
        gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
        gltf.textured("fur.png");
        gltf.animate(json!({"node": 1, "path": "translation"}), "LINEAR", &[0.0, 1.0], ("VEC3", &[1.0; 6]));
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.bin.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, component: u32, shape: &str, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }

    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        let width = shape.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        self.accessor(5126, shape, values.len() / width, bytemuck::cast_slice(values))
    }

    pub fn attribute(&mut self, name: &str, shape: &str, values: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(shape, values).into();
    }

    pub fn textured(&mut self, uri: &str) {
        self.json["images"] = json!([{"uri": uri}]);
        self.json["textures"] = json!([{"source": 0}]);
        self.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        self.primitive()["material"] = 0.into();
    }

    /// Adds an animation of one channel.
    pub fn animate(&mut self, target: Value, interpolation: &str, times: &[f32], (shape, values): (&str, &[f32])) {
        let (input, output) = (self.floats("SCALAR", times), self.floats(shape, values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        self.push("animations", json!({"samplers": samplers, "channels": [{"sampler": 0, "target": target}]}));
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.bin.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.bin.len()), b"BIN\0", &self.bin].concat()
    }

    /// The JSON, with its buffer at `uri`.
    pub fn separate(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string().into_bytes()
    }

    pub fn import(&self) -> Result<(Model, Log)> {
        super::import_file("a.glb", self.glb())
    }

    pub fn model(&self) -> Model {
        self.import().unwrap().0
    }
}
