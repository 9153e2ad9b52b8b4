//! The contact sheet: a row a clip, a row of rigs and a row of snow levels, all at one scale.

mod canvas;
mod font;
mod playback;
mod render;
mod rigs;
mod rows;

use image::RgbImage;
use rayon::prelude::*;

use crate::diagnostics::{Error, Result};
use crate::math::{Bounds, Vec2, Vec3};
use crate::payload::{File, Payload};
use canvas::{Canvas, Colour, mix};
use render::{Camera, Posed};
use rows::{COLUMNS, Row, Shot};

const PAPER: Colour = [247, 249, 252];
const SKY: Colour = [205, 218, 233];
const GROUND: Colour = [236, 241, 247];
const INK: Colour = [28, 38, 54];
const FAINT_INK: Colour = [84, 99, 120];

// In pixels.
const MARGIN: usize = 10;
const GUTTER: usize = 2;
const HEADING: usize = 46;
const ROW_HEADING: usize = 28;
/// Around the animal in its cell.
const PADDING: f32 = 7.0;
/// Under the animal, for the caption.
const FOOTER: f32 = 17.0;

pub struct SheetOptions {
    /// In pixels.
    pub width: usize,
    /// The clips to show, in order. None means all.
    pub clips: Vec<String>,
}

impl Default for SheetOptions {
    fn default() -> Self {
        Self { width: 1800, clips: Vec::new() }
    }
}

/// A contact sheet, as a PNG.
pub fn sheet_with(payload: &Payload, options: &SheetOptions) -> Result<Vec<u8>> {
    Ok(png(draw(payload, options)?))
}

/// One picture of the standing animal, as a PNG.
pub fn portrait(payload: &Payload) -> Result<Vec<u8>> {
    /// In pixels, and the share of them that the animal may fill.
    const SIZE: Vec2 = Vec2::new(480.0, 320.0);
    const FILLED: f32 = 0.88;
    super::require_playable(payload)?;
    let studio = Studio { payload, textures: payload.textures.par_iter().map(File::pixels).collect::<Result<_>>()? };
    let row = rows::portrait(payload);
    let extent = studio.extents(&row)[0];
    let pixels_per_cm = FILLED / extent.size().xy().component_div(&SIZE).max().max(1e-9);
    let origin = SIZE / 2.0 - extent.centre().xy() * pixels_per_cm;
    let camera = Camera { turn: row.shots[0].view.matrix(), pixels_per_cm, origin };
    let mut canvas = Canvas::new(SIZE.x as usize, SIZE.y as usize, SKY);
    render::draw(&mut canvas, &camera, &studio.posed(&row.shots[0], None), 1.0);
    Ok(png(canvas))
}

fn png(canvas: Canvas) -> Vec<u8> {
    let (width, height) = (canvas.width as u32, canvas.height as u32);
    let colour = oxipng::ColorType::RGB { transparent_color: None };
    oxipng::RawImage::new(width, height, colour, oxipng::BitDepth::Eight, canvas.pixels.into_flattened())
        .and_then(|image| image.create_optimized_png(&oxipng::Options::from_preset(0)))
        .expect("the pixels fill the canvas")
}

fn draw(payload: &Payload, options: &SheetOptions) -> Result<Canvas> {
    super::require_playable(payload)?;
    let clips = chosen_clips(payload, &options.clips)?.into_iter().map(|clip| rows::clip(payload, clip));
    let rows: Vec<Row> = clips.chain([rows::rigs(payload)]).chain(rows::snow(payload)).collect();
    let textures = payload.textures.par_iter().map(File::pixels).collect::<Result<_>>()?;
    let studio = Studio { payload, textures };

    let cell_width = (options.width - 2 * MARGIN + GUTTER) / COLUMNS - GUTTER;
    let extents: Vec<_> = rows.par_iter().map(|row| studio.extents(row)).collect();
    let largest = extents.iter().flatten().map(|extent| extent.size().xy().max()).fold(1e-6, f32::max);
    let pixels_per_cm = (cell_width as f32 - 2.0 * PADDING) / largest;
    let strips = rows.par_iter().zip(&extents).map(|(row, extents)| {
        let tallest = extents.iter().map(|extent| extent.size().y).fold(0.0, f32::max);
        let height = (tallest * pixels_per_cm + 2.0 * PADDING + FOOTER) as usize;
        let cell = |(shot, extent)| studio.cell(shot, extent, pixels_per_cm, Canvas::new(cell_width, height, SKY));
        let mut strip = row_heading(row, Canvas::new(options.width, ROW_HEADING + height, PAPER));
        for (column, cell) in
            row.shots.par_iter().zip(extents).map(cell).collect::<Result<Vec<_>>>()?.iter().enumerate()
        {
            strip.paste(cell, MARGIN + column * (cell_width + GUTTER), ROW_HEADING);
        }
        Ok(strip)
    });
    let strips = strips.collect::<Result<Vec<_>>>()?;

    let mut sheet = heading(payload, Canvas::new(options.width, HEADING, PAPER));
    for strip in strips.into_iter().chain([Canvas::new(options.width, MARGIN, PAPER)]) {
        sheet.height += strip.height;
        sheet.pixels.extend(strip.pixels);
    }
    Ok(sheet)
}

fn chosen_clips(payload: &Payload, wanted: &[String]) -> Result<Vec<usize>> {
    let names = payload.skan.clips().iter().map(|clip| clip.name.as_str());
    if wanted.is_empty() {
        return Ok((0..names.len()).collect());
    }
    let find = |name: &String| {
        names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("clip", name, names.clone()))
    };
    wanted.iter().map(find).collect()
}

fn heading(payload: &Payload, mut canvas: Canvas) -> Canvas {
    let skan = &payload.skan;
    let visible = skan.sections.iter().enumerate().filter(|&(i, _)| !payload.is_hidden(i));
    let standing = visible.flat_map(|(_, section)| &section.clips[rows::standing(payload)].frames[0]);
    let size = Bounds::of(standing.map(|sample| sample.position)).size();
    let (vertices, mebibytes) = (skan.vertex_count(), skan.byte_count() as f32 / (1 << 20) as f32);
    let back = payload.record.as_ref().and_then(|record| record.height_cm).filter(|_| payload.ground.is_some());
    let back = back.map(|cm| format!(", {}", super::height_in_words(cm, true))).unwrap_or_default();
    let detail = format!("{:.0} cm long, {:.0} cm tall{back}, {vertices} vertices, {mebibytes:.1} MiB", size.x, size.z);
    let end = font::write(&mut canvas, &payload.name, Vec2::new(MARGIN as f32 + 2.0, 13.5), 21.0, 2.8, INK);
    font::write(&mut canvas, &detail, Vec2::new(end + 14.0, 24.0), 10.5, 1.3, FAINT_INK);
    canvas
}

fn row_heading(row: &Row, mut canvas: Canvas) -> Canvas {
    let mut end = font::write(&mut canvas, &row.title, Vec2::new(MARGIN as f32 + 2.0, 7.5), 14.0, 1.9, INK);
    for (text, colour) in [(row.detail.as_str(), FAINT_INK)].iter().chain(row.legend) {
        end = font::write(&mut canvas, text, Vec2::new(end + 14.0, 11.0), 10.5, 1.3, *colour);
    }
    canvas
}

/// Poses and photographs one animal.
struct Studio<'a> {
    payload: &'a Payload,
    textures: Vec<RgbImage>,
}

impl Studio<'_> {
    fn posed<'a>(&'a self, shot: &Shot, coat: Option<&'a RgbImage>) -> Vec<Posed<'a>> {
        let sections = self.payload.skan.sections.iter().enumerate().filter(|&(i, _)| !self.payload.is_hidden(i));
        sections
            .map(|(i, section)| Posed {
                section,
                samples: playback::pose(&section.clips[shot.clip], shot.phase),
                texture: coat.filter(|_| i == 0).unwrap_or(&self.textures[i]),
            })
            .collect()
    }

    /// What each shot must take in, in centimetres as its camera sees them. Shots from one view share their extent,
    /// so that the animal moves against a still frame.
    fn extents(&self, row: &Row) -> Vec<Bounds> {
        let own = |shot: &Shot| {
            let (turn, parts) = (shot.view.matrix(), self.posed(shot, None));
            let points = parts.iter().flat_map(|part| &part.samples).map(|sample| turn * sample.position);
            Bounds::of(points.chain([Vec3::zeros()]))
        };
        let own: Vec<_> = row.shots.iter().map(|shot| (shot.view, own(shot))).collect();
        let shared = |shot: &Shot| {
            Bounds::of(
                own.iter().filter(|(view, _)| *view == shot.view).flat_map(|(_, extent)| [extent.low, extent.high]),
            )
        };
        row.shots.iter().map(shared).collect()
    }

    fn cell(&self, shot: &Shot, extent: &Bounds, pixels_per_cm: f32, mut canvas: Canvas) -> Result<Canvas> {
        let room = Vec2::new(canvas.width as f32, canvas.height as f32 - FOOTER);
        let mut origin = room / 2.0 - extent.centre().xy() * pixels_per_cm;
        if shot.view.above == 0.0 {
            origin.y = (room.y - extent.high.y * pixels_per_cm - 2.0).round();
            for (y, row) in canvas.pixels.chunks_mut(canvas.width).enumerate().skip(origin.y as usize) {
                row.fill(if y == origin.y as usize { mix(GROUND, INK, 0.5) } else { GROUND });
            }
        }
        let camera = Camera { turn: shot.view.matrix(), pixels_per_cm, origin };
        let coat = shot.coat.map(|coat| self.payload.coats[coat].pixels()).transpose()?;
        render::draw(&mut canvas, &camera, &self.posed(shot, coat.as_ref()), if shot.shows_rigs { 0.45 } else { 1.0 });
        if shot.shows_rigs {
            rigs::draw(&mut canvas, &camera, self.payload, shot.clip, shot.phase);
        }
        font::write(&mut canvas, &shot.caption, Vec2::new(6.0, room.y + 3.5), 9.0, 1.15, FAINT_INK);
        Ok(canvas)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::payload::specimen;

    fn small() -> SheetOptions {
        SheetOptions { width: 600, clips: Vec::new() }
    }

    fn count(payload: &Payload, matches: impl Fn(Colour) -> bool) -> usize {
        draw(payload, &small()).unwrap().pixels.into_iter().filter(|&pixel| matches(pixel)).count()
    }

    fn is_skin([red, green, blue]: Colour) -> bool {
        red > 90 && green < 80 && blue == 0
    }

    #[test]
    fn visible_sections_are_drawn_and_hidden_ones_are_not() {
        let payload = specimen::payload();
        assert!(count(&payload, is_skin) > 1000);
        assert!(count(&payload, |[red, green, blue]| red == 0 && green == 0 && blue > 90) > 100, "the eye");
        assert_eq!(count(&payload, |[red, green, blue]| red == 0 && green > 90 && blue == 0), 0, "the snow shell");
    }

    #[test]
    fn only_front_faces_are_drawn() {
        // One face of a leg, which the clip rows see from its front.
        let with_face = |face| {
            let mut payload = specimen::payload();
            payload.coats.clear();
            payload.skan.sections[0].triangles = vec![face];
            payload
        };
        assert_eq!(crate::payload::check::faults(&with_face([1, 0, 3])), [""; 0]);
        assert!(count(&with_face([1, 0, 3]), is_skin) > 100);
        assert_eq!(count(&with_face([0, 1, 3]), is_skin), 0);
    }

    #[test]
    fn rigs_and_snow_are_drawn_when_there_are_some() {
        let full = specimen::payload();
        let bare = Payload { ground: None, aim: None, coats: Vec::new(), ..specimen::payload() };
        let is_light_coat = |[red, green, blue]: Colour| red > 150 && red - 50 > green && green > blue && blue > 70;
        for (_, colour) in rigs::LEGS {
            assert!(count(&full, |pixel| pixel == colour) > 30);
            assert_eq!(count(&bare, |pixel| pixel == colour), 0);
        }
        assert!(count(&full, is_light_coat) > count(&bare, is_light_coat) + 100);
    }

    #[test]
    fn the_bytes_do_not_depend_on_the_threads() {
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| sheet_with(&specimen::payload(), &small()).unwrap())
        };
        assert!(with(1) == with(5));
    }

    #[test]
    fn a_payload_that_the_game_refuses_is_refused() {
        let mut payload = specimen::payload();
        payload.skan.sections[0].triangles[0][0] = 99;
        assert!(sheet_with(&payload, &small()).unwrap_err().to_string().contains("index 99"));
    }
}
