//! Finds a material's normal and occlusion maps by their names, for the formats whose files seldom keep the links.

use super::builder::Builder;
use super::textures::{mapped_materials, subject};
use crate::model::{Image, MaterialId, Model};
use crate::source::name::{self, Kind};

const NORMALS: [&str; 6] = ["normal", "normals", "nrm", "nor", "nm", "n"];
/// `orm` and `arm` have roughness and metalness beside it.
const OCCLUSION: [&str; 4] = ["occlusion", "ao", "orm", "arm"];
/// These come before a role, as in `Fur_Mixed_AO` and `Fur_Base_Color`.
const QUALIFIERS: [&str; 3] = ["ambient", "mixed", "base"];

/// Gives `Fur_normal.png` to the material that is called `Fur`, or whose texture is `Fur_albedo.jpg`.
pub fn match_by_name(builder: &mut Builder) {
    let mut images = builder.source.names();
    images.retain(|member| name::kind(member) == Kind::Image);
    let images: Vec<_> = images.into_iter().filter_map(|member| Some((owner_and_role(&member)?, member))).collect();
    for id in mapped_materials(&builder.model) {
        let owners = owners(&builder.model, id);
        let mut find = |roles: &[&str]| {
            let fits =
                images.iter().filter(|((owner, role), _)| roles.contains(&role.as_str()) && owners.contains(owner));
            let member = builder.source.nearest(&builder.model.file, fits.map(|(_, member)| member.clone()))?;
            Some(builder.add_image(Image::Member(member)))
        };
        let maps = crate::model::Maps { normals: find(&NORMALS), occlusion: find(&OCCLUSION) };
        builder.model.materials[id.0].maps = maps;
    }
}

/// The names that the material's maps may go by.
fn owners(model: &Model, material: MaterialId) -> Vec<Vec<String>> {
    let material = &model.materials[material];
    let mut owners = vec![subject(&material.name)];
    if let Some(Image::Member(member)) = material.texture.map(|texture| &model.images[texture.image]) {
        owners.push(subject(name::stem(member)));
        owners.extend(owner_and_role(member).map(|(owner, _)| owner));
    }
    owners.retain(|owner| !owner.is_empty());
    owners
}

/// The last word of an image's name, but for a resolution, and the words before it.
fn owner_and_role(member: &str) -> Option<(Vec<String>, String)> {
    let mut words = subject(name::stem(member));
    words.truncate(words.iter().rposition(|word| !word.starts_with(|c: char| c.is_ascii_digit()))? + 1);
    let role = words.pop()?;
    words.pop_if(|word| QUALIFIERS.contains(&word.as_str()));
    Some((words, role))
}
