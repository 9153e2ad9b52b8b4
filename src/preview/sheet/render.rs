//! Draws a posed animal, textured and lit, without its back faces.

use image::RgbImage;

use super::canvas::{Canvas, channels, rounded};
use crate::math::{Mat3, Vec2, Vec3, corners, unit_or};
use crate::payload::skan::{Sample, Section};
use crate::raster;

/// Where an orthographic camera stands, in degrees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// 0 is at the animal's right and 90 in front of it.
    pub around: f32,
    pub above: f32,
}

impl View {
    /// From payload space to x right, y down and z towards the camera.
    pub fn matrix(self) -> Mat3 {
        let ((sin_a, cos_a), (sin_e, cos_e)) =
            (libm::sincosf(self.around.to_radians()), libm::sincosf(self.above.to_radians()));
        Mat3::new(cos_a, -sin_a, 0.0, sin_a * sin_e, cos_a * sin_e, -cos_e, sin_a * cos_e, cos_a * cos_e, sin_e)
    }
}

pub struct Camera {
    pub turn: Mat3,
    pub pixels_per_cm: f32,
    /// The pixel at which the payload's origin lies.
    pub origin: Vec2,
}

impl Camera {
    pub fn pixel(&self, point: Vec3) -> Vec2 {
        (self.turn * point).xy() * self.pixels_per_cm + self.origin
    }
}

/// A visible section at one moment.
pub struct Posed<'a> {
    pub section: &'a Section,
    pub samples: Vec<Sample>,
    pub texture: &'a RgbImage,
}

/// Samples a pixel, along each side.
const OVERSAMPLING: usize = 2;

/// The nearest surface at a sample.
#[derive(Clone, Copy)]
struct Hit {
    nearness: f32,
    part: u16,
    triangle: u16,
    weights: [f32; 2],
}

/// Draws over what the canvas holds. `opacity` under 1 gives a pale animal for overlays to stand out on.
pub fn draw(canvas: &mut Canvas, camera: &Camera, parts: &[Posed], opacity: f32) {
    let hits = nearest_surfaces(canvas.width * OVERSAMPLING, canvas.height * OVERSAMPLING, camera, parts);
    // Over the camera's left shoulder, so that every view is lit alike.
    let sun = camera.turn.transpose() * Vec3::new(-0.3, -0.7, 0.65).normalize();
    let sky = camera.turn.transpose() * -Vec3::y();
    let share = opacity / (OVERSAMPLING * OVERSAMPLING) as f32;
    for (pixels, hits) in canvas.pixels.chunks_mut(canvas.width).zip(hits.chunks(canvas.width * OVERSAMPLING.pow(2))) {
        for (x, pixel) in pixels.iter_mut().enumerate() {
            let behind = channels(*pixel);
            let mut colour = behind;
            for row in hits.chunks(canvas.width * OVERSAMPLING) {
                for hit in row[x * OVERSAMPLING..][..OVERSAMPLING].iter().filter(|hit| hit.nearness.is_finite()) {
                    colour += (shade(hit, &parts[usize::from(hit.part)], sun, sky) - behind) * share;
                }
            }
            *pixel = rounded(colour);
        }
    }
}

fn nearest_surfaces(width: usize, height: usize, camera: &Camera, parts: &[Posed]) -> Vec<Hit> {
    let mut hits = vec![Hit { nearness: f32::NEG_INFINITY, part: 0, triangle: 0, weights: [0.0; 2] }; width * height];
    for (part, posed) in (0..).zip(parts) {
        let project = |sample: &Sample| {
            (camera.pixel(sample.position) * OVERSAMPLING as f32).push((camera.turn * sample.position).z)
        };
        let projected: Vec<Vec3> = posed.samples.iter().map(project).collect();
        for (triangle, &indices) in (0..).zip(&posed.section.triangles) {
            let [a, b, c] = corners(&projected, indices);
            // A front face's cross product points away from the camera.
            if (b - a).xy().perp(&(c - a).xy()) >= 0.0 {
                continue;
            }
            raster::fill([a.xy(), b.xy(), c.xy()], width, height, |sample, [wa, wb, wc]| {
                let nearness = wa * a.z + wb * b.z + wc * c.z;
                if nearness > hits[sample].nearness {
                    hits[sample] = Hit { nearness, part, triangle, weights: [wb, wc] };
                }
            });
        }
    }
    hits
}

fn shade(hit: &Hit, posed: &Posed, sun: Vec3, sky: Vec3) -> Vec3 {
    let triangle = posed.section.triangles[usize::from(hit.triangle)];
    let [wb, wc] = hit.weights;
    let wa = 1.0 - wb - wc;
    let [a, b, c] = corners(&posed.samples, triangle);
    let normal = unit_or(a.normal * wa + b.normal * wb + c.normal * wc, sky);
    let [a, b, c] = corners(&posed.section.uvs, triangle);
    let light = 0.66 + 0.12 * normal.dot(&sky) + 0.42 * normal.dot(&sun).max(0.0);
    (texel(posed.texture, a * wa + b * wb + c * wc) * light).inf(&Vec3::repeat(255.0))
}

/// Bilinear and repeating. The texture is a square power of two.
fn texel(texture: &RgbImage, uv: Vec2) -> Vec3 {
    let side = texture.width();
    let at = uv * side as f32 - Vec2::repeat(0.5);
    let corner = at.map(libm::floorf);
    let fetch = |dx: u32, dy: u32| {
        let wrapped = |value: f32, step: u32| (value as i32 as u32).wrapping_add(step) & (side - 1);
        channels(texture.get_pixel(wrapped(corner.x, dx), wrapped(corner.y, dy)).0)
    };
    let row = |dy| fetch(0, dy).lerp(&fetch(1, dy), at.x - corner.x);
    row(0).lerp(&row(1), at.y - corner.y)
}
