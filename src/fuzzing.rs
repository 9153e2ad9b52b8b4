//! Entry points for the targets in `fuzz/`, and for the property tests. Each panics only on a fault in foxconv.

use crate::diagnostics::{Edit, Log};
use crate::import::{Request, import};
use crate::model::{Interpolation, Model, Property};
use crate::payload::stored::Stored;
use crate::payload::{check, names, specimen};
use crate::picture::Picture;
use crate::source::Source;
use crate::source::testing::folder;
use crate::workbench::rewrite::{comments, rewritten};
use crate::workbench::upload::Upload;

/// The fuzzer's own hook aborts, even on a panic that would have become an error.
static QUIET: std::sync::Once = std::sync::Once::new();

/// Imports the first of `files`, with the others beside it.
pub fn input(files: &[(&str, &[u8])]) {
    QUIET.call_once(crate::contain::silence_contained_panics);
    let folder = folder(files);
    let source = Source::open(&folder.path().join(files[0].0), None);
    if let Ok(model) = source.and_then(|source| import(&source, &Request::EVERYTHING, &mut Log::default())) {
        assert_guarantees(&model);
    }
}

/// Decodes an image. The name lets bytes without a signature be tried as TGA.
pub fn image(bytes: &[u8]) {
    QUIET.call_once(crate::contain::silence_contained_panics);
    if let Ok(picture) = Picture::decode("a.tga", bytes) {
        assert_eq!(picture.bytes.len(), picture.width as usize * picture.height as usize * picture.channels);
    }
}

/// Checks a valid payload after `edits` to its file with this suffix. An edit is a place, an action and a byte.
pub fn payload(suffix: &str, edits: &[u8]) {
    let files = specimen::payload().into_files().into_iter().map(|file| (file.name, file.bytes));
    let mut stored = Stored { name: "fox".into(), files: files.collect() };
    let bytes = stored.files.get_mut(&names::of("fox", suffix)).expect("a file of the specimen");
    for &[low, high, action, byte] in edits.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        match action % 4 {
            0 => bytes.insert(at, byte),
            1 if bytes.len() > 1 => drop(bytes.remove(at)),
            _ => bytes[at] = byte,
        }
    }
    check::stored_faults(&stored);
    if let Ok(payload) = stored.decode() {
        check::faults(&payload);
    }
}

/// Receives what the workbench's page sends for dropped files. Nothing may be left, in the inbox or beside it.
pub fn upload(bytes: &[u8]) {
    let project = folder(&[]);
    let inbox = project.path().join("inbox");
    if let Ok(upload) = Upload::receive(bytes, &inbox) {
        assert!(upload.downloads.iter().all(|download| upload.folder.join(download).exists()));
    }
    let _ = std::fs::remove_dir(inbox);
    assert_eq!(std::fs::read_dir(&project).expect("it was just made").count(), 0);
}

/// Makes the edit on the first line, which is JSON, in the TOML below it. No comment may be lost.
pub fn edit(bytes: &[u8]) {
    let Some((edit, text)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else { return };
    if let Some(new) = serde_json::from_str(edit).ok().and_then(|edit: Edit| rewritten(text, &edit)) {
        assert!(comments(text).iter().all(|comment| comments(&new).contains(comment)), "{new}");
    }
}

fn assert_guarantees(model: &Model) {
    assert!(!model.parts.is_empty());
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent.0 < index));
        assert!(node.matrix.unwrap_or(node.pose.affine()).row_major().iter().all(|number| number.is_finite()));
    }
    assert!(model.materials.iter().filter_map(|material| material.texture).all(|t| t.image.0 < model.images.len()));
    for part in &model.parts {
        let count = part.positions.len();
        let morphs = || part.morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]);
        let lengths = [part.normals.len(), part.uvs.len(), part.colours.len()];
        assert!(morphs().map(Vec::len).chain(lengths).all(|length| length == 0 || length == count));
        let vectors = morphs().chain([&part.positions, &part.normals]).flatten().flatten();
        assert!(vectors.chain(part.uvs.iter().flatten()).chain(part.colours.as_flattened()).all(|x| x.is_finite()));
        assert!(!part.triangles.is_empty() && part.triangles.as_flattened().iter().all(|&i| (i as usize) < count));
        assert!(part.material.0 < model.materials.len() && !part.names.mesh.is_empty());
        assert!(part.morphs.len() <= model.nodes[part.node].morph_weights.len());
        let Some(skin) = &part.skin else { continue };
        assert!(skin.joints.iter().all(|(node, _)| node.0 < model.nodes.len()));
        for influences in (0..count).map(|vertex| skin.weights.of(vertex)) {
            assert!(influences.iter().all(|&(joint, weight)| (joint as usize) < skin.joints.len() && weight > 0.0));
            assert!((influences.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-2);
        }
    }
    for channel in model.takes.iter().flat_map(|take| &take.channels) {
        let width = match channel.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => model.nodes[channel.node].morph_weights.len(),
        };
        let sets = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
        assert!(!channel.values.is_empty() && channel.values.len() == channel.times.len() * width * sets);
        assert!(channel.times.is_sorted() && channel.times.iter().chain(&channel.values).all(|x| x.is_finite()));
    }
}
