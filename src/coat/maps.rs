//! Shading from a material's normal and occlusion maps, which the game has no use for.

use crate::lists::quantile;
use crate::math::Vec2;
use crate::picture::Picture;
use crate::texture::dye::blurred;
use crate::texture::resize::resize;
use crate::texture::retouch::SHADE_SIDE as SIDE;

/// The depth of a hollow whose slope changes by 1 across a texel.
const DEPTH_PER_BEND: f32 = 4.0;
/// In texels: hollows as wide as this count too, by this weight, so that a fold shows as well as a hair.
const BROAD: (usize, f32) = (2, 1.5);
/// The depth at which a texel is wholly occluded.
const DEPTH_OF_OCCLUSION: f32 = 2.0;
/// This quantile of the occlusion counts as none, so that the coat as a whole is hardly darker.
const UNOCCLUDED: f32 = 0.7;

fn texels(picture: &Picture) -> Vec<[f32; 3]> {
    let picture = resize(picture, SIDE as u32, SIDE as u32);
    picture.bytes.chunks(picture.channels).map(|texel| [0, 1, 2].map(|i| f32::from(texel[i]) / 255.0)).collect()
}

/// For each texel, negative in a hollow. Only those that are `used` are compared, or each island would get a rim.
/// None for a picture that is no tangent-space normal map: bump maps turn up under that name.
pub fn of_normals(picture: &Picture, used: &[bool]) -> Option<Vec<f32>> {
    let texels = texels(picture);
    let shown = || texels.iter().zip(used).filter(|(_, used)| **used).map(|(texel, _)| texel);
    let upright = shown().filter(|[red, green, blue]| *blue > red.max(*green) + 0.1).count();
    if 2 * upright <= shown().count() {
        return None;
    }
    let slopes: Vec<Vec2> =
        texels.iter().map(|&[red, green, _]| Vec2::new(2.0 * red - 1.0, 2.0 * green - 1.0)).collect();
    let change = |at: usize, step: usize| {
        let has_both = at >= step && used[at - step] && used.get(at + step) == Some(&true);
        if has_both { (slopes[at + step] - slopes[at - step]) / 2.0 } else { Vec2::zeros() }
    };
    let changes: Vec<[Vec2; 2]> = (0..slopes.len()).map(|at| [change(at, 1), change(at, SIDE)]).collect();
    // Green points up in some editors and down in others. The slopes of a true surface have no curl, which tells.
    let down = changes.iter().map(|[across, down]| across.y * down.x).sum::<f32>().signum();
    let bends: Vec<f32> = changes.iter().map(|change| DEPTH_PER_BEND * (change[0].x + down * change[1].y)).collect();
    Some(blurred(&bends, SIDE, BROAD.0).into_iter().zip(bends).map(|(broad, fine)| fine + BROAD.1 * broad).collect())
}

/// Occlusion is in the red channel, whatever is packed beside it.
pub fn of_occlusion(picture: &Picture, used: &[bool]) -> Vec<f32> {
    let texels = texels(picture);
    let open = quantile(texels.iter().zip(used).filter(|(_, used)| **used).map(|(texel, _)| texel[0]), UNOCCLUDED);
    // A channel that was never baked is black.
    let depth = |texel: &[f32; 3]| if open < 0.1 { 0.0 } else { DEPTH_OF_OCCLUSION * (texel[0] / open - 1.0).min(0.0) };
    texels.iter().map(depth).collect()
}

#[test]
fn a_pit_is_dark_whichever_way_green_points() {
    for green_down in [1.0, -1.0] {
        let normal = |at: usize| {
            let offset = Vec2::new((at % SIDE) as f32 - 200.0, (at / SIDE) as f32 - 200.0) / 6.0;
            let slope = -offset * 0.5 * libm::expf(-offset.norm_squared());
            [slope.x, slope.y * green_down, 1.0].map(|value| (127.5 + 127.0 * value).round() as u8)
        };
        let bytes = (0..SIDE * SIDE).flat_map(normal).collect();
        let picture = Picture { width: SIDE as u32, height: SIDE as u32, channels: 3, bytes };
        let depths = of_normals(&picture, &vec![true; SIDE * SIDE]).unwrap();
        assert!(depths[200 * SIDE + 200] < -0.5 && depths[0].abs() < 0.01, "{}", depths[200 * SIDE + 200]);
    }
}
