//! A mod whose script loads a model of its own by name, as the published fox mod does. Such a script never shows an
//! animal from the roster, so a payload has to take that model's place, file for file.

use super::given::Given;
use super::{Draft, credits};
use crate::clip_names::STANDARD;
use crate::diagnostics::{Error, Result, listed};
use crate::mapmod::{manifest, roster};
use crate::payload::names;

pub struct OwnModel {
    pub name: String,
    /// With its last `/`.
    folder: String,
}

impl Draft<'_> {
    /// The models in the manifest that `pack` did not put there.
    pub(super) fn own_models(&self) -> Vec<OwnModel> {
        let model = |path: &str| {
            let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            let name = file.strip_suffix(names::MODEL).filter(|name| folder != roster::folder_of(name))?;
            Some(OwnModel { name: name.into(), folder: folder.into() })
        };
        manifest::strings(&self.manifest["files"]).filter_map(model).collect()
    }

    /// The folder of the model that `given` must replace, if the script could not show it otherwise.
    pub(super) fn place_to_drop_in(&self, given: &Given, is_in_roster: bool) -> Result<Option<String>> {
        let (name, models) = (&given.animal.name, self.own_models());
        if models.is_empty() || self.reads_roster() || self.scripts.mentions(&roster::folder_of(name)) {
            return Ok(None);
        }
        let own = listed(&Vec::from_iter(models.iter().map(|model| model.name.as_str())));
        match models.into_iter().find(|model| model.name == *name) {
            Some(model) => Ok(Some(model.folder)),
            None if is_in_roster => Ok(None),
            None => Err(Error::new(
                format!("this mod's script loads its own model ({own}) by name, so it would never show `{name}`"),
                format!(
                    "to replace the fox mod's fox, convert with `--pipeline as-fox --name fox`; for a mod of your own, \
                     pack into another folder; or first make the script load {}",
                    given.animal.model
                ),
            )
            .in_file(given.path.display())),
        }
    }

    pub(super) fn drop_in(&mut self, given: &Given, folder: &str) -> Result<()> {
        let name = &given.animal.name;
        let rigs = names::RIGS.map(|suffix| names::of(name, suffix));
        let model = names::of(name, names::MODEL);
        let is_the_animals = |file: &&str| {
            *file == model
                || rigs.iter().any(|rig| rig == file)
                || names::SCRIPT_TEXTURES.contains(file)
                || names::is_coat(file)
        };
        let in_folder = manifest::strings(&self.manifest["files"]).filter_map(|path| path.strip_prefix(folder));
        let wanted = Vec::from_iter(in_folder.filter(is_the_animals));
        let bytes = |file: &str| given.files.get(&(roster::folder_of(name) + file));

        let mut lacks = Vec::new();
        let missing = Vec::from_iter(wanted.iter().copied().filter(|file| bytes(file).is_none()));
        lacks.extend(
            (!missing.is_empty()).then(|| format!("the script loads these, which it lacks: {}", listed(&missing))),
        );
        let textures = Vec::from_iter(given.payload.textures.iter().map(|texture| texture.name.as_str()));
        let expected = Vec::from_iter(names::SCRIPT_TEXTURES.into_iter().filter(|file| wanted.contains(file)));
        lacks.extend((textures != expected).then(|| {
            format!("the script paints its sections with {}, but it has {}", expected.join(", "), textures.join(", "))
        }));
        let is_played =
            |clip: &&str| ['\'', '"'].iter().any(|quote| self.scripts.mentions(&format!("{quote}{clip}{quote}")));
        let is_missing = |name: &&str| given.payload.skan.clips().iter().all(|clip| clip.name != *name);
        let clips = Vec::from_iter(STANDARD.into_iter().filter(is_played).filter(is_missing));
        lacks.extend(
            (!clips.is_empty()).then(|| format!("the script plays these clips, which it lacks: {}", listed(&clips))),
        );
        if !lacks.is_empty() {
            let error = Error::new(
                format!("it cannot take the place of {folder}{model}"),
                "convert it with `--pipeline as-fox`",
            );
            return Err(error.with_details(lacks).in_file(given.path.display()));
        }

        self.fresh.extend(wanted.iter().filter_map(|file| Some((format!("{folder}{file}"), bytes(file)?.clone()))));
        self.report.changes.push(format!("replaced the mod's own {folder}{model}, with its rigs and textures"));
        if !self.credits.has(name) {
            self.report.warnings.push(format!(
                "{} and {} still describe the old model; before you share the mod, give it an `id`, a name and a \
                 licence of your own",
                manifest::FILE,
                credits::FILE
            ));
        }
        Ok(())
    }
}
