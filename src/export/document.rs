//! Lays a skinned animal out as glTF: in metres, facing +Z, with Y up.

use nalgebra::Quaternion;
use serde_json::{Value, json};

use super::armature::{Armature, INFLUENCES};
use super::glb::{Glb, Use};
use super::paintable::{self, Paintable};
use super::{ARMATURE, LOOP_METRES, Skinned};
use crate::fit::Fitted;
use crate::lists::min_by_key;
use crate::math::{Quat, Rigid, Vec3, least_turn, unit_or};
use crate::model::{LOOP_BONE, STRIDE_BONE};
use crate::payload::{Payload, skan};
use crate::pipeline::CreditKeys;
use crate::skeleton::{JointId, ModelPose, PerJoint};
use crate::texture::unwrap::Unwrapped;

/// Where the stride's and the loop's bones rest, in metres. Blender draws a lone bone as long as it is far from the
/// origin, and one on the origin a metre long, which would hide a fox.
const MARKS_AT_REST: [Vec3; 2] = [Vec3::new(0.0, -0.04, 0.0), Vec3::new(0.0, -0.04, -0.03)];

/// This is a reflection, so the payload's clockwise faces become glTF's counter-clockwise ones.
fn direction(vector: Vec3) -> Vec3 {
    Vec3::new(-vector.y, vector.z, vector.x)
}

fn metres(point: Vec3) -> Vec3 {
    direction(point) / 100.0
}

fn motion(by: &Rigid) -> Rigid {
    let turn = Quaternion::from_parts(by.rotation.w, -direction(by.rotation.imag()));
    Rigid::from_parts(metres(by.translation.vector).into(), Quat::new_normalize(turn))
}

/// Each bone at rest. Blender draws a bone along its Y, so that points to the child that best continues it.
fn bones(Armature { skeleton, pivots, .. }: &Armature) -> PerJoint<Rigid> {
    let ids = || (0..skeleton.joints.len()).map(JointId);
    let bone = |id: JointId| {
        let before = skeleton.joints[id].parent.map_or(Vec3::zeros(), |parent| pivots[id] - pivots[parent]);
        let onward = unit_or(before, Vec3::x());
        let children = ids().filter(|&child| skeleton.joints[child].parent == Some(id));
        let along =
            min_by_key(children.map(|child| unit_or(pivots[child] - pivots[id], onward)), |way| -way.dot(&onward));
        Rigid::from_parts(metres(pivots[id]).into(), least_turn(Vec3::y(), direction(along.unwrap_or(onward))))
    };
    PerJoint(ids().map(bone).collect())
}

/// The bones come first among the nodes, then the two marks, the armature and the meshes.
struct Writer<'a> {
    glb: Glb,
    skinned: &'a Skinned,
    bones: PerJoint<Rigid>,
}

pub fn write(payload: &Payload, fitted: &Fitted, skinned: &Skinned, credits: &CreditKeys) -> Vec<u8> {
    let mut writer = Writer { glb: Glb::default(), skinned, bones: bones(&skinned.armature) };
    let (mut nodes, armature) = (writer.skeleton(payload), writer.bones.0.len() + 2);
    let (mut meshes, mut materials, mut textures, mut images, mut first) = (vec![], vec![], vec![], vec![], 0);
    for (index, (own, baked)) in fitted.sections.iter().zip(&payload.skan.sections).enumerate() {
        let (name, vertices) = (&own.name, first..first + own.mesh.vertices.len());
        first = vertices.end;
        let Paintable { mesh, png } = paintable::of(own, baked, &payload.textures[index]);
        meshes.push(writer.mesh(name, baked, &mesh, vertices.start, index));
        nodes.push(json!({"name": name, "mesh": index, "skin": 0}));
        let look = json!({"baseColorTexture": {"index": index}, "metallicFactor": 0, "roughnessFactor": 0.9});
        materials.push(json!({"name": name, "pbrMetallicRoughness": look}));
        textures.push(json!({"source": index}));
        let view = writer.glb.view(&png, Use::Other);
        images.push(json!({"name": name, "mimeType": "image/png", "bufferView": view}));
    }
    let mut animations = Vec::new();
    for (clip, keys) in payload.skan.clips().iter().zip(&skinned.clips) {
        animations.push(writer.animation(clip, keys.clone(), payload.stride(&clip.name), armature + 1..nodes.len()));
    }
    let unbound = writer.bones.0.iter().copied().chain(MARKS_AT_REST.map(Rigid::from)).map(|bone| bone.inverse());
    let binds = unbound.map(|bind| bind.to_homogeneous()).map(|matrix| std::array::from_fn::<_, 16, _>(|i| matrix[i]));
    let skin = json!({"joints": Vec::from_iter(0..armature), "inverseBindMatrices": writer.glb.floats(binds, Use::Other), "name": nodes[armature]["name"]});
    writer.glb.finish(json!({
        "asset": asset(&payload.name, credits),
        "scene": 0,
        "scenes": [{"name": payload.name, "nodes": Vec::from_iter(armature..nodes.len())}],
        "nodes": nodes, "meshes": meshes, "skins": [skin], "animations": animations,
        "materials": materials, "textures": textures, "images": images,
    }))
}

/// The extras are those that Sketchfab writes, and viewers show.
fn asset(name: &str, credits: &CreditKeys) -> Value {
    let fields = [("author", &credits.author), ("source", &credits.url), ("license", &credits.licence)];
    let known = || fields.iter().filter_map(|(key, value)| Some((*key, value.as_deref()?)));
    let title = credits.title.as_deref().unwrap_or(name);
    let mut extras: Value = known().chain([("title", title)]).collect();
    if let Some(also) = &credits.also {
        extras["also_credit"] = also.lines().collect();
    }
    let copyright: Vec<&str> = [title].into_iter().chain(known().map(|field| field.1)).collect();
    json!({"version": "2.0", "generator": concat!("foxconv ", env!("CARGO_PKG_VERSION")), "copyright": copyright.join(", "), "extras": extras})
}

impl Writer<'_> {
    /// A bone within its parent; without a `pose`, at rest.
    fn local(&self, id: JointId, pose: Option<&ModelPose>) -> Rigid {
        let world = |id: JointId| pose.map_or(self.bones[id], |pose| motion(&pose[id]) * self.bones[id]);
        let mut local = self.skinned.armature.skeleton.joints[id]
            .parent
            .map_or(world(id), |parent| world(parent).inv_mul(&world(id)));
        local.rotation.renormalize();
        local
    }

    fn skeleton(&self, payload: &Payload) -> Vec<Value> {
        let joints = &self.skinned.armature.skeleton.joints;
        let children = |of: Option<JointId>| (0..joints.len()).filter(move |&child| joints[child].parent == of);
        let bone = |id: JointId| {
            let Rigid { translation, rotation } = self.local(id, None);
            let mut node = json!({"name": joints[id].name, "translation": translation.vector.as_slice(), "rotation": rotation.coords.as_slice()});
            if children(Some(id)).next().is_some() {
                node["children"] = children(Some(id)).collect();
            }
            node
        };
        let species = payload.record.as_ref().and_then(|record| record.species.as_ref());
        let name = species.map_or(ARMATURE.into(), |species| format!("{ARMATURE}: {species}"));
        let tops: Vec<usize> = children(None).chain([joints.len(), joints.len() + 1]).collect();
        let mark = |name: &str, index: usize| json!({"name": name, "translation": MARKS_AT_REST[index].as_slice()});
        let others = [mark(STRIDE_BONE, 0), mark(LOOP_BONE, 1), json!({"name": name, "children": tops})];
        (0..joints.len()).map(JointId).map(bone).chain(others).collect()
    }

    /// `first` is the section's first vertex among all that are skinned.
    fn mesh(&mut self, name: &str, baked: &skan::Section, own: &Unwrapped, first: usize, material: usize) -> Value {
        let (Self { glb, skinned, .. }, rest) = (self, crate::mesh::pick(&baked.rest, &own.originals));
        let vertices = own.originals.iter().map(|&vertex| first + vertex as usize);
        let influences = || {
            let weights = vertices.clone().map(|vertex| skinned.armature.skin.weights.of(vertex));
            weights.map(|own| {
                std::array::from_fn::<_, INFLUENCES, _>(|i| own.get(i).copied().unwrap_or((JointId(0), 0.0)))
            })
        };
        let attributes = json!({
            "POSITION": glb.floats(rest.iter().map(|sample| metres(sample.position).into()), Use::Vertices),
            "NORMAL": glb.floats(rest.iter().map(|sample| direction(unit_or(sample.normal, Vec3::z())).into()), Use::Vertices),
            "TEXCOORD_0": glb.floats(own.uvs.iter().map(|uv| [uv.x, uv.y]), Use::Vertices),
            "JOINTS_0": glb.shorts(influences().map(|own| own.map(|weight| weight.0.0 as u16)), Use::Vertices),
            "WEIGHTS_0": glb.floats(influences().map(|own| own.map(|weight| weight.1)), Use::Vertices),
        });
        let indices = glb.shorts(own.triangles.as_flattened().iter().map(|&vertex| [vertex as u16]), Use::Indices);
        let mut mesh =
            json!({"name": name, "primitives": [{"attributes": attributes, "indices": indices, "material": material}]});
        let shapes = &skinned.correctives.shapes;
        if !shapes.is_empty() {
            let target = |shape: &Vec<Vec3>| {
                let offsets = vertices.clone().map(|vertex| metres(shape[vertex]).into());
                json!({"POSITION": glb.floats::<3>(offsets, Use::Vertices)})
            };
            mesh["primitives"][0]["targets"] = shapes.iter().map(target).collect();
            mesh["extras"]["targetNames"] = (1..=shapes.len()).map(|number| format!("corrective {number}")).collect();
        }
        mesh
    }

    fn animation(
        &mut self,
        clip: &skan::Clip,
        keys: std::ops::Range<usize>,
        stride: Option<f32>,
        meshes: std::ops::Range<usize>,
    ) -> Value {
        let (spans, frames) = (keys.len() - 1, || keys.clone());
        let times = self.glb.floats((0..=spans).map(|key| [clip.seconds * key as f32 / spans as f32]), Use::Other);
        let (joints, mut outputs) = (self.bones.0.len(), Vec::new());
        for joint in 0..joints {
            let keys: Vec<Rigid> =
                frames().map(|frame| self.local(JointId(joint), Some(&self.skinned.poses[frame]))).collect();
            // Editors blend the four numbers one by one, so neighbours must have the same sign.
            let turns = keys.iter().scan(self.local(JointId(joint), None).rotation.coords, |last, key| {
                *last = key.rotation.coords * key.rotation.coords.dot(last).signum();
                Some(<[f32; 4]>::from(*last))
            });
            outputs.push((joint, "rotation", self.glb.floats(turns, Use::Other)));
            outputs.push((
                joint,
                "translation",
                self.glb.floats::<3>(keys.iter().map(|key| key.translation.vector.into()), Use::Other),
            ));
        }
        let marks = [
            metres(Vec3::x() * stride.unwrap_or(0.0)),
            Vec3::y() * if clip.looping { LOOP_METRES } else { -LOOP_METRES },
        ];
        for ((node, moved), at_rest) in (joints..).zip(marks).zip(MARKS_AT_REST) {
            let mark = at_rest + moved;
            outputs.push((node, "translation", self.glb.floats::<3>(frames().map(|_| mark.into()), Use::Other)));
        }
        let correctives = &self.skinned.correctives;
        if !correctives.shapes.is_empty() {
            let weights = self
                .glb
                .floats(frames().flat_map(|frame| &correctives.weights[frame]).map(|&weight| [weight]), Use::Other);
            outputs.extend(meshes.map(|node| (node, "weights", weights)));
        }
        let channel = |(sampler, (node, path, _)): (usize, &(usize, &str, usize))| json!({"sampler": sampler, "target": {"node": node, "path": path}});
        json!({
            "name": clip.name,
            "channels": outputs.iter().enumerate().map(channel).collect::<Value>(),
            "samplers": outputs.iter().map(|output| json!({"input": times, "output": output.2})).collect::<Value>(),
        })
    }
}
