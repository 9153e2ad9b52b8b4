//! Which of an FBX scene's nodes its author saw.

use crate::model::Presence;

/// One for each node. ufbx lists parents before their children.
pub fn of_nodes(scene: &ufbx::Scene) -> Vec<Presence> {
    let index = |node: &ufbx::Node| node.element.typed_id as usize;
    let mut hidden: Vec<bool> = scene.nodes.iter().map(|node| !is_visible(node, scene)).collect();
    for layer in scene.display_layers.iter().filter(|layer| !layer.visible) {
        layer.nodes.iter().for_each(|node| hidden[index(node)] = true);
    }
    // A skeleton is hidden to get its bones out of the way, and not the meshes that hang from it.
    let mut is_skeleton = vec![false; hidden.len()];
    for at in (0..hidden.len()).rev() {
        is_skeleton[at] |= scene.nodes[at].bone.is_some();
        if let Some(parent) = &scene.nodes[at].parent {
            is_skeleton[index(parent)] |= is_skeleton[at];
        }
    }
    let mut all: Vec<Presence> = Vec::new();
    for (at, node) in scene.nodes.iter().enumerate() {
        let parent = node.parent.as_deref();
        let levels = parent.filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
        all.push(if hidden[at] && (node.mesh.is_some() || !is_skeleton[at]) {
            Presence::Hidden
        } else if levels.is_some_and(|group| group.children.first().is_some_and(|finest| index(finest) != at)) {
            Presence::LowerDetail
        } else {
            parent.and_then(|parent| all.get(index(parent)).copied()).unwrap_or(Presence::Shown)
        });
    }
    all
}

/// At the start of the first take, if that switches it.
fn is_visible(node: &ufbx::Node, scene: &ufbx::Scene) -> bool {
    const PROPERTY: &str = "Visibility";
    let is_shown = ufbx::find_prop(&node.element.props, "Show").is_none_or(|show| show.value_int != 0);
    let take = scene.anim_stacks.first().filter(|_| ufbx::find_prop(&node.element.props, PROPERTY).is_some());
    let at_start = |take: &ufbx::Ref<ufbx::AnimStack>| {
        ufbx::evaluate_prop(&take.anim, &node.element, PROPERTY, take.time_begin).value_vec4.x > 0.0
    };
    is_shown && take.map_or(node.visible, at_start)
}
