//! Decides whether an upright surface stands on four legs, and on which.

use super::limbs::{self, Limb, Tip};
use crate::lists::{largest, least, smallest};
use crate::math::{Bounds, Vec3, mean};
use crate::mesh::surface::Surface;

/// Besides the legs, a tail, a trunk or a grazing nose may reach the ground.
const CANDIDATES: usize = 7;

pub const SITS: &str = "some of its legs are folded or far shorter than the others, as when sitting or lying";

pub struct Stance {
    /// Two pairs, before it is known which is the front and which side is the left.
    pub limbs: Vec<Limb>,
    /// How unlike a square stance it is: about 0 for a table, and over 1 for a poor match.
    pub oddness: f32,
}

/// The error completes "it has no ground rig, because ...".
pub fn find(surface: &Surface) -> Result<Stance, String> {
    let bounds = surface.bounds();
    let above_ground = |tip: &Tip| surface.points[tip.point].z - bounds.low.z;
    // What hangs from the body, such as an ear or an udder, is shorter than its distance from the ground.
    let reaches_down = |tip: &Tip| above_ground(tip) < (1.5 * tip.rise).max(0.12 * bounds.size().z);
    let tips: Vec<Tip> = limbs::tips(surface).into_iter().filter(reaches_down).take(CANDIDATES).collect();
    if tips.len() < 4 {
        return Err(format!("only {} limb(s) reach toward the ground", tips.len()));
    }
    let grown = limbs::grow(surface, &tips.iter().map(|tip| tip.point).collect::<Vec<_>>());
    let roots: Vec<Vec3> = grown.iter().map(|limb| limb.root(surface)).collect();
    let oddness = |four: &[usize; 4]| {
        let (rises, bottoms) = (four.map(|i| tips[i].rise), four.map(|i| above_ground(&tips[i])));
        let longest = largest(rises);
        lopsidedness(four.map(|i| roots[i])) + 1.0 - smallest(rises) / longest
            + (largest(bottoms) - smallest(bottoms)) / longest
    };
    let four = least(pairs_of_pairs(tips.len()), oddness).unwrap_or([0, 1, 2, 3]);
    let feet = four.map(|i| tips[i].point);
    let stance = Stance { limbs: limbs::grow(surface, &feet), oddness: oddness(&four) };
    stance.verify(surface).map(|()| stance)
}

fn pairs_of_pairs(count: usize) -> impl Iterator<Item = [usize; 4]> {
    let all = (0..count.pow(4)).map(move |code| [0, 1, 2, 3].map(|digit| code / count.pow(digit) % count));
    all.filter(|&[a, b, c, d]| a < b && c < d && a < c && b != c && b != d)
}

/// 0 when the two pairs lie square across the line between them and are equally wide.
fn lopsidedness([a, b, c, d]: [Vec3; 4]) -> f32 {
    let spine = ((a + b - c - d) / 2.0).xy();
    let Some(along) = spine.try_normalize(1e-20) else { return f32::INFINITY };
    let (first, second) = ((a - b).xy(), (c - d).xy());
    let widths = [first, second].map(|pair| pair.perp(&along).abs());
    let stagger = (first.dot(&along).abs() + second.dot(&along).abs()) / spine.norm();
    stagger + (widths[0] - widths[1]).abs() / (widths[0] + widths[1]).max(1e-20)
}

impl Stance {
    fn verify(&self, surface: &Surface) -> Result<(), String> {
        let bounds = surface.bounds();
        let ground = smallest(self.limbs.iter().map(|limb| limb.bottom));
        let tops: Vec<f32> = self.limbs.iter().map(|limb| limb.top - ground).collect();
        let roots = Bounds::of(self.limbs.iter().map(|limb| limb.root(surface)));
        let middle = mean(self.limbs.iter().map(|limb| limb.root(surface)));
        let spread = roots.size().xy().norm();
        let centre = surface.centre(surface.all()).unwrap_or(middle);
        let lifted = self.limbs.iter().filter(|limb| limb.bottom - ground > 0.3 * (limb.top - ground)).count();
        let (shortest, longest, height) =
            (smallest(tops.iter().copied()), largest(tops.iter().copied()), bounds.size().z);
        // A dachshund's legs are short and unlike too, but only a sitting animal's back slopes down to the short ones.
        let back_over = |pair: usize| {
            let place = mean(self.limbs[2 * pair..][..2].iter().map(|limb| limb.root(surface)));
            let over = surface.points.iter().filter(|point| (*point - place).xy().norm() < surface.step);
            largest(over.map(|point| point.z)) - ground
        };
        let short_pair = usize::from(tops[2] + tops[3] < tops[0] + tops[1]);
        let slopes = back_over(short_pair) < 0.65 * back_over(1 - short_pair);
        let sits = shortest < 0.25 * longest
            || slopes && (shortest < 0.45 * longest || shortest < (0.75 * longest).min(0.13 * height));
        // Legs meet under a belly. Two feathers of one wing meet too, but far from the body.
        let overhead = surface.points.iter().filter(|point| (*point - middle).xy().norm() < 0.15 * spread);
        let belly = smallest(overhead.map(|point| point.z)) - ground;
        let reason = if sits || shortest < 0.04 * height {
            SITS
        } else if spread < 0.14 * bounds.diagonal()
            || (centre - middle).xy().norm() > 0.5 * spread
            || self.oddness > 1.6
            || belly > 3.0 * longest
        {
            "its four lowest limbs do not stand under the body like legs"
        } else if lifted > 1 || ground - bounds.low.z > 0.3 * largest(tops) {
            "its limbs do not reach one ground"
        } else {
            return Ok(());
        };
        Err(reason.into())
    }

    /// The normal of the plane through the four feet, when they lie in one that is clearly not level.
    pub fn slope(&self, surface: &Surface) -> Option<Vec3> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| surface.points[self.limbs[i].foot]);
        let widest = least([(a - d).cross(&(b - c)), (a - c).cross(&(b - d))], |normal| -normal.norm())?;
        let normal = widest.try_normalize(1e-30)? * widest.z.signum();
        let heights = [a, b, c, d].map(|foot| foot.dot(&normal));
        let flat = largest(heights) - smallest(heights) < 0.04 * self.limbs[0].length();
        // In mid-stride the feet may lie in a plane by chance, but then the legs do not stand square on it.
        let rise = mean(self.limbs.iter().map(|limb| limb.root(surface) - limb.along(surface, 0.0)));
        (flat && normal.z < 0.997 && rise.dot(&normal) > rise.z).then_some(normal)
    }

    /// The limbs in the game's order, on a surface that faces +X.
    pub fn ordered(mut self, surface: &Surface) -> Vec<Limb> {
        self.limbs.sort_by(|a, b| b.root(surface).x.total_cmp(&a.root(surface).x));
        self.limbs.chunks_mut(2).for_each(|pair| pair.sort_by(|a, b| a.root(surface).y.total_cmp(&b.root(surface).y)));
        self.limbs
    }
}
