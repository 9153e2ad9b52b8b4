//! OBJ files with a great many objects or groups.
//!
//! ufbx makes a mesh of each, as large as the span of vertices that it uses, so scattered ones run out of memory.
//! Read as the face groups of one mesh, they cost nothing and keep their names.

use std::borrow::Cow;

use indexmap::IndexMap;

/// Up to this many are left to ufbx.
const MANY: usize = 200;
/// Beyond this many, nobody picks a part by its name, and the parts alone would be over their limit.
const MOST_NAMED: usize = 10_000;

pub fn are_many(obj: &str) -> bool {
    obj.lines().filter(|line| line.starts_with("g ") || line.starts_with("o ")).nth(MANY).is_some()
}

/// With each object as a group. Groups within an object name no part, so they go.
pub fn objects_as_groups(obj: &str) -> String {
    let mut in_object = false;
    let line = |line| match str::strip_prefix(line, "o ") {
        Some(name) => {
            in_object = true;
            Cow::Owned(format!("g {name}"))
        }
        None => Cow::Borrowed(if in_object && line.starts_with("g ") { "" } else { line }),
    };
    obj.split_inclusive('\n').map(line).collect()
}

/// `faces` by the name of their group, which is empty for those without one.
pub fn split<'a>(mesh: &'a ufbx::Mesh, faces: &[u32]) -> IndexMap<&'a str, Vec<u32>> {
    let mut groups = IndexMap::<&str, Vec<u32>>::new();
    for &face in faces {
        let group = mesh.face_group.get(face as usize).and_then(|&group| mesh.face_groups.get(group as usize));
        let name = group.filter(|_| mesh.face_groups.len() <= MOST_NAMED).map_or("", |group| &group.name);
        groups.entry(name).or_default().push(face);
    }
    groups
}
