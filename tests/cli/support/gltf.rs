//! Builds glTF files.

use serde_json::{Value, json};

use super::{Mesh, Vec3};

/// The quaternion of a turn about an axis.
pub fn turn(axis: Vec3, degrees: f32) -> [f32; 4] {
    let half = degrees.to_radians() / 2.0;
    (axis.normalize() * libm::sinf(half)).push(libm::cosf(half)).into()
}

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let extras = json!({"title": "A test", "author": "the foxconv project", "license": "CC0-1.0"});
        Self { json: json!({"asset": {"version": "2.0", "extras": extras}}), bin: Vec::new() }
    }

    /// With `mesh` on node 0.
    pub fn of(mesh: &Mesh) -> Self {
        let mut gltf = Self::new();
        gltf.add("Body", mesh);
        gltf
    }

    /// Appends to the list at the top level, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, component: u32, width: usize, count: usize, bytes: &[u8]) -> usize {
        let (view, shape) = (self.view(bytes), ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][width.min(5) - 1]);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }

    pub fn floats<const N: usize>(&mut self, rows: &[impl Into<[f32; N]> + Copy]) -> usize {
        let values: Vec<f32> = rows.iter().flat_map(|&row| row.into()).collect();
        self.accessor(5126, N, rows.len(), bytemuck::cast_slice(&values))
    }

    /// Adds a mesh on a node of its own, and gives the node.
    pub fn add(&mut self, name: &str, mesh: &Mesh) -> usize {
        let indices = self.accessor(5125, 1, 3 * mesh.triangles.len(), bytemuck::cast_slice(&mesh.triangles));
        let mut attributes = json!({"POSITION": self.floats::<3>(&mesh.positions)});
        if !mesh.normals.is_empty() {
            attributes["NORMAL"] = self.floats::<3>(&mesh.normals).into();
        }
        if !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.floats(&mesh.uvs).into();
        }
        let mesh = self.push("meshes", json!({"primitives": [{"attributes": attributes, "indices": indices}]}));
        self.push("nodes", json!({"name": name, "mesh": mesh}))
    }

    pub fn node(&mut self, node: usize) -> &mut Value {
        &mut self.json["nodes"][node]
    }

    pub fn primitive(&mut self, node: usize) -> &mut Value {
        let mesh = self.node(node)["mesh"].as_u64().unwrap() as usize;
        &mut self.json["meshes"][mesh]["primitives"][0]
    }

    pub fn attribute<const N: usize>(&mut self, node: usize, name: &str, rows: &[[f32; N]]) {
        self.primitive(node)["attributes"][name] = self.floats(rows).into();
    }

    pub fn adopt(&mut self, parent: usize, child: usize) {
        append(&mut self.node(parent)["children"], child.into());
    }

    pub fn joint(&mut self, parent: Option<usize>, translation: [f32; 3]) -> usize {
        let joint = self.push("nodes", json!({"translation": translation}));
        parent.into_iter().for_each(|parent| self.adopt(parent, joint));
        joint
    }

    /// `joints` are nodes with their places in the bind pose. `weights` has, for each vertex, one for each joint.
    pub fn skin(&mut self, node: usize, joints: &[(usize, [f32; 3])], weights: &[Vec<f32>]) {
        let inverse = |[x, y, z]: [f32; 3]| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., -x, -y, -z, 1.];
        let matrices = self.floats(&Vec::from_iter(joints.iter().map(|joint| inverse(joint.1))));
        let nodes = Vec::from_iter(joints.iter().map(|joint| joint.0));
        self.node(node)["skin"] = self.push("skins", json!({"joints": nodes, "inverseBindMatrices": matrices})).into();
        for set in 0..joints.len().div_ceil(4) {
            let members = [0, 1, 2, 3].map(|i| 4 * set + i);
            let indices = members.map(|joint| if joint < joints.len() { joint as u8 } else { 0 }).repeat(weights.len());
            self.primitive(node)["attributes"][format!("JOINTS_{set}")] =
                self.accessor(5121, 4, weights.len(), &indices).into();
            let rows = weights.iter().map(|all| members.map(|joint| all.get(joint).copied().unwrap_or(0.0)));
            self.attribute(node, &format!("WEIGHTS_{set}"), &Vec::from_iter(rows));
        }
    }

    /// Embeds an image, calling it a PNG, and gives its texture.
    pub fn texture(&mut self, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        self.push("textures", json!({"source": image}))
    }

    pub fn paint(&mut self, node: usize, material: Value) {
        self.primitive(node)["material"] = self.push("materials", material).into();
    }

    /// Gives the node a material with this embedded image.
    pub fn wrap(&mut self, node: usize, image: &[u8]) -> &mut Value {
        let texture = self.texture(image);
        self.paint(node, json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}));
        self.json["materials"].as_array_mut().unwrap().last_mut().unwrap()
    }

    /// Starts an animation, which the next keys go to.
    pub fn take(&mut self, name: &str) -> &mut Self {
        self.push("animations", json!({"name": name}));
        self
    }

    /// Adds a linear channel, and gives its sampler.
    pub fn keys<const N: usize>(&mut self, node: usize, path: &str, times: &[f32], values: &[[f32; N]]) -> &mut Value {
        let (input, output) = (self.floats(times.as_chunks::<1>().0), self.floats(values));
        let take = self.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
        let sampler = append(&mut take["samplers"], json!({"input": input, "output": output}));
        append(&mut take["channels"], json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        &mut take["samplers"][sampler]
    }

    /// The JSON, with every node that has no parent in the scene.
    fn document(&self) -> Value {
        let (mut json, nodes) = (self.json.clone(), self.json["nodes"].as_array().unwrap());
        let is_child = |i: usize| nodes.iter().any(|n| n["children"].as_array().is_some_and(|c| c.contains(&i.into())));
        if json.get("scenes").is_none() {
            json["scenes"] = json!([{"nodes": Vec::from_iter((0..nodes.len()).filter(|&i| !is_child(i)))}]);
        }
        json["buffers"] = json!([{"byteLength": self.bin.len()}]);
        json
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.document().to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.bin.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.bin.len()), b"BIN\0", &self.bin].concat()
    }

    /// A `.gltf` file whose buffer is at `uri`.
    pub fn separate(&self, uri: &str) -> Vec<u8> {
        let mut json = self.document();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string().into_bytes()
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}
