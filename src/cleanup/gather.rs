//! Joins parts that are only scattered faces of one large surface, as an OBJ's groups can be. By itself such a part
//! has no edge that could be thinned away.

use indexmap::IndexMap;

use super::thin::DENSE;
use crate::lists::number_alike;
use crate::mesh::bits;
use crate::mesh::playback::Player;
use crate::model::{Model, Part};

/// Points to a triangle. A surface has about a half, loose quads two and loose triangles three.
const LOOSE: f32 = 1.5;
const WHOLE: f32 = 1.0;

/// The first part of each surface takes the faces of the others, and lends them its names.
pub fn gather(model: &mut Model) {
    // A take could move the parts apart.
    if !model.takes.is_empty() {
        return;
    }
    let worlds = Player::new(model, &[]).worlds(0.0);
    let mut alike = IndexMap::<_, Vec<usize>>::new();
    for (index, part) in model.parts.iter().enumerate() {
        if part.skin.is_none() && part.morphs.is_empty() && part.positions.len() as f32 >= LOOSE * faces(&[part]) {
            let place = worlds[part.node.0].row_major().map(f32::to_bits);
            let lacks = [part.normals.is_empty(), part.uvs.is_empty(), part.colours.is_empty()];
            alike.entry((part.material, part.presence as u8, place, lacks)).or_default().push(index);
        }
    }
    for mut indices in alike.into_values().filter(|indices| indices.len() > 1) {
        if faces(&chosen(model, &indices)) <= DENSE as f32 {
            continue;
        }
        indices.retain(|&index| points_to_a_face(&[&model.parts[index]]) >= LOOSE);
        let parts = chosen(model, &indices);
        if faces(&parts) > DENSE as f32 && points_to_a_face(&parts) <= WHOLE {
            let [first, others @ ..] = &indices[..] else { continue };
            for &other in others {
                let [first, other] = model.parts.get_disjoint_mut([*first, other]).expect("the indices differ");
                move_faces(other, first);
            }
        }
    }
    model.parts.retain(|part| !part.triangles.is_empty());
}

fn chosen<'a>(model: &'a Model, indices: &[usize]) -> Vec<&'a Part> {
    indices.iter().map(|&index| &model.parts[index]).collect()
}

fn faces(parts: &[&Part]) -> f32 {
    parts.iter().map(|part| part.triangles.len()).sum::<usize>() as f32
}

fn points_to_a_face(parts: &[&Part]) -> f32 {
    let points = Vec::from_iter(parts.iter().flat_map(|part| &part.positions).map(|&point| bits(point)));
    number_alike(points.into_iter()).1.len() as f32 / faces(parts)
}

fn move_faces(from: &mut Part, to: &mut Part) {
    let first = to.positions.len() as u32;
    to.triangles.extend(from.triangles.drain(..).map(|triangle| triangle.map(|vertex| first + vertex)));
    to.positions.append(&mut from.positions);
    to.normals.append(&mut from.normals);
    to.uvs.append(&mut from.uvs);
    to.colours.append(&mut from.colours);
}
