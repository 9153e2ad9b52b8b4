//! Tells which texels of the coat show fur, and which the eyes and the nose.

use super::Inputs;
use crate::anatomy::eyes::Ball;
use crate::fit::Section;
use crate::lists::{quantile, smallest};
use crate::math::{Vec2, Vec3, area_vector, corners, smoothstep};
use crate::picture::Picture;
use crate::raster;
use crate::texture::dye::{Texel, blurred, colours, lightness};
use crate::words::says;

/// Materials that are named so are not fur.
const NOT_FUR: [&str; 20] = [
    "eye", "eyes", "eyeball", "eyeballs", "iris", "pupil", "nose", "beak", "tongue", "teeth", "tooth", "gums", "mouth",
    "horn", "horns", "antler", "antlers", "hoof", "hooves", "claws",
];
/// In lengths of the head: the face fades out toward the back of the skull, and away from the line to the nose.
const FACE_AHEAD: (f32, f32) = (0.1, 0.3);
const FACE_ASIDE: (f32, f32) = (0.75, 0.55);
/// In lengths of the head: the nose fades out over these distances from its tip.
const NOSE_REACH: (f32, f32) = (0.2, 0.1);
/// Against the lightness of the face: what is darker than the first starts to count as an eye or a lip.
const DARKER: (f32, f32) = (0.55, 0.35);
/// A nose is about this dark, whatever the face is, or else it differs from the face this much in colour.
const DARK_NOSE: (f32, f32) = (0.3, 0.18);
const OTHER_COLOUR: (f32, f32) = (0.08, 0.16);
/// In lengths of the head. What dark texels enclose within this is an iris.
const IRIS: f32 = 0.035;
/// A texel that several places show belongs to the face if about this share of them do.
const MOSTLY: (f32, f32) = (0.3, 0.6);

/// Areas that one texel covers.
#[derive(Clone, Copy, Default)]
struct Cover {
    all: f32,
    face: f32,
    nose: f32,
    named: f32,
}

impl Cover {
    fn add(&mut self, other: Cover) {
        (self.all, self.face) = (self.all + other.all, self.face + other.face);
        (self.nose, self.named) = (self.nose + other.nose, self.named + other.named);
    }
}

pub fn texels(coat: &Section, picture: &Picture, inputs: &Inputs) -> Vec<Texel> {
    let (body, side, colours) = (inputs.body, coat.side(), colours(picture));
    let head = body.head().map(|head| body.pivots[head]).zip(body.nose);
    let mut covers = covers(coat, head, inputs);
    let mut is_flat = vec![false; covers.len()];
    for swatch in coat.swatches() {
        let mut whole = Cover::default();
        swatch.texels().for_each(|(x, y)| whole.add(std::mem::take(&mut covers[y * side + x])));
        let each = 1.0 / swatch.texels().count() as f32;
        let [all, face, nose, named] = [whole.all, whole.face, whole.nose, whole.named].map(|area| area * each);
        swatch.texels().for_each(|(x, y)| {
            (covers[y * side + x], is_flat[y * side + x]) = (Cover { all, face, nose, named }, true)
        });
    }
    let mostly = |part: f32, cover: &Cover| smoothstep(part / cover.all.max(1e-20), MOSTLY.0, MOSTLY.1);
    let face = crate::math::weighted_mean(colours.iter().zip(&covers).map(|(&colour, cover)| (colour, cover.face)));
    let face = face.unwrap_or_default();
    let tint = |colour: Vec3| colour.add_scalar(-lightness(colour));
    let feature = |(&colour, cover): (&Vec3, &Cover)| {
        let dark = smoothstep(lightness(colour), DARKER.0 * lightness(face), DARKER.1 * lightness(face));
        let odd = smoothstep((tint(colour) - tint(face)).norm(), OTHER_COLOUR.0, OTHER_COLOUR.1);
        // Fur is warm or grey, and a pale muzzle differs from it in colour too. Only skin is pink.
        let nose = smoothstep(lightness(colour), DARK_NOSE.0, DARK_NOSE.1).max(odd * f32::from(is_pink(colour)));
        (dark * mostly(cover.face, cover)).max(nose * mostly(cover.nose, cover)).max(mostly(cover.named, cover))
    };
    let features: Vec<f32> = colours.iter().zip(&covers).map(feature).collect();
    let texel_side =
        quantile(covers.iter().filter(|cover| cover.face > 0.5 * cover.all).map(|cover| cover.all), 0.5).sqrt();
    let iris = head.map_or(0.0, |(skull, nose)| IRIS * (nose - skull).norm() / texel_side.max(1e-6));
    let around = blurred(&features, side, (iris as usize).clamp(1, side / 32));
    let texel = |at: usize| {
        let enclosed = if is_flat[at] { 0.0 } else { smoothstep(around[at], 0.45, 0.65) };
        Texel { area: covers[at].all, kept: features[at].max(enclosed), is_flat: is_flat[at] }
    };
    (0..covers.len()).map(texel).collect()
}

/// Red, with about as much blue as green.
fn is_pink(colour: Vec3) -> bool {
    colour.x - colour.y > 2.0 * (colour.y - colour.z).max(0.03)
}

/// 1 well within either ball, and 0 outside both.
fn nearness(point: Vec3, balls: [Ball; 2]) -> f32 {
    smoothstep(smallest(balls.map(|ball| (point - ball.centre).norm() / ball.radius)), 1.0, 0.75)
}

/// `head` is the back of the skull and the nose.
fn covers(coat: &Section, head: Option<(Vec3, Vec3)>, inputs: &Inputs) -> Vec<Cover> {
    let (side, sources, uvs) = (coat.side(), coat.mesh.sources(), coat.mesh.uvs());
    let positions = crate::mesh::skinning::positions_of(&inputs.fitting.motion.at_rest(&coat.mesh));
    let is_named: Vec<bool> = inputs.model.parts.iter().map(|part| says(&part.names.material, &NOT_FUR)).collect();
    let zones = |point: Vec3| {
        let Some((skull, nose)) = head else { return (0.0, 0.0) };
        let (line, offset) = ((nose - skull).normalize(), (point - skull) / (nose - skull).norm());
        let face = smoothstep(offset.dot(&line), FACE_AHEAD.0, FACE_AHEAD.1)
            * smoothstep(offset.cross(&line).norm(), FACE_ASIDE.0, FACE_ASIDE.1)
            * f32::from(offset.dot(&line) < 1.0 + NOSE_REACH.0);
        (face, smoothstep((offset - line).norm(), NOSE_REACH.0, NOSE_REACH.1))
    };
    let mut covers = vec![Cover::default(); side * side];
    for &triangle in &coat.mesh.triangles {
        let (points, uvs) = (corners(&positions, triangle), corners(&uvs, triangle));
        let tile = ((uvs[0] + uvs[1] + uvs[2]) / 3.0).map(f32::floor);
        let (drawn, mut hits) = (uvs.map(|uv| (uv - tile) * side as f32), Vec::new());
        raster::fill(drawn, side, side, |at, weights| hits.push((at, weights)));
        if hits.is_empty() {
            let texel = (drawn.iter().sum::<Vec2>() / 3.0).map(|value| (value as usize).min(side - 1));
            hits.push((texel.y * side + texel.x, [1.0 / 3.0; 3]));
        }
        let all = area_vector(points).norm() / 2.0 / hits.len() as f32;
        let own = corners(&sources, triangle);
        let named = f32::from(is_named[inputs.animal.mesh.part_of(own).0]);
        let undyed = Vec3::from(own.map(|vertex| inputs.coat.undyed.get(vertex as usize).copied().unwrap_or(0.0)));
        for (at, weights) in hits {
            let (face, nose) = zones(points.iter().zip(weights).map(|(point, weight)| point * weight).sum());
            let as_found: Vec3 =
                corners(&inputs.animal.positions, own).iter().zip(weights).map(|(at, share)| at * share).sum();
            let face = inputs.coat.about_eyes.map_or(face, |eyes| face * nearness(as_found, eyes));
            let named = named.max(undyed.dot(&Vec3::from(weights)));
            covers[at].add(Cover { all, face: all * face, nose: all * nose, named: all * named });
        }
    }
    covers
}
