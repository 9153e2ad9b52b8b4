//! The one triangle rasteriser, behind hidden-part removal, texture baking, snow masks and contact sheets.

use crate::math::Vec2;

/// Calls `visit(pixel, weights)` for each pixel of a `width` by `height` grid whose centre lies in the triangle.
/// `pixel` is `y * width + x`, and `weights` are the centre's barycentric coordinates. Either winding is drawn.
pub fn fill([a, b, c]: [Vec2; 3], width: usize, height: usize, mut visit: impl FnMut(usize, [f32; 3])) {
    // Pixels on a shared edge go to both triangles, rather than to neither.
    const SLACK: f32 = -1e-5;
    let (low, high) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
    let centres = |low: f32, high: f32, size: usize| ((low + 0.5) as usize)..((high + 0.5) as usize).min(size);
    let (columns, rows) = (centres(low.x, high.x, width), centres(low.y, high.y, height));
    let (ab, ac) = (b - a, c - a);
    let area = ab.perp(&ac);
    if columns.is_empty() || area == 0.0 || !area.is_finite() {
        return;
    }
    let (ab, ac) = (ab / area, ac / area);
    for y in rows {
        let mut entered = false;
        for x in columns.clone() {
            let from_a = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - a;
            let (wb, wc) = (from_a.perp(&ac), ab.perp(&from_a));
            let wa = 1.0 - wb - wc;
            if wa >= SLACK && wb >= SLACK && wc >= SLACK {
                entered = true;
                visit(y * width + x, [wa, wb, wc]);
            } else if entered {
                break;
            }
        }
    }
}
