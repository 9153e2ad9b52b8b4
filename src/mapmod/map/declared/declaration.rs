//! A map declaration (content contract version 1) and its rules. Lengths are millimetres, and pairs are x then z.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::diagnostics::{Error, Result};
use crate::mapmod::json::{Faults, Node};

/// Whole numbers that any JSON reader holds exactly.
const EXACT: RangeInclusive<i64> = 1 - (1 << 53)..=(1 << 53) - 1;
const LIST_LENGTH: RangeInclusive<usize> = 1..=4096;

pub struct Map {
    pub bounds: Rect,
    pub zones: Vec<Zone>,
}

pub struct Zone {
    pub id: String,
    pub bounds: Rect,
    pub priority: i64,
    pub road: Option<Road>,
}

pub struct Road {
    pub points: Vec<[i64; 2]>,
    pub width: i64,
}

/// Half-open: it holds `start` but not `end`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub start: [i64; 2],
    pub end: [i64; 2],
}

impl Rect {
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let start = [0, 1].map(|axis| self.start[axis].max(other.start[axis]));
        let end = [0, 1].map(|axis| self.end[axis].min(other.end[axis]));
        (start[0] < end[0] && start[1] < end[1]).then_some(Self { start, end })
    }
}

impl std::fmt::Display for Rect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "x {} to {}, z {} to {} mm", self.start[0], self.end[0], self.start[1], self.end[1])
    }
}

impl Map {
    /// The map, or all its faults. The outer error is for a file that is no declaration at all.
    pub fn read(document: &Value) -> Result<Result<Self, Vec<String>>> {
        let format = document["format"]["name"].as_str().or(document["format"].as_str());
        if let (Some(format), None) = (format, document.get("kind")) {
            let remedy = "give a map's custom-map.json, or a declaration with \"kind\": \"map\", `anchors` and `zones`";
            return Err(Error::new(format!("this is a `{format}` file, not a map"), remedy));
        }
        let mut faults = Faults::default();
        let map = map(&Node::root(document), &mut faults);
        Ok(map.filter(|_| faults.0.is_empty()).ok_or(faults.0))
    }
}

fn map(root: &Node, faults: &mut Faults) -> Option<Map> {
    faults.object(root)?;
    faults.exactly(&root.key("kind"), "map");
    for key in ["id", "climate", "library"] {
        faults.text(&root.key(key), "an id matching ^[a-z][a-z0-9_]{0,31}:[a-z][a-z0-9_]{0,95}$", |id| {
            id.split_once(':').is_some_and(|(namespace, name)| is_name(namespace, 32) && is_name(name, 96))
        });
    }
    let cell = faults.whole(&root.key("cell_mm"), 1..=i32::MAX.into());
    let bounds = rect(&root.key("bounds"), cell, faults);

    let anchors = unique_ids(&root.key("anchors"), faults);
    let spawn = root.key("spawn_anchor");
    if faults.text(&spawn, "a name matching ^[a-z][a-z0-9_]{0,95}$", |name| is_name(name, 96)).is_some() {
        check_anchor(&spawn, &anchors, faults);
    }

    let list = root.key("zones");
    unique_ids(&list, faults);
    let nodes = list.items();
    if !LIST_LENGTH.contains(&nodes.len()) {
        return None;
    }
    let zones: Vec<_> = nodes.iter().map(|node| zone(node, cell, &anchors, faults)).collect();
    check_overlaps(&nodes, &zones, faults);
    // A zone that could not be read may be what fills a gap, so cover is judged only when all were.
    let map = Map { bounds: bounds?, zones: zones.into_iter().collect::<Option<_>>()? };
    if let Some(gap) = first_gap(&map) {
        faults.add(&list, format_args!("must cover the whole map, but none covers {gap}"));
    }
    Some(map)
}

fn is_name(name: &str, longest: usize) -> bool {
    name.len() <= longest
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'_')
}

fn unique_ids<'a>(list: &Node<'a>, faults: &mut Faults) -> BTreeSet<&'a str> {
    faults.list(list, LIST_LENGTH);
    let mut places = BTreeMap::new();
    for item in list.items() {
        let node = item.key("id");
        let Some(id) = faults.object(&item).and_then(|()| faults.text(&node, "a name", |id| !id.is_empty())) else {
            continue;
        };
        if let Some(earlier) = places.insert(id, item.path) {
            faults.add(&node, format_args!("must be unique, but `{id}` is also the id of {earlier}"));
        }
    }
    places.into_keys().collect()
}

fn check_anchor(node: &Node, anchors: &BTreeSet<&str>, faults: &mut Faults) {
    faults.text(node, "the id of one of $.anchors", |id| anchors.contains(id));
}

fn rect(node: &Node, cell: Option<i64>, faults: &mut Faults) -> Option<Rect> {
    faults.object(node)?;
    let [x, z] = ["x", "z"].map(|axis| {
        let edges = ["start", "end"].map(|side| node.key(&format!("{side}_{axis}_mm")));
        let [start, end] = edges.each_ref().map(|edge| {
            let at = faults.whole(edge, EXACT)?;
            if let Some(cell) = cell.filter(|cell| at % cell != 0) {
                faults.add(edge, format_args!("must be a multiple of cell_mm ({cell}), but is {at}"));
            }
            Some(at)
        });
        let (start, end) = (start?, end?);
        let wanted = format_args!("more than start_{axis}_mm ({start})");
        faults.expect(&edges[1], wanted, |_| (start < end).then_some((start, end)))
    });
    let (x, z) = (x?, z?);
    Some(Rect { start: [x.0, z.0], end: [x.1, z.1] })
}

fn zone(node: &Node, cell: Option<i64>, anchors: &BTreeSet<&str>, faults: &mut Faults) -> Option<Zone> {
    node.value.and_then(Value::as_object)?;
    let bounds = rect(&node.key("bounds"), cell, faults);
    let priority = faults.whole(&node.key("priority"), EXACT);
    for slot in faults.optional_list(node.key("population")) {
        faults.object(&slot);
        for anchor in faults.optional_list(slot.key("anchors")) {
            check_anchor(&anchor, anchors, faults);
        }
    }
    // A generator may be laid over another, its `base`, so the road can lie at any depth.
    let layers =
        std::iter::successors(node.key("generator").present(), |top| top.key("parameters").key("base").present());
    let roads = layers.filter(|layer| layer.key("operation").as_str() == Some("road"));
    let roads: Vec<_> = roads.filter_map(|layer| road(&layer.key("parameters"), faults)).collect();
    let id = node.key("id").as_str().unwrap_or_default().into();
    Some(Zone { id, bounds: bounds?, priority: priority?, road: roads.into_iter().next() })
}

fn road(parameters: &Node, faults: &mut Faults) -> Option<Road> {
    let width = faults.whole(&parameters.key("width_mm"), 1..=*EXACT.end());
    let list = parameters.key("points_mm");
    let nodes = faults.list(&list, 2..=usize::MAX)?;
    let point = |node: &Node| {
        let pair = faults.list(node, 2..=2)?;
        let [x, z] = [0, 1].map(|axis| faults.whole(&pair[axis], EXACT));
        Some([x?, z?])
    };
    let points: Vec<_> = nodes.iter().map(point).collect();
    let mut points: Vec<_> = points.into_iter().collect::<Option<_>>()?;
    points.dedup();
    if points.len() < 2 {
        faults.add(&list, "must hold two different points, but all are the same");
    }
    Some(Road { points, width: width? })
}

fn check_overlaps(nodes: &[Node], zones: &[Option<Zone>], faults: &mut Faults) {
    for (i, zone) in zones.iter().enumerate() {
        let Some(zone) = zone else { continue };
        let mut peers = zones[..i].iter().flatten().filter(|other| other.priority == zone.priority);
        if let Some((other, shared)) = peers.find_map(|other| Some((other, other.bounds.overlap(&zone.bounds)?))) {
            let fault = format!("overlaps zone `{}`, of the same priority ({}), at {shared}", other.id, zone.priority);
            faults.add(&nodes[i].key("bounds"), fault);
        }
    }
}

/// A part of the map that no zone covers. Between two neighbouring x edges, cover is a matter of z alone.
fn first_gap(map: &Map) -> Option<Rect> {
    let mut rects: Vec<Rect> = map.zones.iter().filter_map(|zone| zone.bounds.overlap(&map.bounds)).collect();
    rects.sort_by_key(|rect| rect.start[1]);
    let edges: BTreeSet<i64> = rects.iter().chain([&map.bounds]).flat_map(|r| [r.start[0], r.end[0]]).collect();
    edges.iter().zip(edges.iter().skip(1)).find_map(|(&left, &right)| {
        let (mut covered, mut next) = (map.bounds.start[1], map.bounds.end[1]);
        for rect in rects.iter().filter(|rect| rect.start[0] <= left && right <= rect.end[0]) {
            if rect.start[1] > covered {
                next = rect.start[1];
                break;
            }
            covered = covered.max(rect.end[1]);
        }
        (covered < next).then_some(Rect { start: [left, covered], end: [right, next] })
    })
}
