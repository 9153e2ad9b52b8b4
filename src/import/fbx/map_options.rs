//! The options before an image's name in an MTL file, as in `map_Kd -s 2 2 1 -clamp on red fur.png`.

use crate::math::{Affine, Mat3, Vec3};

/// Each option, and the most values that it takes. Only the first of them is sure to be there.
const OPTIONS: [(&str, usize); 14] = [
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
    ("-mm", 2),
    ("-clamp", 1),
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-colorspace", 1),
    ("-imfchan", 1),
    ("-texres", 1),
    ("-type", 1),
];

pub struct MapOptions<'a> {
    pub file: &'a str,
    pub uv_transform: Option<Affine>,
    pub clamps: bool,
}

/// ufbx applies none of them, and takes the start of a name with spaces for the last option's value.
pub fn parse(arguments: &str) -> MapOptions<'_> {
    let (mut rest, mut shift, mut scale, mut clamps) = (arguments.trim(), Vec3::zeros(), Vec3::repeat(1.0), false);
    while let Some((option, after)) = next_word(rest)
        && let Some((_, most)) = OPTIONS.iter().find(|(known, _)| *known == option)
    {
        rest = after;
        for index in 0..*most {
            let Some((word, after)) = next_word(rest) else { break };
            match (option, word.parse::<f32>().ok().filter(|number| number.is_finite())) {
                (_, None) if index > 0 => break,
                ("-o", Some(number)) => shift[index] = number,
                ("-s", Some(number)) => scale[index] = number,
                ("-clamp", _) => clamps = word == "on",
                _ => {}
            }
            rest = after;
        }
    }
    let uv_transform = Some(Affine { linear: Mat3::from_diagonal(&scale), shift }).filter(|t| *t != Affine::IDENTITY);
    MapOptions { file: rest.trim_matches('"'), uv_transform, clamps }
}

/// None for the last word, which is always part of the name.
fn next_word(text: &str) -> Option<(&str, &str)> {
    text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_end_where_the_name_begins() {
        let map = parse("-o 0.25 -0.5 -s 2 4 1 -mm 0 1 -clamp on 2 red  fur.png");
        assert_eq!((map.file, map.clamps), ("2 red  fur.png", true));
        assert_eq!(map.uv_transform.unwrap().point(Vec3::new(1.0, 1.0, 0.0)), Vec3::new(2.25, 3.5, 0.0));
        let map = parse("-bm 1 \"-my fur.png\"");
        assert_eq!((map.file, map.clamps, map.uv_transform), ("-my fur.png", false, None));
    }
}
