//! Where to cross the piste: two banks that face each other over its road. Lengths are centimetres.

use super::declaration::{Map, Rect, Zone};
use super::{MM_PER_CM, Spot};
use crate::diagnostics::{Error, Result, listed};

type Point = nalgebra::Vector2<f64>;
type Segment = [Point; 2];

/// How far a bank stands from the road's edge. The second is for a road that leaves little room.
const VERGES_CM: [f64; 2] = [200.0, 30.0];
/// About this many places are tried along the road.
const PLACES: f64 = 4000.0;

/// The banks, the forest side first, and warnings about them.
pub fn find(map: &Map, zones: [&Zone; 3], forest: Spot, meadow: Spot) -> Result<([Spot; 2], Vec<String>)> {
    let [forest_zone, meadow_zone, piste] = zones;
    let road = piste.road.as_ref().ok_or_else(|| no_road(map, piste))?;
    let segments: Vec<Segment> = road.points.windows(2).map(|pair| [in_cm(pair[0]), in_cm(pair[1])]).collect();
    let half_width = road.width as f64 / MM_PER_CM as f64 / 2.0;
    let [forest, meadow] = [forest, meadow].map(|spot| Point::new(spot.x as f64, spot.y as f64));

    let floor = forest_zone.priority.min(meadow_zone.priority);
    let in_the_way = |zone: &&Zone| zone.priority > floor && zones.iter().all(|own| own.id != zone.id);
    let obstacles: Vec<&Zone> = map.zones.iter().filter(in_the_way).collect();
    let obstacle = |banks: &Segment| obstacles.iter().find(|zone| banks.iter().any(|bank| holds(&zone.bounds, bank)));
    let meets_road = |path: Segment| segments.iter().any(|segment| intersect(segment, &path));

    let best_with = |verge: f64| {
        let offset = half_width + verge;
        // A bank is rounded to the centimetre, so it may come that much nearer.
        let is_clear =
            |bank: &Point| holds(&map.bounds, bank) && segments.iter().all(|s| distance(bank, s) > offset - 1.0);
        let ranked = places(&segments).filter(|(at, _)| holds(&piste.bounds, at)).filter_map(|(at, across)| {
            let mut banks = [at + across * offset, at - across * offset].map(|bank| bank.map(f64::round));
            banks.sort_by(|a, b| {
                let nearer = |to: Point| (a - to).norm().total_cmp(&(b - to).norm());
                nearer(forest).then(nearer(meadow).reverse())
            });
            banks.iter().all(is_clear).then(|| {
                let drawbacks =
                    [meets_road([forest, banks[0]]), obstacle(&banks).is_some(), meets_road([banks[1], meadow])];
                (drawbacks, (banks[0] - forest).norm() + (banks[1] - meadow).norm(), banks)
            })
        });
        ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
    };
    let (drawbacks, _, banks) = VERGES_CM.into_iter().find_map(best_with).ok_or_else(|| {
        let cause = format!("the road in zone `{}` has no place with room for a bank on each side", piste.id);
        Error::new(cause, "name another road, or keep this one inside its zone and away from the map's edge")
    })?;

    let mut warnings = Vec::new();
    if drawbacks[0] || drawbacks[2] {
        warnings.push(format!(
            "the way from `{}` over the banks to `{}` meets the road more than once; they may lie on the same side of it",
            forest_zone.id, meadow_zone.id
        ));
    }
    warnings
        .extend(obstacle(&banks).map(|zone| format!("a bank lies in zone `{}`, for want of a clear place", zone.id)));
    Ok((banks.map(|bank| Spot { x: bank.x as i64, y: bank.y as i64 }), warnings))
}

fn no_road(map: &Map, piste: &Zone) -> Error {
    let roads: Vec<&str> = map.zones.iter().filter(|zone| zone.road.is_some()).map(|zone| zone.id.as_str()).collect();
    let remedy = match roads.as_slice() {
        [] => "add a zone whose generator's operation is \"road\", and give it as --piste".into(),
        roads => format!("give --piste a zone with a road: {}", listed(roads)),
    };
    Error::new(format!("zone `{}` has no road", piste.id), remedy)
}

/// Points spread along the road, each with the direction across it.
fn places(segments: &[Segment]) -> impl Iterator<Item = (Point, Point)> {
    // Whole centimetres, so that a road on the map's grid gives round places.
    let spacing = (segments.iter().map(|[a, b]| (b - a).norm()).sum::<f64>() / PLACES).ceil();
    segments.iter().flat_map(move |[a, b]| {
        let along = b - a;
        let across = Point::new(-along.y, along.x).normalize();
        let count = (along.norm() / spacing).ceil();
        (0..count as u32).map(move |i| (a + along.normalize() * (f64::from(i) * spacing), across))
    })
}

fn in_cm(mm: [i64; 2]) -> Point {
    Point::from(mm.map(|mm| mm as f64 / MM_PER_CM as f64))
}

fn holds(rect: &Rect, point: &Point) -> bool {
    in_cm(rect.start) <= *point && *point < in_cm(rect.end)
}

fn distance(point: &Point, [a, b]: &Segment) -> f64 {
    let share = ((point - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0);
    (a + (b - a) * share - point).norm()
}

fn intersect(first: &Segment, second: &Segment) -> bool {
    let parts = |[a, b]: &Segment, [c, d]: &Segment| ((b - a).perp(&(c - a)) > 0.0) != ((b - a).perp(&(d - a)) > 0.0);
    parts(first, second) && parts(second, first)
}
