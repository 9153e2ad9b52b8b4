//! Reads a payload as the game would, with none of foxconv's own code.

use std::path::Path;

use serde_json::Value;

use super::{Files, Vec3, files_in, vec3};

pub struct Payload {
    pub files: Files,
    pub record: Value,
    /// Section 1, at rest.
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
    pub clips: Vec<Clip>,
    /// Its positions at rest, if there is one.
    pub second_section: Vec<Vec3>,
}

pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub looping: bool,
    pub frames: Vec<Vec<Vec3>>,
    pub normals: Vec<Vec<Vec3>>,
}

struct Reader<'a>(std::slice::Iter<'a, [u8; 4]>);

impl Reader<'_> {
    fn word(&mut self) -> [u8; 4] {
        *self.0.next().unwrap()
    }

    fn count(&mut self) -> usize {
        u32::from_le_bytes(self.word()) as usize
    }

    fn float(&mut self) -> f32 {
        f32::from_le_bytes(self.word())
    }

    fn vector(&mut self) -> Vec3 {
        vec3(self.float(), self.float(), self.float())
    }

    fn clip(&mut self, vertices: usize) -> Clip {
        let name = String::from_utf8([(); 4].map(|()| self.word()).concat()).unwrap().replace('\0', "");
        let (seconds, count, looping) = (self.float(), self.count(), self.count() == 1);
        let (frames, normals) =
            (0..count).map(|_| (0..vertices).map(|_| (self.vector(), self.vector())).unzip()).unzip();
        Clip { name, seconds, looping, frames, normals }
    }
}

impl Payload {
    pub fn read(folder: &Path) -> Self {
        let files = files_in(folder);
        let file = |suffix: &str| files.iter().find(|(name, _)| name.ends_with(suffix)).unwrap().1;
        let record = serde_json::from_slice(file("-build.json")).unwrap();
        let mut skan = Reader(file(".skan")[12..].as_chunks().0.iter());
        let (clips, vertices, indices) = (skan.count(), skan.count(), skan.count());
        let (positions, normals, uvs) =
            (0..vertices).map(|_| (skan.vector(), skan.vector(), vec3(skan.float(), skan.float(), 0.0))).collect();
        let triangles = (0..indices / 3).map(|_| [skan.count(), skan.count(), skan.count()]).collect();
        let clips = (0..clips).map(|_| skan.clip(vertices)).collect();
        let [vertices, _] = if skan.0.len() > 0 { [skan.count(), skan.count()] } else { [0; 2] };
        let second_section = (0..vertices).map(|_| (skan.vector(), skan.0.nth(4)).0).collect();
        Self { files, record, positions, normals, uvs, triangles, clips, second_section }
    }

    /// The JSON file whose name ends so, or null.
    pub fn json(&self, suffix: &str) -> Value {
        let file = self.files.iter().find(|(name, _)| name.ends_with(suffix));
        file.map_or(Value::Null, |(_, bytes)| serde_json::from_slice(bytes).unwrap())
    }

    /// What the game reads. The other files tell how the payload was made, which may differ between equal ones.
    pub fn for_the_game(&self) -> Files {
        let is_read = |name: &str| [".skan", ".png", "-ground.json", "-eyes.json"].iter().any(|e| name.ends_with(e));
        self.files.clone().into_iter().filter(|(name, _)| is_read(name)).collect()
    }

    pub fn notes(&self) -> String {
        self.record["notes"].to_string()
    }

    pub fn clip_names(&self) -> Vec<&str> {
        self.clips.iter().map(|clip| clip.name.as_str()).collect()
    }

    #[track_caller]
    pub fn clip(&self, name: &str) -> &Clip {
        let Some(clip) = self.clips.iter().find(|clip| clip.name == name) else {
            panic!("no `{name}` in {:?}", self.clip_names())
        };
        clip
    }

    /// The messages of the warnings that `key` settles.
    pub fn warnings(&self, key: &str) -> String {
        let warnings = self.record["warnings"].as_array().unwrap().iter().filter(|warning| warning["key"] == key);
        warnings.map(|warning| warning["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }

    /// Where a point of the source lies in the payload.
    pub fn placed(&self, point: impl Into<Vec3>) -> Vec3 {
        let rows: [f32; 16] = serde_json::from_value(self.record["source_to_payload"].clone()).unwrap();
        (nalgebra::Matrix4::from_row_slice(&rows) * point.into().push(1.0)).xyz()
    }

    /// The vertex that rests nearest to a point of the source.
    pub fn vertex_at(&self, point: impl Into<Vec3>) -> usize {
        let point = self.placed(point);
        let gap = |vertex: &usize| (self.positions[*vertex] - point).norm();
        (0..self.positions.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap()
    }

    /// The least and the greatest coordinates at rest.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let first = self.positions[0];
        self.positions.iter().fold((first, first), |(low, high), point| (low.inf(point), high.sup(point)))
    }

    /// The triangle nearest to `point` when the vertices are at `pose`, with the weights of its corners there.
    pub fn nearest(&self, pose: &[Vec3], point: Vec3) -> ([usize; 3], Vec3, f32) {
        let on = |&triangle: &[usize; 3]| {
            let [a, b, c] = triangle.map(|vertex| pose[vertex] - point);
            let normal = (b - a).cross(&(c - a));
            let inside = vec3(b.cross(&c).dot(&normal), c.cross(&a).dot(&normal), a.cross(&b).dot(&normal));
            let edge = |from: Vec3, to: Vec3, i: usize| {
                let along = (from.dot(&(from - to)) / (to - from).norm_squared()).clamp(0.0, 1.0);
                Vec3::ith(i, 1.0 - along) + Vec3::ith((i + 1) % 3, along)
            };
            let inside = inside.sup(&Vec3::zeros());
            [inside / inside.sum(), edge(a, b, 0), edge(b, c, 1), edge(c, a, 2)]
                .map(|weights| (triangle, weights, (a * weights.x + b * weights.y + c * weights.z).norm()))
        };
        let found = self.triangles.iter().flat_map(on).filter(|found| found.2.is_finite());
        found.min_by(|a, b| a.2.total_cmp(&b.2)).unwrap()
    }

    pub fn image(&self, file: &str) -> image::DynamicImage {
        image::load_from_memory(&self.files[file]).unwrap()
    }

    pub fn texture(&self) -> image::DynamicImage {
        self.image(self.record["textures"][0].as_str().unwrap())
    }

    /// What `texture` shows on the surface nearest to a point of the source.
    pub fn colour_in(&self, texture: &image::RgbImage, point: impl Into<Vec3>) -> [u8; 3] {
        let (triangle, weights, _) = self.nearest(&self.positions, self.placed(point));
        let uv: Vec3 = (0..3).map(|corner| self.uvs[triangle[corner]] * weights[corner]).sum();
        let texel =
            uv.map(|value| ((value * texture.width() as f32).floor() as i64).rem_euclid(texture.width().into()));
        texture.get_pixel(texel.x as u32, texel.y as u32).0
    }

    pub fn colour_at(&self, point: impl Into<Vec3>) -> [u8; 3] {
        self.colour_in(&self.texture().to_rgb8(), point)
    }
}

impl Clip {
    pub fn phase_of(&self, frame: usize) -> f32 {
        frame as f32 / (self.frames.len() - usize::from(!self.looping)) as f32
    }

    /// The vertices as the game shows them at `phase`, from 0 to 1.
    pub fn at(&self, phase: f32) -> Vec<Vec3> {
        let along = phase / self.phase_of(1);
        let [from, to] = [0, 1].map(|step| &self.frames[(along as usize + step) % self.frames.len()]);
        from.iter().zip(to).map(|(from, to)| from.lerp(to, along.fract())).collect()
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!((actual - expected).norm() <= tolerance, "{actual:?} is not within {tolerance} of {expected:?}");
}
