//! Settles a coat's colours from its kind, its age, the season and the pipeline.

use super::head::Head;
use super::marks::{Part, Places};
use super::painter::beak_cover;
use super::table::{Kind, MARKS, Pigment, Pigments};
use super::zones::{Site, Zone, Zones};
use crate::math::Vec3;
use crate::pipeline::{CoatKeys, PartColour};
use crate::texture::dye::{Dye, from_bytes, lightness};

/// A mark of a winter coat that is darker than this is one that never turns white, as a stoat's tail tip.
const STAYS_DARK: f32 = 0.3;

pub fn chosen(kind: &Kind, is_young: bool, keys: &CoatKeys) -> Pigments {
    let grown = || if is_young { kind.as_young() } else { kind.pigments.clone() };
    let mut pigments = kind.in_winter().filter(|_| keys.winter).unwrap_or_else(grown);
    if let Some(fur) = keys.fur.map(from_bytes) {
        // The back is the fur in a darker shade, so it follows.
        let old = pigments["fur"].colour;
        for (_, back) in pigments.iter_mut().filter(|(mark, _)| MARKS[**mark].part == Part::Back) {
            back.colour = fur * (lightness(back.colour) / lightness(old)).min(1.0);
        }
    }
    Part::given(keys).for_each(|(key, given)| recolour(&mut pigments, key, given, true));
    let (dye, usual) = (Dye::of(keys), lightness(pigments["fur"].colour));
    for (_, pigment) in pigments.iter_mut().filter(|(mark, _)| dye.does_anything() && MARKS[**mark].part.is_fur()) {
        pigment.colour = dye.applied(pigment.colour, lightness(pigment.colour), usual);
    }
    pigments
}

/// `key` is a part, and the name of its usual mark. That is what a coat without any is given, if it `may_add` one.
fn recolour(pigments: &mut Pigments, key: &'static str, given: PartColour, may_add: bool) {
    let is_own = |mark: &str| MARKS[mark].part == MARKS[key].part;
    match given {
        PartColour::Shown(true) => {}
        PartColour::Shown(false) => pigments.retain(|mark, _| !is_own(mark)),
        PartColour::Colour(colour) => {
            let pigment = Pigment { colour: from_bytes(colour), opacity: 1.0 };
            if may_add && !pigments.keys().any(|mark| is_own(mark)) {
                pigments.insert(key, pigment);
            }
            pigments.iter_mut().filter(|(mark, _)| is_own(mark)).for_each(|(_, own)| *own = pigment);
            // An animal has one or the other, and either key is understood.
            if let Some(other) = [("horns", "antlers"), ("antlers", "horns")].iter().find(|pair| pair.0 == key) {
                pigments.shift_remove(other.1);
            }
        }
    }
}

pub fn has_horns(pigments: &Pigments) -> bool {
    pigments.contains_key("horns") || pigments.contains_key("antlers")
}

/// What the young have and their parents lack.
pub fn young_markings(kind: &Kind, keys: &CoatKeys) -> Pigments {
    let mut pigments = kind.as_young();
    pigments.retain(|mark, _| MARKS[*mark].part == Part::Markings && !kind.pigments.contains_key(mark));
    keys.markings.into_iter().for_each(|given| recolour(&mut pigments, "markings", given, false));
    pigments
}

/// For each vertex, how far a dye is to leave it: it is horn, hoof or beak, or stays dark in the `winter` coat.
pub fn undyed(
    kind: &Kind,
    winter: Option<&Pigments>,
    zones: &Zones,
    head: Option<&Head>,
    positions: &[Vec3],
) -> Vec<f32> {
    let stays = |(mark, pigment): &(&&str, &Pigment)| {
        !MARKS[**mark].part.is_fur() || winter.is_some() && lightness(pigment.colour) < STAYS_DARK
    };
    let marks: Vec<_> = winter.unwrap_or(&kind.pigments).iter().filter(stays).map(|(mark, _)| &MARKS[*mark]).collect();
    let share = |(site, &position): (&Site, &Vec3)| {
        let on_head = head.map(|head| head.places(position.into())).unwrap_or_default();
        let spans = marks.iter().flat_map(|mark| mark.on.iter().map(move |(zone, span)| (mark, *zone, span)));
        let covers = spans.map(|(mark, zone, span)| {
            let place = site.places[zone as usize];
            let places =
                if zone == Zone::Head { on_head } else { Places { along: place.x.into(), around: place.y.into() } };
            site.shares[zone as usize] * mark.cover(span, places).0[0]
        });
        let beak = if kind.build.has_beak {
            beak_cover(site.shares[Zone::Head as usize], on_head.along.0[0], site.clearance)
        } else {
            0.0
        };
        (covers.sum::<f32>() + site.horn + beak).min(1.0)
    };
    zones.sites.iter().zip(positions).map(share).collect()
}
