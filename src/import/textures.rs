//! Gives materials the images that lie beside the model but that it does not name, as Sketchfab's originals need.

use std::cmp::Reverse;

use super::Request;
use super::builder::Builder;
use crate::diagnostics::WarningKind;
use crate::model::{Image, MaterialId, Model, Opacity, Part, Texture};
use crate::source::name::{self, Kind};

const ALBEDO: [&str; 12] =
    ["albedo", "diffuse", "basecolor", "basecolour", "color", "colour", "base", "diff", "dif", "col", "bc", "d"];
const OPACITY: [&str; 3] = ["opacity", "alpha", "cutout"];
/// Other maps, and pictures of the model.
const NOT_ALBEDO: [&str; 38] = [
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

struct Candidate {
    member: String,
    /// The words of its name, without those for its role.
    subject: Vec<String>,
    says_albedo: bool,
}

/// Applies what FBX, OBJ and COLLADA leave unsaid: textures match by name, and a texture replaces other colours.
pub fn follow_conventions(builder: &mut Builder, request: &Request) {
    match_by_name(builder, request);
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

fn is_textured(model: &Model, material: MaterialId) -> bool {
    model.materials[material].texture.is_some_and(|texture| !matches!(model.images[texture.image], Image::Missing(_)))
}

fn match_by_name(builder: &mut Builder, request: &Request) {
    let model = &builder.model;
    let mut mapped: Vec<MaterialId> = model.parts.iter().filter(|p| !p.uvs.is_empty()).map(|p| p.material).collect();
    mapped.sort();
    mapped.dedup();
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

    let mut unmatched = Vec::new();
    if matches.is_empty() && bare.len() == mapped.len() {
        let placeholders = bare.iter().copied().filter(|&material| is_placeholder(model, material));
        let declared: Vec<&Candidate> = candidates.iter().filter(|image| image.says_albedo).collect();
        let all_alike = bare.iter().all(|&m| model.materials[m].factor == model.materials[bare[0]].factor);
        match (declared.as_slice(), candidates.as_slice()) {
            (&[only], _) | (_, [only]) if all_alike => matches.extend(placeholders.map(|material| (material, only))),
            (_, [_, ..]) if all_alike => unmatched.extend(placeholders),
            _ => {}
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
    for material in unmatched {
        if builder.model.materials[material].texture.is_none() {
            let wanted = format!("{}_albedo.png", builder.model.materials[material].name);
            assign(builder, material, Image::Missing(wanted.trim_start_matches('_').into()));
        }
    }
}

/// Whether a material looks as if it awaits a texture: it lost one, or is a light or middle grey.
fn is_placeholder(model: &Model, material: MaterialId) -> bool {
    let material = &model.materials[material];
    let [red, green, blue, _] = material.factor;
    material.texture.is_some() || (red > 0.2 && (red - green).abs() < 0.02 && (red - blue).abs() < 0.02)
}

fn assign(builder: &mut Builder, material: MaterialId, image: Image) {
    let image = builder.add_image(image);
    let texture = &mut builder.model.materials[material.0].texture;
    *texture = Some(Texture { image, ..texture.unwrap_or(Texture::of(image)) });
}

/// The images that may be albedo, nearest to the model first. Of an image and its unzipped copy, only one.
fn candidates(builder: &Builder) -> Vec<Candidate> {
    let mut members = builder.source.names();
    members.retain(|member| name::kind(member) == Kind::Image);
    members.sort_by_key(|member| Reverse(name::shared_folders(&builder.model.file, member)));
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
fn subject(name: &str) -> Vec<String> {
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
