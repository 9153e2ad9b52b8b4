//! Gives materials the images that lie beside the model but that it does not name, as Sketchfab's originals need.

use std::cmp::Reverse;

use super::builder::{Builder, is_working_file};
use super::{Request, unnamed};
use crate::diagnostics::WarningKind;
use crate::model::{Image, MaterialId, Model, Opacity, Part, Texture};
use crate::source::name::{self, Kind};

const ALBEDO: [&str; 12] =
    ["albedo", "diffuse", "basecolor", "basecolour", "color", "colour", "base", "diff", "dif", "col", "bc", "d"];
const OPACITY: [&str; 3] = ["opacity", "alpha", "cutout"];
/// Other maps, and pictures of the model.
const NOT_ALBEDO: [&str; 45] = [
    "normal",
    "normals",
    "nrm",
    "nor",
    "nm",
    "n",
    "bump",
    "height",
    "displacement",
    "roughness",
    "r",
    "metallic",
    "metalness",
    "m",
    "specular",
    "spec",
    "gloss",
    "rough",
    "metal",
    "disp",
    "transmission",
    "reflection",
    "s",
    "glossiness",
    "smoothness",
    "occlusion",
    "ao",
    "orm",
    "arm",
    "rma",
    "emissive",
    "emission",
    "e",
    "opacity",
    "alpha",
    "transparency",
    "mask",
    "curvature",
    "cavity",
    "thickness",
    "scattering",
    "preview",
    "thumbnail",
    "screenshot",
    "render",
];
/// Words that tell neither what an image is for nor what it belongs to.
const FILLER: [&str; 18] = [
    "map", "tex", "texture", "t", "mat", "material", "mtl", "sg", "k", "gl", "dx", "open", "opengl", "directx", "png",
    "jpg", "tga", "tif",
];

/// An image that may be a coat.
pub struct Candidate {
    pub member: String,
    /// The words of its name, without those for its role.
    pub subject: Vec<String>,
    pub says_albedo: bool,
}

/// Applies what FBX, OBJ and COLLADA leave unsaid: textures match by name, and a texture replaces other colours.
pub fn follow_conventions(builder: &mut Builder, request: &Request) {
    match_by_name(builder, request);
    unnamed::match_by_look(builder, request);
    mark_missing(builder);
    match_opacity_by_name(builder);
    let model = &mut builder.model;
    let textured: Vec<bool> = (0..model.materials.len()).map(|index| is_textured(model, MaterialId(index))).collect();
    for (material, _) in model.materials.iter_mut().zip(&textured).filter(|(_, textured)| **textured) {
        material.factor[..3].fill(1.0);
    }
    for part in &mut model.parts {
        // Editors write all black for a colour layer that was never painted.
        if textured[part.material.0] || part.colours.iter().all(|colour| colour[..3] == [0.0; 3]) {
            part.colours.clear();
        }
    }
}

/// glTF multiplies a texture by its vertex colours, but nobody textures a part to have it all black.
pub fn forget_unpainted_colours(builder: &mut Builder) {
    let (model, mut meshes) = (&mut builder.model, Vec::new());
    for index in 0..model.parts.len() {
        let Part { colours, material, .. } = &model.parts[index];
        if !colours.is_empty() && is_textured(model, *material) && colours.iter().all(|colour| colour[..3] == [0.0; 3])
        {
            model.parts[index].colours.clear();
            meshes.push(format!("`{}`", model.parts[index].names.mesh));
        }
    }
    if !meshes.is_empty() {
        let meshes = crate::diagnostics::listed(&meshes);
        builder.log.note(format!("ignored all-black vertex colours, which would hide the texture of {meshes}"));
    }
}

/// Whether an image's name says that white is solid in it, whatever slot an exporter put it in.
pub fn is_named_opacity(file: &str) -> bool {
    subject(name::stem(file)).iter().any(|word| OPACITY.contains(&word.as_str()))
}

/// Gives `Fur_opacity.png` to the material that is called `Fur`, or whose texture is `Fur_albedo.jpg`.
fn match_opacity_by_name(builder: &mut Builder) {
    let owner_of = |member: String| {
        let mut words = subject(name::stem(&member));
        words.truncate(words.iter().rposition(|word| OPACITY.contains(&word.as_str()))?);
        (name::kind(&member) == Kind::Image && !words.is_empty()).then_some((words, member))
    };
    let images: Vec<(Vec<String>, String)> = builder.source.names().into_iter().filter_map(owner_of).collect();
    for id in (0..builder.model.materials.len()).map(MaterialId).filter(|_| !images.is_empty()) {
        let (model, material) = (&builder.model, &builder.model.materials[id]);
        let albedo = material.texture.and_then(|texture| match &model.images[texture.image] {
            Image::Member(member) => Some(candidate(member.clone())?.subject),
            _ => None,
        });
        let is_mapped = || model.parts.iter().any(|part| part.material == id && !part.uvs.is_empty());
        let fits =
            images.iter().filter(|(owner, _)| Some(owner) == albedo.as_ref() || *owner == subject(&material.name));
        let found = builder.source.nearest(&model.file, fits.map(|(_, member)| member.clone()));
        if let Some(member) = found.filter(|_| material.opacity.is_none() && is_mapped()) {
            builder.log.note(format!("took {} as the opacity of `{}`", name::file_name(&member), material.name));
            let image = builder.add_image(Image::Member(member));
            builder.model.materials[id.0].opacity = Some(Opacity { image, inverted: false });
        }
    }
}

pub fn is_textured(model: &Model, material: MaterialId) -> bool {
    model.materials[material].texture.is_some_and(|texture| !matches!(model.images[texture.image], Image::Missing(_)))
}

fn match_by_name(builder: &mut Builder, request: &Request) {
    let model = &builder.model;
    let mapped = mapped_materials(model);
    let bare: Vec<MaterialId> = mapped.iter().copied().filter(|&material| !is_textured(model, material)).collect();
    if bare.is_empty() {
        return;
    }
    if builder.source.is_cut_off_from_textures() {
        let message = "the download's textures folder lies outside the model's; convert the whole download instead";
        builder.log.warn(WarningKind::OutsideFolder, "source.root", message);
    }
    let candidates = candidates(builder);
    let material_words: Vec<Vec<String>> = model.materials.iter().map(|material| subject(&material.name)).collect();
    let is_claimed: Vec<bool> = candidates.iter().map(|image| material_words.contains(&image.subject)).collect();
    let best = |words: &[String]| {
        let fits = |(image, claimed): &(&Candidate, &bool)| {
            !words.is_empty()
                && (image.subject == words || !**claimed && image.subject.windows(words.len()).any(|w| w == words))
        };
        let rank = |image: &&Candidate| (!image.subject.ends_with(words), image.subject.len(), !image.says_albedo);
        candidates.iter().zip(&is_claimed).filter(fits).map(|(image, _)| image).min_by_key(rank)
    };
    let by_name = |material: MaterialId| {
        let part = &model.parts.iter().find(|part| part.material == material)?.names;
        // A colour of its own shows that a material is meant to be flat, whatever else is on its mesh.
        let by_mesh = || best(&subject(&part.mesh)).or_else(|| best(&subject(&part.node)));
        best(&material_words[material.0]).or_else(|| is_placeholder(model, material).then(by_mesh)?)
    };
    let mut matches: Vec<(MaterialId, &Candidate)> = bare.iter().filter_map(|&m| Some((m, by_name(m)?))).collect();

    if matches.is_empty() && bare.len() == mapped.len() && are_alike(model, &bare) {
        let declared: Vec<&Candidate> = candidates.iter().filter(|image| image.says_albedo).collect();
        let placeholders = bare.iter().copied().filter(|&material| is_placeholder(model, material));
        if let (&[only], _) | (_, [only]) = (declared.as_slice(), candidates.as_slice()) {
            matches.extend(placeholders.map(|material| (material, only)));
        }
    }
    let mut taken = Vec::new();
    for (material, image) in matches {
        let owner = &builder.model.materials[material].name;
        let owner = if owner.is_empty() { "the model".into() } else { format!("`{owner}`") };
        if builder.model.parts.iter().any(|part| part.material == material && !(request.repainted)(&part.names)) {
            taken.push(format!("{} for {owner}", name::file_name(&image.member)));
        }
        assign(builder, material, Image::Member(image.member.clone()));
    }
    if !taken.is_empty() {
        builder.log.note(format!("matched textures by their file names: {}", crate::diagnostics::listed(&taken)));
    }
}

/// A model that is still one grey beside images that may be coats lacks its texture, which a warning should say.
fn mark_missing(builder: &mut Builder) {
    let mapped = mapped_materials(&builder.model);
    let model = &builder.model;
    if mapped.iter().any(|&id| is_textured(model, id)) || !are_alike(model, &mapped) || candidates(builder).is_empty() {
        return;
    }
    for id in mapped {
        let material = &builder.model.materials[id];
        if material.texture.is_none() && is_placeholder(&builder.model, id) {
            let wanted = format!("{}_albedo.png", material.name);
            assign(builder, id, Image::Missing(wanted.trim_start_matches('_').into()));
        }
    }
}

/// Names an archive that could not be opened as the likely place of the textures that the model lacks.
pub fn blame_foreign_archive(builder: &mut Builder) {
    let model = &builder.model;
    let mapped = mapped_materials(model);
    let is_lost = |&id: &MaterialId| model.materials[id].texture.is_some() && !is_textured(model, id);
    let is_grey = |&id: &MaterialId| !is_textured(model, id) && is_placeholder(model, id);
    let lacks_images = mapped.iter().any(is_lost) || !mapped.is_empty() && mapped.iter().all(is_grey);
    if let Some(archive) = builder.source.foreign_archive().filter(|_| lacks_images) {
        let message = format!(
            "its textures are probably in {archive}, which foxconv cannot open: unpack it where it lies (7-Zip can), and convert the folder"
        );
        builder.log.warn(WarningKind::UnopenedArchive, "materials", message);
    }
}

/// The materials of the parts that have texture coordinates, in the model's order.
pub fn mapped_materials(model: &Model) -> Vec<MaterialId> {
    let mut mapped: Vec<MaterialId> = model.parts.iter().filter(|p| !p.uvs.is_empty()).map(|p| p.material).collect();
    mapped.sort();
    mapped.dedup();
    mapped
}

fn are_alike(model: &Model, materials: &[MaterialId]) -> bool {
    materials.windows(2).all(|pair| model.materials[pair[0]].factor == model.materials[pair[1]].factor)
}

/// Whether a colour factor leaves nothing to be seen of a texture.
pub fn is_black(factor: [f32; 4]) -> bool {
    const DARKEST_SEEN: f32 = 0.005;
    factor[..3].iter().all(|&channel| channel < DARKEST_SEEN)
}

/// A nose may be tinted black on purpose, but nobody textures a whole animal to have it so.
pub fn forget_black_tints(builder: &mut Builder) {
    let model = &mut builder.model;
    let mut textured = mapped_materials(model);
    textured.retain(|&id| is_textured(model, id));
    if !textured.is_empty() && model.parts.iter().all(|part| is_black(model.materials[part.material].factor)) {
        textured.iter().for_each(|id| model.materials[id.0].factor[..3].fill(1.0));
        builder.log.note("ignored a black tint, which would hide the whole texture");
    }
}

/// Whether a material looks as if it awaits a texture: it lost one, or is a light or middle grey.
pub fn is_placeholder(model: &Model, material: MaterialId) -> bool {
    let material = &model.materials[material];
    let [red, green, blue, _] = material.factor;
    material.texture.is_some() || (red > 0.2 && (red - green).abs() < 0.02 && (red - blue).abs() < 0.02)
}

pub fn assign(builder: &mut Builder, material: MaterialId, image: Image) {
    let image = builder.add_image(image);
    let texture = &mut builder.model.materials[material.0].texture;
    *texture = Some(Texture { image, ..texture.unwrap_or(Texture::of(image)) });
}

/// The images that may be albedo, nearest to the model first. Of an image and its unzipped copy, only one.
pub fn candidates(builder: &Builder) -> Vec<Candidate> {
    let mut members = builder.source.names();
    members.retain(|member| name::kind(member) == Kind::Image);
    members.sort_by_key(|member| (Reverse(name::shared_folders(&builder.model.file, member)), is_working_file(member)));
    let mut stems = std::collections::BTreeSet::new();
    members.retain(|member| stems.insert(name::folded(name::stem(member))));
    members.into_iter().filter_map(candidate).collect()
}

fn candidate(member: String) -> Option<Candidate> {
    let mut words = subject(name::stem(&member));
    // Sketchfab cuts long file names short, so the start of a word counts too.
    let is_one_of =
        |word: &str, list: &[&str]| list.iter().any(|w| *w == word || word.len() >= 4 && w.starts_with(word));
    // A resolution or a tile number may follow the role.
    let role = words.iter().rposition(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    let role_is = |list: &[&str]| role.is_some_and(|at| is_one_of(&words[at], list));
    let with_alpha = role.is_some_and(|at| at > 0 && is_one_of(&words[at - 1], &ALBEDO[..6]));
    let says_albedo = role_is(&ALBEDO) || with_alpha && role_is(&["alpha", "transparency", "opacity"]);
    if says_albedo {
        words.truncate(role.unwrap_or(0));
        while words.last().is_some_and(|word| ALBEDO[..7].contains(&word.as_str())) {
            words.pop();
        }
    } else if role_is(&NOT_ALBEDO) {
        return None;
    }
    Some(Candidate { member, subject: words, says_albedo })
}

/// The telling words of a name, in lower case: `T_FoxBody01_mat` gives fox, body, 01.
pub fn subject(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() || letter.is_ascii_digit() != previous.is_ascii_digit() {
            spaced.push(' ');
        }
        spaced.push(letter);
        previous = letter;
    }
    let folded = name::folded(&spaced);
    let words: Vec<String> =
        folded.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).map(Into::into).collect();
    // Game engines prefix materials with `M_`. At the other end of a name, that letter means metallic.
    let words = words[usize::from(words.len() > 1 && words[0] == "m")..].to_vec();
    // `Material.001` has nothing but filler to go by.
    let is_filler = |word: &String| FILLER.contains(&word.as_str());
    let is_telling = |word: &String| {
        !is_filler(word) && !ALBEDO.contains(&word.as_str()) && !word.starts_with(|c: char| c.is_ascii_digit())
    };
    let keep_filler = !words.iter().any(is_telling);
    words.into_iter().filter(|word| keep_filler || !is_filler(word)).collect()
}
