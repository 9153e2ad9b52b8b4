//! UDIM: one material over several UV tiles, with an image for each, numbered from 1001 and ten to a row.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Request;
use super::builder::Builder;
use crate::diagnostics::WarningKind;
use crate::math::{Vec2, corners};
use crate::model::{Image, ImageId, MaterialId, Wrap};
use crate::source::name;

const FIRST: u32 = 1001;
const COLUMNS: u32 = 10;
const ROWS: u32 = 10;
/// What editors write in a file's name for its tile's number, in lower case.
const PLACEHOLDERS: [&str; 3] = ["<udim>", "%(udim)d", "$udim"];

/// A column, and a row counted upward.
type Tile = [u32; 2];

/// The name of each tile's image, if `reference` stands for them all.
pub fn spelled_out(reference: &str) -> impl Iterator<Item = String> {
    let lower = reference.to_ascii_lowercase();
    let place = PLACEHOLDERS.iter().find_map(|word| lower.find(word).map(|at| at..at + word.len()));
    let numbers = FIRST..FIRST + COLUMNS * ROWS;
    place.into_iter().flat_map(move |place| numbers.clone().map(move |number| renumbered(reference, &place, number)))
}

fn renumbered(file: &str, place: &Range<usize>, number: u32) -> String {
    format!("{}{number}{}", &file[..place.start], &file[place.end..])
}

/// Where a file's name has a tile's number.
fn number_in(file: &str) -> Option<Range<usize>> {
    let is_digit = |at: usize| file.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    (name::folder(file).len()..file.len()).rev().map(|at| at..at + 4).find(|place| {
        let number = file.get(place.clone()).and_then(|digits| digits.parse::<u32>().ok());
        number.is_some_and(|number| (FIRST..FIRST + COLUMNS * ROWS).contains(&number))
            && !is_digit(place.start.wrapping_sub(1))
            && !is_digit(place.end)
    })
}

/// Gives each material that spans tiles one image of them all, and moves its UVs onto that.
pub fn join_tiles(builder: &mut Builder, request: &Request) {
    for id in (0..builder.model.materials.len()).map(MaterialId) {
        let material = builder.model.materials[id].clone();
        let Some(mut texture) = material.texture.filter(|t| numbered_file(builder, t.image).is_some()) else {
            continue;
        };
        let parts = || builder.model.parts.iter().filter(|part| part.material == id && !part.uvs.is_empty());
        let middles =
            parts().flat_map(|part| part.triangles.iter().map(|&t| corners(&part.uvs, t).iter().sum::<Vec2>() / 3.0));
        let tile = |uv: Vec2| {
            [uv.x.clamp(0.0, (COLUMNS - 1) as f32) as u32, (1.0 - uv.y).clamp(0.0, (ROWS - 1) as f32) as u32]
        };
        let used: BTreeSet<Tile> = middles.map(tile).collect();
        // A texture that the pipeline gives is meant for the UVs as they are.
        if parts().any(|part| (request.repainted)(&part.names)) {
            continue;
        }
        let low = [0, 1].map(|axis| used.iter().map(|tile| tile[axis]).min().unwrap_or(0));
        let size = [0, 1].map(|axis| used.iter().map(|tile| tile[axis]).max().unwrap_or(0) + 1 - low[axis]);
        let Some(joined) = joined(builder, texture.image, &used, low, size) else { continue };
        (texture.image, texture.wrap) = (joined, [Wrap::Clamp; 2]);
        builder.model.materials[id.0].texture = Some(texture);
        if let Some(mut opacity) = material.opacity {
            let tiles = self::joined(builder, opacity.image, &used, low, size);
            opacity.image = tiles.unwrap_or_else(|| repeated(builder, opacity.image, size));
            builder.model.materials[id.0].opacity = Some(opacity);
        }
        let top_left = Vec2::new(low[0] as f32, 1.0 - (low[1] + size[1]) as f32);
        for uv in builder.model.parts.iter_mut().filter(|part| part.material == id).flat_map(|part| &mut part.uvs) {
            *uv = (*uv - top_left).component_div(&Vec2::new(size[0] as f32, size[1] as f32));
        }
    }
}

/// How the model would refer to an image, and where that has its tile's number.
fn numbered_file(builder: &Builder, image: ImageId) -> Option<(String, Range<usize>)> {
    let (Image::Member(path) | Image::Embedded { name: path, .. }) = &builder.model.images[image] else { return None };
    let file = path.strip_prefix(name::folder(&builder.model.file)).unwrap_or(path);
    Some((file.into(), number_in(file)?))
}

/// None unless some tile has another image than `named`: `fur_1024.png` is only a texture that repeats.
fn joined(builder: &mut Builder, named: ImageId, used: &BTreeSet<Tile>, low: Tile, size: Tile) -> Option<ImageId> {
    let (file, place) = numbered_file(builder, named)?;
    let (mut tiles, mut lacking) = (Vec::new(), Vec::new());
    for tile in (0..size[1]).rev().flat_map(|row| (0..size[0]).map(move |column| [low[0] + column, low[1] + row])) {
        let wanted = renumbered(&file, &place, FIRST + tile[0] + COLUMNS * tile[1]);
        let is_needed = used.contains(&tile) && wanted != file;
        let found = is_needed.then(|| builder.resolve(&wanted)).flatten();
        lacking.extend((is_needed && found.is_none()).then(|| name::file_name(&wanted).to_owned()));
        tiles.push(found.map_or(named, |member| builder.add_image(Image::Member(member))));
    }
    let is_joined = tiles.iter().any(|&tile| tile != named);
    if !lacking.is_empty() && (is_joined || file[place] == FIRST.to_string()) {
        let (lacking, named) = (crate::diagnostics::listed(&lacking), name::file_name(&file));
        builder.log.warn(
            WarningKind::MissingImage,
            "materials",
            format!("the input lacks the texture tile(s) {lacking}, so {named} is repeated"),
        );
    }
    is_joined.then(|| builder.add_image(Image::Tiles { columns: size[0], tiles }))
}

fn repeated(builder: &mut Builder, image: ImageId, [columns, rows]: Tile) -> ImageId {
    builder.add_image(Image::Tiles { columns, tiles: vec![image; (columns * rows) as usize] })
}
