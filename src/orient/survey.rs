//! Finds the rest pose, the way up and the way forward.

use super::squarest::squarest;
use crate::anatomy::heading::{self, Hints};
use crate::anatomy::limbs::Limb;
use crate::anatomy::stance::{self, Stance};
use crate::cleanup::strip::Found;
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::lists::{least, smallest};
use crate::math::{Affine, Mat3, Vec3, mean, perpendicular};
use crate::mesh::Mesh;
use crate::mesh::instant::{self, Instant};
use crate::mesh::playback::Player;
use crate::mesh::surface::Surface;
use crate::model::Model;
use crate::pipeline::{Direction, OrientKeys};
use crate::words::says;

/// A smaller turn, of some 25 degrees, only levels the animal.
const LEVELLING_COSINE: f32 = 0.9;

pub struct Survey {
    pub rest: Instant,
    /// In source space.
    pub surface: Surface,
    pub stance: Result<Stance, String>,
}

/// Takes source directions to payload axes. That changes handedness, which is what keeps left on the left.
pub fn frame(forward: Vec3, up: Vec3) -> Result<Mat3> {
    let right = forward.cross(&up).try_normalize(1e-3).ok_or_else(|| {
        Error::new("`forward` and `up` lie along one line", "correct one of them").at_key("orient.forward")
    })?;
    Ok(Mat3::from_columns(&[up.cross(&right), right, up]).transpose())
}

fn upright(up: Vec3) -> Affine {
    let forward = perpendicular(up);
    Affine::linear(Mat3::from_columns(&[forward, forward.cross(&up), up]).transpose())
}

/// Also gives `orient` with `pose`, `up` and `forward` settled.
pub fn survey(
    mesh: &Mesh,
    was: Found,
    model: &Model,
    given: &OrientKeys,
    log: &mut Log,
) -> Result<(Survey, OrientKeys)> {
    let mut keys = given.clone();
    let pinned = keys.pose.as_ref().map(|pose| Instant::from_keys(pose, model)).transpose()?;
    let first = pinned.unwrap_or_else(|| instant::first_guess(mesh, model));
    let declared = keys.up.unwrap_or(Direction::rounded(model.up));
    let look = |rest: Instant, up: Direction| {
        let surface = Surface::new(&rest.positions(mesh, model), &mesh.triangles);
        let stance = match was {
            Found::Free => stance::find(&surface.moved(upright(up.unit()))),
            Found::OnSheet => Err(stance::SITS.into()),
        };
        Survey { rest, stance, surface }
    };
    let (mut found, mut up) = (look(first, declared), declared);
    if found.stance.is_err() && pinned.is_none() {
        // The next likeliest take, and the file's own pose.
        let mut others = instant::guesses(model);
        others.retain(|&other| other != first);
        let others = others.first().into_iter().chain(others.iter().skip(1).last()).copied();
        found = others.map(|other| look(other, up)).find(|other| other.stance.is_ok()).unwrap_or(found);
    }
    if keys.up.is_none() && was == Found::Free {
        up = way_up(&found, declared, keys.forward);
        if up != declared {
            if up.unit().dot(&declared.unit()) > LEVELLING_COSINE {
                log.note("it stood on a slope, and was set level");
            } else {
                let message = format!("it stands with {up} up, although the file has {declared} up");
                log.warn(WarningKind::Turned, "orient.up", message).cure_with(up);
            }
            found.stance = stance::find(&found.surface.moved(upright(up.unit())));
        }
    }
    if let (Ok(stance), None) = (&found.stance, pinned) {
        let surface = found.surface.moved(upright(up.unit()));
        let squarest = squarest(mesh, model, found.rest, &surface, &stance.limbs, up.unit());
        if squarest != found.rest {
            found = Some(look(squarest, up)).filter(|other| other.stance.is_ok()).unwrap_or(found);
        }
    }
    (keys.pose, keys.up) = (Some(found.rest.to_keys(model)), Some(up));
    if keys.forward.is_none() {
        let turn = upright(up.unit());
        let (surface, limbs) =
            (found.surface.moved(turn), found.stance.as_ref().map_or(&[][..], |stance| &stance.limbs));
        let heading = heading::find(&surface, limbs, &hints(mesh, model, &surface, limbs, turn));
        let forward = Direction::rounded(turn.linear.transpose() * heading.forward);
        if !heading.sure {
            let message = format!("it is not clear which end is the head; took {forward} as forward");
            log.warn(WarningKind::UnsureHeading, "orient.forward", message).cure_with(forward);
        }
        keys.forward = Some(forward);
    }
    Ok((found, keys))
}

/// The file's own up, unless the animal stands clearly better another way.
fn way_up(found: &Survey, declared: Direction, forward: Option<Direction>) -> Direction {
    let oddness = |stance: &Result<Stance, String>| stance.as_ref().map_or(f32::INFINITY, |stance| stance.oddness);
    let stand = |up: Direction| stance::find(&found.surface.moved(upright(up.unit())));
    let mut up = declared;
    if oddness(&found.stance) > 0.7 {
        let axes = (0..6).map(|i| Direction::rounded(Vec3::ith(i % 3, if i < 3 { 1.0 } else { -1.0 })));
        let others = axes.filter(|&axis| {
            axis != declared && forward.is_none_or(|forward| forward.unit().dot(&axis.unit()).abs() < 0.7)
        });
        let best = least(others.map(|axis| (axis, oddness(&stand(axis)))), |other| other.1);
        up = best.filter(|best| best.1 < (oddness(&found.stance) - 0.4).min(0.9)).map_or(declared, |best| best.0);
    }
    // A statue may have been left on a slope.
    let turn = upright(up.unit());
    let restood = (up != declared).then(|| stand(up));
    let stance = restood.as_ref().unwrap_or(&found.stance);
    let slope = stance.as_ref().ok().and_then(|stance| stance.slope(&found.surface.moved(turn)));
    let levelled = slope.map(|normal| Direction::rounded(turn.linear.transpose() * normal));
    levelled.filter(|&levelled| oddness(&stand(levelled)) < oddness(stance)).unwrap_or(up)
}

fn hints(mesh: &Mesh, model: &Model, surface: &Surface, limbs: &[Limb], turn: Affine) -> Hints {
    const HEAD: [&str; 12] =
        ["head", "neck", "nose", "jaw", "eye", "eyes", "eyeball", "eyeballs", "teeth", "tongue", "beak", "snout"];
    let of_vertex = |vertex: usize| surface.points[surface.web.of_vertex[vertex] as usize];
    // A name stands for the vertices that its bone or part moves, wherever the node itself may be.
    let places = |stems: &[&str]| -> Vec<Vec3> {
        let says = |name: &str| says(name, stems);
        let bones: Vec<bool> = mesh.bones.iter().map(|(node, _)| says(&model.nodes[*node].name)).collect();
        let parts: Vec<bool> =
            model.parts.iter().map(|part| says(&part.names.mesh) || says(&part.names.material)).collect();
        let named = |&vertex: &usize| {
            parts[mesh.parts[vertex].0]
                || mesh.shape.weights.of(vertex).iter().any(|&(bone, weight)| bones[bone as usize] && weight > 0.5)
        };
        (0..mesh.parts.len()).filter(named).map(of_vertex).collect()
    };
    let foot = |limb: &Limb| {
        least(0..mesh.parts.len(), |&vertex| (of_vertex(vertex) - surface.points[limb.foot]).norm_squared())
    };
    let feet = mesh.shape.select(&limbs.iter().filter_map(foot).map(|vertex| vertex as u32).collect::<Vec<_>>());
    let leg = limbs.iter().map(Limb::length).sum::<f32>() / 4.0;
    // Paws go forward in the air and backward on the ground, so the loops that they draw tell the way.
    let sweep = |take: usize| {
        let player = Player::new(model, &[take]);
        let (from, to) = player.span();
        let at =
            |i: usize| feet.positions(&player.pose(mesh, from + (to - from).min(2.0) * i as f32 / 32.0).then(turn));
        let path: Vec<Vec<Vec3>> = (0..=32).map(at).collect();
        let of_paw = |paw: usize| {
            let ground = smallest(path.iter().map(|feet| feet[paw].z));
            path.windows(2)
                .map(|step| (step[1][paw] - step[0][paw]) * ((step[0][paw].z + step[1][paw].z) / 2.0 - ground))
                .sum::<Vec3>()
        };
        let sweep = mean((0..limbs.len()).map(of_paw)) / (0.06 * leg * leg);
        sweep / sweep.norm().max(1.0)
    };
    let walks = |take: &usize| model.takes.len() == 1 || crate::clip_names::is_locomotion(&model.takes[*take].name);
    let travel = |take: usize| {
        let player = Player::new(model, &[take]);
        let [from, to] =
            <[f32; 2]>::from(player.span()).map(|time| mean(mesh.shape.positions(&player.pose(mesh, time))));
        let travel = turn.linear * (to - from) / (0.2 * surface.bounds().diagonal());
        travel / travel.norm().max(1.0)
    };
    let walks = (0..model.takes.len()).filter(walks).take(6);
    let walk = if limbs.is_empty() { mean(walks.map(travel)) } else { mean(walks.map(sweep)) };
    let custom = if model.up.z.abs() > 0.7 { -Vec3::y() } else { Vec3::z() };
    let axes = [0, 1, 2].map(|axis| turn.linear.column(axis).into_owned());
    Hints { heads: places(&HEAD), tails: places(&["tail"]), walk, custom: turn.linear * custom, axes }
}
