//! COLLADA's node tree, and each node's stack of transforms.

use super::xml::{Element, Library, child, children, fault, label, text};
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::import::transform;
use crate::math::{Affine, Mat3, Vec3, unit_or};
use crate::model::NodeId;
use crate::source::limits::{ELEMENTS, Meter, NODES};

/// One node of the model. An element that `<instance_node>` reuses gives several.
pub struct Placed<'a> {
    pub id: NodeId,
    pub element: Element<'a>,
    pub steps: Vec<Step<'a>>,
}

/// One transform of a node's stack.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub sid: Option<&'a str>,
    pub kind: StepKind,
    /// The first `kind.width()` are in use.
    pub numbers: [f32; 16],
}

#[derive(Clone, Copy, PartialEq)]
pub enum StepKind {
    Matrix,
    Translate,
    /// An axis, then degrees.
    Rotate,
    Scale,
}

impl StepKind {
    pub fn width(self) -> usize {
        match self {
            Self::Matrix => 16,
            Self::Rotate => 4,
            Self::Translate | Self::Scale => 3,
        }
    }
}

pub fn product(steps: &[Step]) -> Affine {
    steps.iter().fold(Affine::IDENTITY, |outer, step| {
        let vector = Vec3::from_row_slice(&step.numbers[..3]);
        outer
            * match step.kind {
                StepKind::Matrix => transform::from_rows(&step.numbers),
                StepKind::Translate => Affine::translation(vector),
                StepKind::Scale => Affine::linear(Mat3::from_diagonal(&vector)),
                StepKind::Rotate => {
                    let axis = unit_or(vector, Vec3::zeros());
                    let (sin, cos) = libm::sincosf(step.numbers[3].to_radians() / 2.0);
                    let turn = transform::rotation((axis * sin).push(cos).into());
                    Affine::linear(turn.to_rotation_matrix().into_inner())
                }
            }
    })
}

/// Adds the scene's nodes, depth first. They are the model's first, so a `NodeId` indexes the result too.
pub fn read<'a>(library: &Library<'a>, builder: &mut Builder) -> Result<Vec<Placed<'a>>> {
    let link = child(library.root, "scene").and_then(|scene| child(scene, "instance_visual_scene"));
    let chosen = link.and_then(|link| library.find(link.attribute("url")?, &["visual_scene"]));
    let scene = chosen.or(library.all("library_visual_scenes", "visual_scene").next());
    let (mut placed, mut pending, visited) = (Vec::new(), Vec::new(), Meter::new(ELEMENTS));
    if let Some(scene) = scene {
        push_children(scene, None, library, &mut pending)?;
    }
    while let Some((element, parent)) = pending.pop() {
        visited.spend(element.children().count(), 1)?;
        let mut above = std::iter::successors(parent, |&node| builder.model.nodes[node].parent);
        if above.any(|node: NodeId| placed.get(node.0).is_some_and(|outer: &Placed| outer.element == element)) {
            return Err(fault(element, "contains itself: the nodes form a cycle"));
        }
        let steps = steps(element, library)?;
        let (pose, matrix) = transform::pose_of(product(&steps));
        let id = builder.add_node(label(element), parent, pose, matrix)?;
        placed.push(Placed { id, element, steps });
        push_children(element, Some(id), library, &mut pending)?;
        NODES.check((placed.len() + pending.len()) as u64)?;
    }
    Ok(placed)
}

/// Whether the node around an instance is switched off. COLLADA has no word for that, so exporters use an `<extra>`.
pub fn is_hidden(instance: Element) -> bool {
    let extras = instance.parent().into_iter().flat_map(|node| children(node, "extra"));
    let mut flags = extras.flat_map(|extra| children(extra, "technique")).filter_map(|said| child(said, "visibility"));
    flags.any(|flag| matches!(text(flag), "0" | "false"))
}

fn push_children<'a>(
    element: Element<'a>,
    id: Option<NodeId>,
    library: &Library<'a>,
    pending: &mut Vec<(Element<'a>, Option<NodeId>)>,
) -> Result<()> {
    for child in element.children().rev() {
        match child.tag_name().name() {
            "node" => pending.push((child, id)),
            "instance_node" => pending.push((library.follow(child, "url", &["node"])?, id)),
            _ => {}
        }
    }
    Ok(())
}

fn steps<'a>(node: Element<'a>, library: &Library) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    for element in node.children() {
        let kind = match element.tag_name().name() {
            "matrix" => StepKind::Matrix,
            "translate" => StepKind::Translate,
            "rotate" => StepKind::Rotate,
            "scale" => StepKind::Scale,
            _ => continue,
        };
        let given: Vec<f32> = library.numbers(element)?;
        if given.len() != kind.width() {
            return Err(fault(element, &format!("does not hold {} numbers", kind.width())));
        }
        let mut numbers = [0.0; 16];
        numbers[..given.len()].copy_from_slice(&given);
        steps.push(Step { sid: element.attribute("sid"), kind, numbers });
    }
    Ok(steps)
}
