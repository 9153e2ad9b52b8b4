//! Makes a section's faces agree with its normals. Simplifying, or a bone that mirrors, can leave some looking backward.

use crate::math::{Triangle, Vec3, area_vector, corners, unit_or};
use crate::payload::skan::{Sample, Section};

/// So small a share of the area does no harm.
const HARMLESS: f32 = 0.025;

/// Positive for a face whose normals point behind it, by its area.
fn backwardness(samples: &[Sample], triangle: Triangle) -> f32 {
    let corners = corners(samples, triangle);
    let normal: Vec3 = corners.iter().map(|corner| unit_or(corner.normal, Vec3::z())).sum();
    area_vector(corners.map(|corner| corner.position)).dot(&normal)
}

/// Those at rest, unless they are harmless.
fn backward_faces(section: &Section) -> Vec<usize> {
    let each = Vec::from_iter(section.triangles.iter().map(|&triangle| backwardness(&section.rest, triangle)));
    let (backward, all) = (each.iter().map(|face| face.max(0.0)).sum::<f32>(), each.iter().map(|face| face.abs()));
    let matters = backward > HARMLESS * all.sum::<f32>();
    (0..each.len()).filter(|&face| matters && each[face] > 0.0).collect()
}

pub fn with_faces_agreeing(mut section: Section) -> Section {
    // A face that some clip shows the right way is only creased at rest, as in a folded wing. Turned over, it would be a
    // hole in that clip. So its normals give way instead, in the rest shape alone.
    for face in backward_faces(&section) {
        let triangle = section.triangles[face];
        if section.clips.iter().any(|clip| backwardness(&clip.frames[0], triangle) < 0.0) {
            let outward = -area_vector(corners(&section.rest, triangle).map(|corner| corner.position));
            for vertex in triangle {
                let normal = &mut section.rest[vertex as usize].normal;
                *normal =
                    unit_or(*normal - outward * 1.2 * normal.dot(&outward).min(0.0) / outward.norm_squared(), *normal);
            }
        }
    }
    backward_faces(&section).into_iter().for_each(|face| section.triangles[face].swap(1, 2));
    section
}

#[test]
fn a_face_that_a_clip_shows_the_right_way_keeps_its_winding() {
    let face =
        |normal: Vec3| [Vec3::zeros(), Vec3::x(), Vec3::y()].map(|position| Sample { position, normal }).to_vec();
    let mended = |in_clip: Vec3| {
        let clip =
            crate::payload::skan::Clip { name: "fly".into(), seconds: 1.0, looping: true, frames: vec![face(in_clip)] };
        let rest = face(Vec3::new(0.6, 0.0, 0.8));
        let section =
            with_faces_agreeing(Section { rest, uvs: Vec::new(), triangles: vec![[0, 1, 2]], clips: vec![clip] });
        assert!(backward_faces(&section).is_empty());
        section.triangles[0]
    };
    assert_eq!([mended(-Vec3::z()), mended(Vec3::z())], [[0, 1, 2], [0, 2, 1]]);
}
