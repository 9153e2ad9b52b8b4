//! Gives each point of the skin its colour: marks over the fur, a grain over those, and then what is not fur.

use multiversion::multiversion;

use super::face::Disc;
use super::head::Head;
use super::lanes::{LANES, Lanes, Vectors, Weights};
use super::marks::{Ground, Mark, Places};
use super::noise;
use super::outgrowths::ROOT;
use super::table::{MARKS, Pigment, Pigments};
use super::zones::{Site, Zone, Zones};
use crate::math::{Bounds, Triangle, Vec2, Vec3, corners, smoothstep, unit_or};
use crate::texture::retouch::Paints;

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
/// A zone with a smaller share is passed over; and its grain, which is slight at best, with less than the second.
const FAINT: f32 = 0.01;
const FAINT_GRAIN: f32 = 0.15;
/// In radii of the eye: its height, and the radii of its iris and pupil.
const EYE_HEIGHT: f32 = 0.78;
const IRIS: f32 = 0.74;
const PUPIL: f32 = 0.36;
/// The game's material has no gloss, so the glint that makes an eye look wet is painted: where, and how large.
const GLINT: (Vec2, f32) = (Vec2::new(0.2, 0.3), 0.17);
/// In its own radii: nothing of an eye or a nose is painted farther out.
const FEATURE_REACH: f32 = 3.0;
const BLACK: Vec3 = Vec3::new(0.035, 0.03, 0.03);
/// In radii of the braincase: how far a beak stands out where it starts, and where it is all beak.
const BEAK_ROOT: (f32, f32) = (0.2, 0.3);

/// One span of a mark. A mark's strokes go on together, so that it does not fade where two zones meet.
struct Stroke {
    mark: &'static Mark,
    pigment: Pigment,
    zone: Zone,
    span: [f32; 4],
}

pub struct Painter {
    positions: Vec<Vec3>,
    zones: Zones,
    head: Option<Head>,
    hair: f32,
    /// Without it, the marks go over the download's own colours.
    fur: Option<Vec3>,
    strokes: Vec<Stroke>,
    horn: Option<Vec3>,
    beak: Option<Vec3>,
    nose: Option<Vec3>,
    iris: Option<Vec3>,
    eye_ring: Option<Pigment>,
}

impl Painter {
    pub fn new(positions: &[Vec3], zones: Zones, head: Option<Head>, hair: f32, pigments: &Pigments) -> Self {
        let colour = |mark: &str| pigments.get(mark).map(|pigment| pigment.colour);
        let marks = MARKS.iter().filter_map(|(name, mark)| Some((mark, *pigments.get(&name[..])?)));
        let strokes = |(mark, pigment): (&'static Mark, Pigment)| {
            mark.on.iter().map(move |&(zone, span)| Stroke { mark, pigment, zone, span })
        };
        Self {
            positions: positions.into(),
            zones,
            head,
            hair,
            fur: colour("fur"),
            strokes: marks.flat_map(strokes).collect(),
            horn: colour("horns").or(colour("antlers")),
            beak: colour("beak"),
            nose: colour("nose"),
            iris: colour("eyes"),
            eye_ring: pigments.get("eye_ring").copied(),
        }
    }
}

impl Paints for Painter {
    fn paint(&self, triangle: Triangle, texels: &[[f32; 3]], colours: &mut [Vec3]) {
        paint_all(&Brush::new(self, triangle), texels, colours);
    }

    fn is_face(&self, vertex: u32) -> bool {
        let site = &self.zones.sites[vertex as usize];
        site.shares[Zone::Head as usize] > 0.5 && site.horn == 0.0
    }
}

/// With AVX2 the registers are twice as wide, and the noise has its multiplication. The results are the same, as nothing is
/// fused. Only what is inlined here, or marked alike, gains by it.
#[multiversion(targets("x86_64+avx2"))]
fn paint_all(brush: &Brush, texels: &[[f32; 3]], colours: &mut [Vec3]) {
    for (texels, colours) in texels.chunks(LANES).zip(colours.chunks_mut(LANES)) {
        brush.paint(&Weights::of(texels), colours);
    }
}

/// The painter, with only what can show on one triangle.
struct Brush<'a> {
    painter: &'a Painter,
    corners: [Vec3; 3],
    sites: [&'a Site; 3],
    zones: Vec<Zone>,
    /// In the order in which they are painted.
    strokes: Vec<&'a Stroke>,
    /// If a horn, a beak, the nose or an eye may lie on the triangle.
    head: Option<&'a Head>,
}

/// How much some texels belong to each zone, and where they are in it.
#[derive(Default)]
struct Sites {
    shares: [Lanes; Zone::ALL.len()],
    places: [Places; Zone::ALL.len()],
}

/// What a face is painted by, at one texel.
struct OnHead {
    point: Vec3,
    upward: f32,
    tuft: f32,
    beak: f32,
    /// These are as in a `Site`.
    horn: f32,
    clearance: f32,
    is_eyeball: bool,
}

impl<'a> Brush<'a> {
    fn new(painter: &'a Painter, triangle: Triangle) -> Self {
        let sites = triangle.map(|vertex| &painter.zones.sites[vertex as usize]);
        let is_in = |zone: &Zone| sites.iter().any(|site| site.shares[*zone as usize] > FAINT);
        let zones: Vec<Zone> = Zone::ALL.into_iter().filter(is_in).collect();
        let reaches = |Stroke { mark, zone, span, .. }: &&Stroke| {
            let places = || sites.map(|site| site.places[*zone as usize]);
            zones.contains(zone) && (*zone == Zone::Head || mark.may_cover(span, places(), FRAY))
        };
        let mut strokes = Vec::with_capacity(painter.strokes.len());
        strokes.extend(painter.strokes.iter().filter(reaches));
        let corners = corners(&painter.positions, triangle);
        let has_features = |head: &&Head| {
            let stands_out = |site: &&Site| {
                site.horn > 0.0 || site.eyeball > 0.0 || painter.beak.is_some() && site.clearance > BEAK_ROOT.0
            };
            let is_near = |disc: &Disc| Bounds::of(corners).is_near(disc.centre, FEATURE_REACH * disc.radius);
            sites.iter().any(stands_out) || head.face.eyes.iter().chain([&head.face.nose]).any(is_near)
        };
        let head = painter.head.as_ref().filter(|_| zones.contains(&Zone::Head)).filter(has_features);
        Self { painter, corners, sites, zones, strokes, head }
    }

    #[inline(always)]
    fn paint(&self, weights: &Weights, colours: &mut [Vec3]) {
        let painter = self.painter;
        let points = Vectors::from_axes(|axis| weights.blend(|corner| self.corners[corner][axis]));
        let normals = Vectors::from_axes(|axis| weights.blend(|corner| self.sites[corner].normal[axis]));
        let normals = normals.scaled(normals.dot(normals).max(1e-12).map(|square| 1.0 / square.sqrt()));
        let (sites, in_girths) = (self.sites_at(weights, &points), points.scaled(1.0 / painter.zones.girth));
        let (hair, tuft) = self.grain(&sites, in_girths);
        let ground = Ground { points: in_girths, normals, tuft: (tuft * 0.7 + hair * 0.5) * painter.hair.min(1.0) };
        let under = || Vectors::from_axes(|axis| Lanes::from_fn(|lane| colours[lane.min(colours.len() - 1)][axis]));
        let fur = painter.fur.map_or_else(under, Vectors::from);
        let marked = self.marked(fur, &sites, &ground, hair * HAIR_CONTRAST + tuft * TUFT_CONTRAST);
        colours.iter_mut().enumerate().for_each(|(lane, colour)| *colour = marked.of(lane));

        let Some(head) = self.head else { return };
        let horn = weights.blend(|corner| self.sites[corner].horn);
        let clearance = weights.blend(|corner| self.sites[corner].clearance);
        let (share, along) = (sites.shares[Zone::Head as usize], sites.places[Zone::Head as usize].along);
        for (lane, colour) in colours.iter_mut().enumerate() {
            let at = OnHead {
                point: points.of(lane),
                upward: normals.z.0[lane],
                tuft: tuft.0[lane],
                beak: painter.beak.map_or(0.0, |_| beak_cover(share.0[lane], along.0[lane], clearance.0[lane])),
                horn: horn.0[lane],
                clearance: clearance.0[lane],
                is_eyeball: self.sites[0].eyeball > 0.0,
            };
            *colour = painter.with_features(*colour, head, &at);
        }
    }

    #[inline(always)]
    fn sites_at(&self, weights: &Weights, points: &Vectors) -> Sites {
        let mut sites = Sites::default();
        for &zone in &self.zones {
            let (at, places) = (zone as usize, &mut sites.places[zone as usize]);
            sites.shares[at] = weights.blend(|corner| self.sites[corner].shares[at]);
            if let (Zone::Head, Some(head)) = (zone, &self.painter.head) {
                *places = head.places(*points);
            } else {
                places.along = weights.blend(|corner| self.sites[corner].places[at].x);
                places.around = weights.blend(|corner| self.sites[corner].places[at].y);
            }
        }
        sites
    }

    /// The hairs and the tufts, each from -1 to 1.
    #[inline(always)]
    fn grain(&self, sites: &Sites, in_girths: Vectors) -> (Lanes, Lanes) {
        let (mut hair, mut tuft) = (Lanes::default(), Lanes::default());
        for &zone in self.zones.iter().filter(|&&zone| sites.shares[zone as usize].any_above(FAINT_GRAIN)) {
            let (share, fineness) = (sites.shares[zone as usize], if zone == Zone::Head { FACE_FINENESS } else { 1.0 });
            let combed = in_girths.squashed(self.painter.zones.lies[zone as usize], 1.0 - 1.0 / HAIR_LENGTH);
            hair = hair + share * noise::value(combed.scaled(fineness / HAIR_WIDTH));
            tuft = tuft + share * noise::value(combed.scaled(fineness / TUFT_WIDTH));
        }
        (hair, tuft)
    }

    #[inline(always)]
    fn marked(&self, mut colours: Vectors, sites: &Sites, ground: &Ground, grain: Lanes) -> Vectors {
        let mut furry = Lanes::from(f32::from(self.painter.fur.is_some()));
        for strokes in self.strokes.chunk_by(|a, b| std::ptr::eq(a.mark, b.mark)) {
            let Some(cover) = self.cover(strokes, sites, ground) else { continue };
            let Stroke { mark, pigment, .. } = strokes[0];
            colours = colours.zip(pigment.colour, |own, paint| own.lerp(paint, cover.min(1.0) * pigment.opacity));
            if !mark.part.is_fur() {
                furry = furry * (cover * -0.7 + 1.0);
            }
        }
        // White fur has no room to grow lighter, and would look dirty with the whole contrast.
        let room = colours.y.smoothstep(0.55, 0.9) * -0.55 + 1.0;
        let lightening = grain * self.painter.hair * furry * room;
        colours.map(|own| own + (own + SHEEN) * lightening)
    }

    /// By the `strokes` of one mark. None where it does not show at all.
    #[inline(always)]
    fn cover(&self, strokes: &[&Stroke], sites: &Sites, ground: &Ground) -> Option<Lanes> {
        let mark = strokes[0].mark;
        let fray = ground.tuft * if mark.part.is_fur() { FRAY } else { 0.0 };
        let mut cover = None;
        for Stroke { zone, span, .. } in strokes {
            let (at, places) = (*zone as usize, &sites.places[*zone as usize]);
            let frayed = Places { along: places.along + fray, around: places.around + fray };
            let within = sites.shares[at] * mark.cover(span, frayed);
            if within.any_above(FAINT) {
                let shown = within * mark.pattern(*zone, places, self.painter.zones.lies[at], ground);
                cover = Some(shown + cover.unwrap_or_default());
            }
        }
        let cover = cover?;
        // Zones fade into each other, which would blur the edge of a sharp mark.
        Some(if mark.is_sharp() { (cover + ground.tuft * SEAM_FRAY).smoothstep(0.3, 0.7) } else { cover })
    }
}

impl Painter {
    fn with_features(&self, mut colour: Vec3, head: &Head, at: &OnHead) -> Vec3 {
        if let Some(horn) = self.horn.filter(|_| at.horn > 0.0) {
            // Dark and rough at the root, and worn pale toward the tips.
            let worn = horn * (0.72 + 0.45 * smoothstep(at.clearance, 0.0, 4.0) + 0.1 * at.tuft);
            let cover = smoothstep(at.horn, 0.0, 0.05) * smoothstep(at.clearance, 1.5 * ROOT, 3.0 * ROOT);
            colour = colour.lerp(&worn, cover);
        }
        if let Some(beak) = self.beak {
            colour = colour.lerp(&(beak * (0.92 + 0.15 * at.upward)), at.beak);
        }
        if let Some(nose) = self.nose {
            colour = with_nose(colour, nose, head, at.point);
        }
        let Some(iris) = self.iris else { return colour };
        let eye = &head.face.eyes[usize::from(head.skull.local(at.point).y > 0.0)];
        let under = if at.is_eyeball { iris * 0.5 } else { colour };
        self.with_eye(under, iris, eye, head, at.point, at.is_eyeball)
    }

    fn with_eye(&self, colour: Vec3, iris: Vec3, eye: &Disc, head: &Head, point: Vec3, is_ball: bool) -> Vec3 {
        let offset = (point - eye.centre) / eye.radius;
        if offset.norm() > FEATURE_REACH {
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

/// A beak is what stands out of the head ahead of the eyes.
pub fn beak_cover(in_head: f32, along_head: f32, clearance: f32) -> f32 {
    in_head * smoothstep(along_head, 0.53, 0.58) * smoothstep(clearance, BEAK_ROOT.0, BEAK_ROOT.1)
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
