//! A download as plain data. Every importer produces this, and nothing later knows the file format.
//!
//! Importers guarantee that numbers are finite, indices are in range, per-vertex lists have one entry a vertex,
//! a node's parent comes before it, and there is at least one triangle.

use std::sync::Arc;

use crate::lists::Lists;
use crate::math::{Affine, Quat, Triangle, Vec2, Vec3, index_type};

index_type!(NodeId => Node);
index_type!(PartId => Part);
index_type!(MaterialId => Material);
index_type!(ImageId => Image);

#[derive(Debug, Default)]
pub struct Model {
    /// The member of the input that this was read from.
    pub file: String,
    pub nodes: Vec<Node>,
    /// In file order. World space is right-handed.
    pub parts: Vec<Part>,
    /// Parts that `Request::wanted` turned down; their numbers were never read.
    pub skipped: Vec<PartNames>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// Every animation, empty ones too, so that an index here is the file's own. Those of other files follow.
    pub takes: Vec<Take>,
    /// A take that was named after its file: the name that it has in there, and its index.
    pub renamed_take: Option<(String, usize)>,
    /// The world axis that the file declares as up.
    pub up: Vec3,
    /// What the file declares a world unit to be; 1 when it does not say.
    pub metres_per_unit: f32,
    pub credits: Credits,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<NodeId>,
    /// The node's own values, which hold wherever a take has no channel.
    pub pose: Trs,
    /// A matrix that `pose` cannot express (shear). It is used unless the take being played moves this node.
    pub matrix: Option<Affine>,
    /// Default morph weights of the parts on this node.
    pub morph_weights: Vec<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Trs {
    fn default() -> Self {
        Self { translation: Vec3::zeros(), rotation: Quat::identity(), scale: Vec3::repeat(1.0) }
    }
}

impl Trs {
    pub fn affine(&self) -> Affine {
        let mut linear = self.rotation.to_rotation_matrix().into_inner();
        for axis in 0..3 {
            linear.column_mut(axis).scale_mut(self.scale[axis]);
        }
        Affine { linear, shift: self.translation }
    }
}

/// The names by which a pipeline can pick a part. Any may be empty, except `mesh`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PartNames {
    /// The mesh's name; a COLLADA geometry's id; `mesh3` when the file gives none.
    pub mesh: String,
    pub node: String,
    pub material: String,
}

/// One mesh's triangles of one material, on one node.
#[derive(Debug, Clone)]
pub struct Part {
    pub names: PartNames,
    /// Places the part, unless it is skinned, and holds its morph weights.
    pub node: NodeId,
    pub material: MaterialId,
    pub positions: Vec<Vec3>,
    /// Empty when the file has none.
    pub normals: Vec<Vec3>,
    /// The albedo texture's coordinates, its transform applied, V downward. Empty when the file has none.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA. Empty when the file has none.
    pub colours: Vec<[f32; 4]>,
    /// Counter-clockwise from the front, in the part's own coordinates.
    pub triangles: Vec<Triangle>,
    pub skin: Option<Skin>,
    /// Target `i` is driven by weight `i` of `node`.
    pub morphs: Vec<Morph>,
    pub presence: Presence,
    /// How many of the file's triangles each of these stands for.
    pub thinned_by: f32,
}

/// Whether the file shows a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Shown,
    Hidden,
    /// Only from afar.
    LowerDetail,
}

#[derive(Debug, Clone)]
pub struct Skin {
    /// A vertex's world position is the weighted sum of `world(node) * inverse_bind * position`.
    pub joints: Vec<(NodeId, Affine)>,
    /// Indices into `joints`. Each vertex has at least one, all positive, totalling 1.
    pub weights: Weights,
}

/// For each vertex, a short list of `(bone, weight)`.
pub type Weights = Lists<(u32, f32)>;

/// Offsets from the base mesh, one a vertex. Either list may be empty.
#[derive(Debug, Clone, Default)]
pub struct Morph {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

#[derive(Debug, Clone)]
pub struct Material {
    pub name: String,
    /// Linear RGBA, multiplied with the texture and the vertex colours. Glass counts as low alpha.
    pub factor: [f32; 4],
    pub texture: Option<Texture>,
    /// An image besides `texture` that cuts the surface out, over the same coordinates.
    pub opacity: Option<Opacity>,
    /// Whether alpha means anything: blended or masked, rather than opaque.
    pub uses_alpha: bool,
    pub double_sided: bool,
    pub maps: Maps,
}

/// Images of a material's fine shape, over the same coordinates as its texture.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Maps {
    pub normals: Option<ImageId>,
    pub occlusion: Option<ImageId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Texture {
    pub image: ImageId,
    /// Along U, then V.
    pub wrap: [Wrap; 2],
    pub filter: Filter,
}

impl Texture {
    /// As a file that says nothing more means it.
    pub fn of(image: ImageId) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2], filter: Filter::Unstated }
    }
}

/// How texels look from close by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    Smooth,
    Crisp,
    /// Crisp if the image is so small that it must be pixel art.
    Unstated,
}

/// It lies in the image's alpha, or where that is all opaque, in its brightness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Opacity {
    pub image: ImageId,
    /// Whether white is clear, rather than solid.
    pub inverted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// An image that has been found but neither read nor decoded, so that those of stripped parts cost nothing.
#[derive(Debug, Clone)]
pub enum Image {
    Embedded {
        name: String,
        bytes: Arc<[u8]>,
    },
    /// A member of the input, by its exact name in `Source`.
    Member(String),
    /// A reference that matched nothing in the input: what was looked for.
    Missing(String),
    /// Other images side by side, top row first. None of them is tiles itself.
    Tiles {
        columns: u32,
        tiles: Vec<ImageId>,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Take {
    pub name: String,
    pub channels: Vec<Channel>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    pub node: NodeId,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds on the file's own clock: at least one, never decreasing.
    pub times: Vec<f32>,
    /// Per key, the property's numbers. A cubic key has three sets: in-tangent, value, out-tangent.
    pub values: Vec<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Translation,
    /// Quaternion X, Y, Z, W.
    Rotation,
    Scale,
    /// As many numbers a key as the node has `morph_weights`.
    MorphWeights,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// What the download says of itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Credits {
    pub title: Option<String>,
    pub author: Option<String>,
    pub url: Option<String>,
    pub licence: Option<String>,
    /// Further lines, which an export of foxconv's carries.
    pub also: Option<String>,
}

/// Only an export of foxconv's has these bones. In each clip that is a gait, the first lies one stride ahead. The second
/// is raised in a clip that loops, and lowered in one that plays once.
pub const STRIDE_BONE: &str = "clip_stride";
pub const LOOP_BONE: &str = "clip_loops";

impl Model {
    pub fn is_export(&self) -> bool {
        [STRIDE_BONE, LOOP_BONE].iter().all(|bone| self.nodes.iter().any(|node| node.name == *bone))
    }
}
