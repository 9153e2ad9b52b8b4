//! Gives each point of the skin its colour: marks over the fur, a grain over those, and then what is not fur.

use super::face::Disc;
use super::head::Head;
use super::marks::{Ground, Mark};
use super::noise;
use super::outgrowths::ROOT;
use super::table::{MARKS, Pigment, Pigments};
use super::zones::{Site, Zone, Zones};
use crate::math::{Triangle, Vec2, Vec3, smoothstep, unit_or};
use crate::texture::retouch::{Brush, Paints};

/// In girths: the width of a hair, which is about a texel and a half, and of a tuft.
const HAIR_WIDTH: f32 = 0.032;
const TUFT_WIDTH: f32 = 0.1;
/// The face has shorter hair, and more texels for it.
const FACE_FINENESS: f32 = 2.0;
/// Both are this many times as long as wide.
const HAIR_LENGTH: f32 = 5.0;
/// How much hairs and tufts change the lightness, and how far tufts fray the edge of a mark.
const HAIR_CONTRAST: f32 = 0.13;
const TUFT_CONTRAST: f32 = 0.07;
const FRAY: f32 = 0.035;
/// The same where a mark ends with its zone, as a share of its cover.
const SEAM_FRAY: f32 = 0.2;
/// A black coat shows its grain as a sheen, as if it were this much lighter.
const SHEEN: f32 = 0.16;
/// A zone with a smaller share is passed over.
const FAINT: f32 = 0.01;
/// In radii of the eye: its height, and the radii of its iris and pupil.
const EYE_HEIGHT: f32 = 0.78;
const IRIS: f32 = 0.74;
const PUPIL: f32 = 0.36;
/// The game's material has no gloss, so the glint that makes an eye look wet is painted: where, and how large.
const GLINT: (Vec2, f32) = (Vec2::new(0.2, 0.3), 0.17);
const BLACK: Vec3 = Vec3::new(0.035, 0.03, 0.03);
/// In radii of the braincase: how far a beak stands out where it starts, and where it is all beak.
const BEAK_ROOT: (f32, f32) = (0.2, 0.3);

struct Layer {
    mark: &'static Mark,
    pigment: Pigment,
}

pub struct Painter {
    positions: Vec<Vec3>,
    zones: Zones,
    head: Option<Head>,
    hair: f32,
    /// Without it, the marks go over the download's own colours.
    fur: Option<Vec3>,
    layers: Vec<Layer>,
    horn: Option<Vec3>,
    beak: Option<Vec3>,
    nose: Option<Vec3>,
    iris: Option<Vec3>,
    eye_ring: Option<Pigment>,
}

impl Painter {
    pub fn new(positions: &[Vec3], zones: Zones, head: Option<Head>, hair: f32, pigments: &Pigments) -> Self {
        let colour = |mark: &str| pigments.get(mark).map(|pigment| pigment.colour);
        let layer = |(name, mark): (&String, &'static Mark)| Some(Layer { mark, pigment: *pigments.get(&name[..])? });
        Self {
            positions: positions.into(),
            zones,
            head,
            hair,
            fur: colour("fur"),
            layers: MARKS.iter().filter(|(_, mark)| !mark.on.is_empty()).filter_map(layer).collect(),
            horn: colour("horns").or(colour("antlers")),
            beak: colour("beak"),
            nose: colour("nose"),
            iris: colour("eyes"),
            eye_ring: pigments.get("eye_ring").copied(),
        }
    }
}

impl Paints for Painter {
    fn brush(&self, triangle: Triangle) -> Box<dyn Brush + '_> {
        let sites = triangle.map(|vertex| &self.zones.sites[vertex as usize]);
        let is_in = |zone: &Zone| sites.iter().any(|site| site.shares[*zone as usize] > FAINT);
        let zones: Vec<Zone> = Zone::ALL.into_iter().filter(is_in).collect();
        let mut strokes = Vec::new();
        for layer in &self.layers {
            let reaches = |(zone, span): &&(Zone, [f32; 4])| {
                let places = sites.map(|site| site.places[*zone as usize]);
                zones.contains(zone) && (*zone == Zone::Head || layer.mark.may_cover(span, places, FRAY))
            };
            let spans: Vec<_> = layer.mark.on.iter().filter(reaches).collect();
            if !spans.is_empty() {
                strokes.push(Stroke { layer, spans });
            }
        }
        let corners = triangle.map(|vertex| self.positions[vertex as usize]);
        Box::new(OnTriangle { painter: self, corners, sites, zones, strokes })
    }

    fn is_face(&self, vertex: u32) -> bool {
        let site = &self.zones.sites[vertex as usize];
        site.shares[Zone::Head as usize] > 0.5 && site.horn == 0.0
    }
}

/// The painter, with only what can show on one triangle.
struct OnTriangle<'a> {
    painter: &'a Painter,
    corners: [Vec3; 3],
    sites: [&'a Site; 3],
    zones: Vec<Zone>,
    strokes: Vec<Stroke<'a>>,
}

/// A layer, with those of its spans that reach the triangle.
struct Stroke<'a> {
    layer: &'a Layer,
    spans: Vec<&'a (Zone, [f32; 4])>,
}

impl Brush for OnTriangle<'_> {
    fn colour(&self, [a, b, c]: [f32; 3], under: Vec3) -> Vec3 {
        let (painter, [first, second, third]) = (self.painter, self.sites);
        let point = self.corners[0] * a + self.corners[1] * b + self.corners[2] * c;
        let normal = unit_or(first.normal * a + second.normal * b + third.normal * c, Vec3::z());
        let mut site = Site { normal, ..Site::default() };
        let (mut hair, mut tuft) = (0.0, 0.0);
        let in_girths = point / painter.zones.girth;
        for &zone in &self.zones {
            let at = zone as usize;
            site.shares[at] = first.shares[at] * a + second.shares[at] * b + third.shares[at] * c;
            site.places[at] = match (zone, &painter.head) {
                (Zone::Head, Some(head)) => head.place(point),
                _ => first.places[at] * a + second.places[at] * b + third.places[at] * c,
            };
            let (lie, fineness) = (painter.zones.lies[at], if zone == Zone::Head { FACE_FINENESS } else { 1.0 });
            let combed = (in_girths - lie * ((1.0 - 1.0 / HAIR_LENGTH) * in_girths.dot(&lie))) * fineness;
            hair += site.shares[at] * noise::value(combed / HAIR_WIDTH);
            tuft += site.shares[at] * noise::value(combed / TUFT_WIDTH);
        }
        let ground = Ground { point: in_girths, normal, tuft: (0.7 * tuft + 0.5 * hair) * painter.hair.min(1.0) };
        let colour =
            self.marked(painter.fur.unwrap_or(under), &site, &ground, hair * HAIR_CONTRAST + tuft * TUFT_CONTRAST);
        let Some(head) = &painter.head else { return colour };
        if self.zones.contains(&Zone::Head) {
            site.horn = first.horn * a + second.horn * b + third.horn * c;
            site.clearance = first.clearance * a + second.clearance * b + third.clearance * c;
            site.eyeball = first.eyeball;
            return painter.with_features(colour, head, point, &site, tuft);
        }
        colour
    }
}

impl OnTriangle<'_> {
    fn marked(&self, mut colour: Vec3, site: &Site, ground: &Ground, grain: f32) -> Vec3 {
        let mut furry = f32::from(self.painter.fur.is_some());
        for Stroke { layer: Layer { mark, pigment }, spans } in &self.strokes {
            let is_fur = mark.part.is_fur();
            let fray = Vec2::repeat(if is_fur { FRAY * ground.tuft } else { 0.0 });
            let mut cover = 0.0;
            for (zone, span) in spans {
                let at = *zone as usize;
                let within = site.shares[at] * mark.cover(span, site.places[at] + fray);
                if within > FAINT {
                    cover += within * mark.pattern(*zone, site.places[at], self.painter.zones.lies[at], ground);
                }
            }
            if cover > 0.0 {
                // Zones fade into each other, which would blur the edge of a sharp mark.
                if mark.is_sharp() {
                    cover = smoothstep(cover + SEAM_FRAY * ground.tuft, 0.3, 0.7);
                }
                colour += (pigment.colour - colour) * (cover.min(1.0) * pigment.opacity);
                furry *= if is_fur { 1.0 } else { 1.0 - 0.7 * cover };
            }
        }
        // White fur has no room to grow lighter, and would look dirty with the whole contrast.
        let room = 1.0 - 0.55 * smoothstep(colour.y, 0.55, 0.9);
        colour + colour.add_scalar(SHEEN) * (grain * self.painter.hair * furry * room)
    }
}

impl Painter {
    fn with_features(&self, mut colour: Vec3, head: &Head, point: Vec3, site: &Site, tuft: f32) -> Vec3 {
        if let Some(horn) = self.horn.filter(|_| site.horn > 0.0) {
            // Dark and rough at the root, and worn pale toward the tips.
            let worn = horn * (0.72 + 0.45 * smoothstep(site.clearance, 0.0, 4.0) + 0.1 * tuft);
            let cover = smoothstep(site.horn, 0.0, 0.05) * smoothstep(site.clearance, 1.5 * ROOT, 3.0 * ROOT);
            colour = colour.lerp(&worn, cover);
        }
        if let Some(beak) = self.beak {
            let cover = beak_cover(site, site.places[Zone::Head as usize]);
            colour = colour.lerp(&(beak * (0.92 + 0.15 * site.normal.z)), cover);
        }
        if let Some(nose) = self.nose {
            colour = with_nose(colour, nose, head, point);
        }
        let Some(iris) = self.iris else { return colour };
        let eye = &head.face.eyes[usize::from(head.skull.local(point).y > 0.0)];
        let under = if site.eyeball > 0.0 { iris * 0.5 } else { colour };
        self.with_eye(under, iris, eye, head, point, site.eyeball > 0.0)
    }

    fn with_eye(&self, colour: Vec3, iris: Vec3, eye: &Disc, head: &Head, point: Vec3, is_ball: bool) -> Vec3 {
        let offset = (point - eye.centre) / eye.radius;
        if offset.norm_squared() > 9.0 {
            return colour;
        }
        let upward =
            unit_or(Vec3::z() + head.skull.up - eye.normal * eye.normal.dot(&(Vec3::z() + head.skull.up)), Vec3::z());
        let level = upward.cross(&eye.normal);
        let at = Vec2::new(offset.dot(&level) * level.dot(&head.skull.forward).signum(), offset.dot(&upward));
        // An almond: lower than it is long, and lower still toward its corners.
        let outline = Vec2::new(at.x / 1.15, at.y * (1.0 + 0.3 * at.x * at.x) / EYE_HEIGHT).norm();
        let near = smoothstep(offset.dot(&eye.normal).abs(), 2.0, 1.4);
        let within = |distance: f32, edge: f32, soft: f32| near * smoothstep(distance, edge + soft, edge - soft);
        let mut colour = colour;
        if !is_ball {
            if let Some(ring) = self.eye_ring {
                colour = colour.lerp(&ring.colour, ring.opacity * within(outline, 1.75, 0.45));
            }
            colour = colour.lerp(&BLACK, within(outline, 1.08, 0.14));
        }
        let open = if is_ball { 1.0 } else { within(outline, 0.88, 0.1) };
        // The upper lid shades the iris.
        colour = colour.lerp(&(iris * (0.9 - 0.4 * at.y)), open * within(at.norm(), IRIS, 0.1));
        colour = colour.lerp(&BLACK, within(at.norm(), PUPIL, 0.08));
        colour.lerp(&Vec3::repeat(0.95), 0.85 * within((at - GLINT.0).norm(), GLINT.1, 0.08))
    }
}

/// A beak is what stands out of the head ahead of the eyes. `place` is on the head.
pub fn beak_cover(site: &Site, place: Vec2) -> f32 {
    let ahead = smoothstep(place.x, 0.53, 0.58);
    site.shares[Zone::Head as usize] * ahead * smoothstep(site.clearance, BEAK_ROOT.0, BEAK_ROOT.1)
}

/// A pad that narrows downward, with two nostrils.
fn with_nose(colour: Vec3, nose: Vec3, head: &Head, point: Vec3) -> Vec3 {
    let Disc { centre, normal, radius } = head.face.nose;
    let offset = (point - centre) / radius.max(1e-6);
    if offset.norm_squared() > 4.0 {
        return colour;
    }
    let (across, rise) = (offset.dot(&head.skull.right).abs(), offset.dot(&normal.cross(&head.skull.right)));
    let pad = Vec3::new(across * (1.0 - 0.35 * rise.min(0.0)), rise / 0.85, offset.dot(&normal) / 1.1).norm();
    let nostril = Vec2::new(across - 0.48, (rise + 0.18) * 0.9).norm();
    let lit = (nose * (1.0 + 0.2 * rise)).lerp(&(nose * 0.25), smoothstep(nostril, 0.3, 0.16));
    colour.lerp(&lit, smoothstep(pad, 1.1, 0.92))
}
