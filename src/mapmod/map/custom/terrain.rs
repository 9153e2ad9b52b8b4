//! A map's extent and heights.

use std::fmt;
use std::path::Path;

use serde_json::Value;

use super::{BUILD_IT, CM_PER_METRE, read_file};
use crate::diagnostics::{Error, Result};
use crate::mapmod::json::{Faults, Node};

const MOST_VERTICES: i64 = 16_384;
/// The game's scripts take no larger number.
pub const FARTHEST_CM: f64 = 1e7;

pub struct Bounds {
    pub low: [f64; 2],
    pub size: [f64; 2],
}

impl Bounds {
    pub fn of(map: &Value) -> Result<Self> {
        let (terrain, mut faults) = (Node::root(map).key("terrain"), Faults::default());
        let size = faults.list(&terrain.key("size_meters"), 2..=2).and_then(|sides| {
            let [x, y] = [0, 1].map(|axis| faults.number(&sides[axis], 1.0..=FARTHEST_CM / CM_PER_METRE));
            Some([x? * CM_PER_METRE, y? * CM_PER_METRE])
        });
        // Without an origin, the game centres the map.
        let low = match terrain.key("origin_centimeters").present() {
            None => size.map(|size| size.map(|side| -side / 2.0)),
            Some(origin) => faults.list(&origin, 3..=3).and_then(|origin| {
                let [x, y] = [0, 1].map(|axis| faults.number(&origin[axis], -FARTHEST_CM..=FARTHEST_CM));
                Some([x?, y?])
            }),
        };
        low.zip(size).map(|(low, size)| Self { low, size }).ok_or_else(|| unusable(faults))
    }

    pub fn middle(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.low[axis] + self.size[axis] / 2.0)
    }

    pub fn holds(&self, centre: [f64; 2], radius: f64) -> bool {
        (0..2).all(|axis| (radius..=self.size[axis] - radius).contains(&(centre[axis] - self.low[axis])))
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y], [width, depth]) = (self.low, self.size);
        write!(f, "x {x:.0} to {:.0}, y {y:.0} to {:.0} cm", x + width, y + depth)
    }
}

fn unusable(faults: Faults) -> Error {
    Error::new("its terrain is not described yet, or not rightly", BUILD_IT).with_details(faults.0)
}

pub struct Heightmap {
    /// Along X and along Y.
    pub vertices: [usize; 2],
    bytes: Vec<u8>,
    is_big_endian: bool,
    starts_in_the_south: bool,
    cm_per_step: f64,
}

impl Heightmap {
    pub fn read(map: &Value, folder: &Path) -> Result<Self> {
        let (source, mut faults) = (Node::root(map).key("terrain").key("source"), Faults::default());
        let file = faults.text(&source.key("file"), "a path", |_| true);
        let format =
            faults.text(&source.key("format"), "\"r16le\" or \"r16be\"", |text| matches!(text, "r16le" | "r16be"));
        let vertices = faults.list(&source.key("vertices"), 2..=2).and_then(|sides| {
            let [x, y] = [0, 1].map(|axis| faults.whole(&sides[axis], 2..=MOST_VERTICES));
            Some([x? as usize, y? as usize])
        });
        let scale =
            faults.expect(&source.key("height_scale_meters"), "over 0", |value| value.as_f64().filter(|&n| n > 0.0));
        let order = source.key("row_order").present().and_then(|order| {
            faults.text(&order, "\"north_to_south\" or \"south_to_north\"", |text| {
                matches!(text, "north_to_south" | "south_to_north")
            })
        });
        let (Some(file), Some(vertices), Some(scale), true) = (file, vertices, scale, faults.0.is_empty()) else {
            return Err(unusable(faults));
        };
        let bytes = read_file(folder, file)?;
        if bytes.len() != vertices[0] * vertices[1] * 2 {
            let cause =
                format!("its {} bytes are not the {} by {} heights of the map", bytes.len(), vertices[0], vertices[1]);
            return Err(Error::new(cause, BUILD_IT).in_file(folder.join(file).display()));
        }
        Ok(Self {
            vertices,
            bytes,
            is_big_endian: format == Some("r16be"),
            starts_in_the_south: order == Some("south_to_north"),
            cm_per_step: scale * CM_PER_METRE,
        })
    }

    /// Above some level that is the same all over. Row 0 is at the least Y.
    pub fn height_cm(&self, column: usize, row: usize) -> f64 {
        let row = if self.starts_in_the_south { self.vertices[1] - 1 - row } else { row };
        let at = 2 * (row * self.vertices[0] + column);
        let sample = [self.bytes[at], self.bytes[at + 1]];
        f64::from(if self.is_big_endian { u16::from_be_bytes(sample) } else { u16::from_le_bytes(sample) })
            * self.cm_per_step
    }
}
