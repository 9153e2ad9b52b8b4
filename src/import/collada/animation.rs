//! COLLADA animates single numbers of a node's transform stack. Here the stack is sampled into whole poses.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::curve::{Curve, Segment};
use super::scene::{Placed, StepKind, product};
use super::xml::{Element, Library, children, label};
use crate::diagnostics::Result;
use crate::import::builder::{Budget, Builder};
use crate::import::repair::Repair;
use crate::import::transform::decompose;
use crate::model::{Channel, Interpolation, NodeId, Property};

/// For stretches that a straight blend of two poses would not follow.
const SAMPLES_PER_SECOND: f32 = 60.0;
const MOST_SAMPLES_BETWEEN_KEYS: f32 = 600.0;
/// The time that a step is given to happen in.
const STEP_SECONDS: f32 = 0.001;

/// A curve, and the numbers that it sets: from `first` on, in a step of the stack or else in the morph weights.
struct Driver {
    curve: Curve,
    step: Option<usize>,
    first: usize,
}

struct Clip<'a> {
    name: &'a str,
    animations: Vec<Element<'a>>,
    /// Start and end, in seconds.
    span: Option<(f32, f32)>,
}

/// `morphed` holds the nodes that each source of morph weights drives, by its id.
pub fn read_all(
    library: &Library,
    placed: &[Placed],
    morphed: &HashMap<&str, Vec<NodeId>>,
    builder: &mut Builder,
) -> Result<()> {
    let mut targets = morphed.clone();
    for (id, node) in placed.iter().filter_map(|node| Some((node.element.attribute("id")?, node.id))) {
        targets.entry(id).or_default().push(node);
    }
    for clip in clips(library) {
        let mut drivers: BTreeMap<(NodeId, bool), Vec<Driver>> = BTreeMap::new();
        for channel in clip.animations.iter().flat_map(|&animation| channels(animation)) {
            builder.budget.key_numbers.spend(1, 16)?;
            let target = channel.attribute("target").unwrap_or_default();
            let (id, path) = target.split_at(target.find(['/', '(']).unwrap_or(target.len()));
            let mut is_used = false;
            for &node in targets.get(id).into_iter().flatten() {
                let weights = builder.model.nodes[node].morph_weights.len();
                let Some((step, first, room)) = address(path, &placed[node.0], weights) else { continue };
                let curve = Curve::read(library.follow(channel, "source", &["sampler"])?, library)?;
                builder.budget.key_numbers.spend(curve.times.len(), 2)?;
                if !curve.times.is_empty() && first.saturating_add(curve.width) <= room {
                    drivers.entry((node, step.is_none())).or_default().push(Driver { curve, step, first });
                    is_used = true;
                }
            }
            builder.repairs.count(Repair::ForeignChannel, usize::from(!is_used));
        }
        let mut channels = Vec::new();
        for ((node, is_morph), drivers) in drivers {
            let times = sample_times(&drivers, &placed[node.0], clip.span, &builder.budget)?;
            let weights = &builder.model.nodes[node].morph_weights;
            let work = drivers.len() + if is_morph { weights.len() } else { 10 + placed[node.0].steps.len() };
            builder.budget.key_numbers.spend(times.len(), work)?;
            let properties = if is_morph {
                sample_weights(&drivers, &times, weights)
            } else {
                sample_poses(&drivers, &times, &placed[node.0])
            };
            let interpolation = Interpolation::Linear;
            let channel = |(property, values)| Channel { node, property, interpolation, times: times.clone(), values };
            channels.extend(properties.into_iter().map(channel));
        }
        builder.add_take(clip.name, channels)?;
    }
    Ok(())
}

fn channels(animation: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    animation.descendants().filter(|element| element.has_tag_name("channel"))
}

/// The file's clips. Without any, its animations play together, unless they compete for the same targets.
fn clips<'a>(library: &Library<'a>) -> Vec<Clip<'a>> {
    let declared = library.all("library_animation_clips", "animation_clip").map(|clip| {
        let seconds = |attribute| clip.attribute(attribute)?.trim().parse::<f32>().ok().filter(|time| time.is_finite());
        let start = seconds("start").unwrap_or(0.0);
        let links = children(clip, "instance_animation");
        let animations = links.filter_map(|link| library.find(link.attribute("url")?, &["animation"])).collect();
        Clip { name: label(clip), animations, span: seconds("end").filter(|&end| end > start).map(|end| (start, end)) }
    });
    let declared: Vec<Clip> = declared.collect();
    let animations: Vec<Element> = library.all("library_animations", "animation").collect();
    if !declared.is_empty() || animations.is_empty() {
        return declared;
    }
    let (mut seen, mut count) = (HashSet::new(), 0);
    for channel in animations.iter().flat_map(|&animation| channels(animation)) {
        seen.insert(channel.attribute("target"));
        count += 1;
    }
    if seen.len() * 2 <= count {
        return animations
            .into_iter()
            .map(|one| Clip { name: label(one), animations: vec![one], span: None })
            .collect();
    }
    vec![Clip { name: "", animations, span: None }]
}

/// The step, first number and room that a path such as `/rotateX.ANGLE`, `/matrix(3)(0)` or `(2)` means.
fn address(path: &str, node: &Placed, morph_weights: usize) -> Option<(Option<usize>, usize, usize)> {
    let indices = |text: &str| -> Option<Vec<u16>> {
        text.split(['(', ')']).filter(|part| !part.is_empty()).map(|part| part.parse::<u16>().ok()).collect()
    };
    let Some(path) = path.strip_prefix('/') else {
        return Some((None, indices(path)?.first().map_or(0, |&index| index.into()), morph_weights));
    };
    let (sid, member) = path.split_at(path.find(['.', '(']).unwrap_or(path.len()));
    let step = node.steps.iter().position(|step| step.sid == Some(sid))?;
    let first = match member {
        "" | ".X" => 0,
        ".Y" => 1,
        ".Z" => 2,
        ".ANGLE" => 3,
        _ => match *indices(member)? {
            [index] => index.into(),
            // Exporters write the column first, whatever the specification says: (3)(0) is the X translation.
            [column, row] => usize::from(row) * 4 + usize::from(column),
            _ => return None,
        },
    };
    Some((Some(step), first, node.steps[step].kind.width()))
}

fn sample_times(drivers: &[Driver], node: &Placed, span: Option<(f32, f32)>, budget: &Budget) -> Result<Vec<f32>> {
    let mut times = Vec::new();
    for Driver { curve, step, .. } in drivers {
        // Angles may pass half a turn, combine about several axes, or swing around a pivot.
        let turns = step.is_some_and(|step| node.steps[step].kind == StepKind::Rotate);
        times.extend(&curve.times);
        for (pair, &segment) in curve.times.windows(2).zip(&curve.segments) {
            let length = pair[1] - pair[0];
            if segment == Segment::Step {
                times.push(pair[1] - STEP_SECONDS.min(length / 2.0));
            } else if turns || segment == Segment::Bezier {
                let count = (length * SAMPLES_PER_SECOND).round().min(MOST_SAMPLES_BETWEEN_KEYS);
                budget.key_numbers.spend(count as usize, 1)?;
                times.extend((1..count as usize).map(|sample| pair[0] + length * sample as f32 / count));
            }
        }
    }
    if let Some((start, end)) = span {
        times.retain(|time| (start..end).contains(time));
        times.extend([start, end]);
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    Ok(times)
}

fn sample_poses(drivers: &[Driver], times: &[f32], node: &Placed) -> Vec<(Property, Vec<f32>)> {
    let (mut steps, mut shifts, mut turns, mut scales) = (node.steps.clone(), Vec::new(), Vec::new(), Vec::new());
    for &time in times {
        for Driver { curve, step, first } in drivers {
            curve.sample(time, &mut steps[step.unwrap_or(0)].numbers[*first..][..curve.width]);
        }
        let pose = decompose(&product(&steps));
        shifts.extend(&pose.translation);
        turns.extend(&pose.rotation.coords);
        scales.extend(&pose.scale);
    }
    vec![(Property::Translation, shifts), (Property::Rotation, turns), (Property::Scale, scales)]
}

fn sample_weights(drivers: &[Driver], times: &[f32], defaults: &[f32]) -> Vec<(Property, Vec<f32>)> {
    let mut values = defaults.repeat(times.len());
    for (&time, weights) in times.iter().zip(values.chunks_exact_mut(defaults.len())) {
        for Driver { curve, first, .. } in drivers {
            curve.sample(time, &mut weights[*first..][..curve.width]);
        }
    }
    vec![(Property::MorphWeights, values)]
}
