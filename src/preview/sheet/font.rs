//! A small stroke font: enough for clip names and figures, at any size.

use super::canvas::{Canvas, Colour};
use crate::math::Vec2;

/// Strokes, separated by spaces. Each is a run of points, an x digit and a y digit each.
/// Tall letters span y = 0 to 7, short ones 2 to 7, and tails reach 9.
fn glyph(letter: char) -> &'static str {
    match letter {
        ' ' => "",
        'a' => "12324347 44140506173746",
        'b' => "0007 0312324346371706",
        'c' => "4332120306173746",
        'd' => "4047 4332120306173746",
        'e' => "054443321203061747",
        'f' => "30201117 0232",
        'g' => "42483919 4332120306173746",
        'h' => "0007 0312324347",
        'i' => "0207 00",
        'j' => "121809 10",
        'k' => "0007 3205 1447",
        'l' => "000617",
        'm' => "0207 0312223337 3342526367",
        'n' => "0207 0312324347",
        'o' => "120306173746433212",
        'p' => "0209 0312324346371706",
        'q' => "4249 4332120306173746",
        'r' => "0207 042232",
        's' => "4212031435463707",
        't' => "10162737 0232",
        'u' => "0206173746 4247",
        'v' => "022742",
        'w' => "0217335762",
        'x' => "0247 4207",
        'y' => "0227 421909",
        'z' => "02420747",
        'B' => "00304142334446370700 0333",
        'M' => "0700356067",
        'A'..='Z' => glyph(letter.to_ascii_lowercase()),
        '0' => "100106173746413010",
        '1' => "012027 0747",
        '2' => "01103041420747",
        '3' => "01103041423323 334446371706",
        '4' => "37300545",
        '5' => "400003334446371706",
        '6' => "30200206173746443303",
        '7' => "004017",
        '8' => "130201103041423313 1304061737464433",
        '9' => "17274541301001031444",
        '.' => "07",
        ',' => "1708",
        '-' => "0434",
        '_' => "0848",
        '=' => "0333 0535",
        '(' => "10020618",
        ')' => "00121608",
        _ => "01103041422425 27",
    }
}

/// Writes `text` from `at`, the top left of a tall letter `height` pixels high. Returns the x at which it ends.
pub fn write(canvas: &mut Canvas, text: &str, at: Vec2, height: f32, thickness: f32, colour: Colour) -> f32 {
    const GAP: f32 = 1.9;
    const SPACE: f32 = 2.0;
    let (unit, mut pen) = (Vec2::new(0.88, 1.0) * height / 7.0, at);
    for letter in text.chars() {
        let mut width = if letter == ' ' { SPACE } else { 0.0 };
        for stroke in glyph(letter).split(' ') {
            let point = |digits: &[u8; 2]| Vec2::from(digits.map(|digit| f32::from(digit - b'0')));
            let points = stroke.as_bytes().as_chunks().0.iter().map(point);
            width = points.clone().fold(width, |width, point| width.max(point.x));
            canvas.stroke(&Vec::from_iter(points.map(|point| pen + point.component_mul(&unit))), thickness, colour);
        }
        pen.x += (width + GAP) * unit.x;
    }
    pen.x
}
