//! Reads the hand-edits file, and matches its edits to the pipeline's layers.

use crate::{
    context::Context,
    failure::{Failure, Result},
};
use std::{collections::BTreeSet, io};
use strew_model::{Code, Diagnostic, PropEdit, Severity, closest, folded, settings::Pipeline, split_prop_name};

/// What a prop's name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PropId {
    /// Indexes the pipeline's layers.
    pub layer: usize,
    pub id: u64,
}

pub fn resolve(settings: &Pipeline, name: &str) -> std::result::Result<PropId, Diagnostic> {
    let Some((layer, id)) = split_prop_name(name.trim()) else {
        let help = "copy one from placements.csv or a node's name, such as `litter-3fa9c2d1e07b55a0`";
        return Err(Code::UnknownProp.error(format!("`{name}` is not a prop's id")).help(help));
    };
    let ids = || settings.layers.iter().map(|layer| layer.id.as_str());
    let index = ids().position(|id| id == layer).or_else(|| ids().position(|id| folded(id) == folded(layer)));
    index.map(|layer| PropId { layer, id }).ok_or_else(|| {
        let help = closest(layer, ids())
            .map_or("a renamed layer keeps its props if it is given its old `id`".into(), |other| {
                format!("did you mean `{other}`? A renamed layer keeps its props if it is given its old `id`")
            });
        Code::UnknownProp.error(format!("no layer has the id `{layer}`")).help(help)
    })
}

/// The file's bytes; none if it does not exist, which is worth a warning if its path was typed.
pub fn read(context: &Context) -> Result<Vec<u8>> {
    match context.files.read(&context.settings.edits) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            if let Some(place) = context.place("edits") {
                let message = format!("cannot find `{}`, so no hand edit is applied", context.settings.edits);
                let help = match context.files.namesake(&context.settings.edits).filter(|it| it.contains("edit")) {
                    Some(other) => format!("did you mean `{other}`? If there are no edits yet, create the file empty"),
                    None => "correct the path; if there are no edits yet, create the file empty".into(),
                };
                context.note(Code::MissingFile.warning(message).help(help).at(Some(place)));
            }
            Ok(Vec::new())
        }
        Err(error) => {
            let mistake = Code::UnreadableFile.error(format!("cannot read `{}`: {error}", context.settings.edits));
            Err(mistake.help("check that it is a file that you may read").at(context.place("edits")).into())
        }
    }
}

/// The edits in the order typed. One that names no layer, or a prop for the second time, is noted and left out.
pub(crate) fn parse(context: &Context, bytes: &[u8]) -> Result<Vec<PropEdit>> {
    let settings = &context.settings;
    let (mut edits, mut seen) = (Vec::new(), BTreeSet::new());
    for edit in strew_settings::read_edits(&settings.edits, bytes, settings.coordinates).map_err(Failure)? {
        let warning = match resolve(settings, &edit.id) {
            Ok(prop) if seen.insert(prop) => {
                edits.push(PropEdit { layer: prop.layer, id: prop.id, edit });
                continue;
            }
            Ok(_) => Code::DuplicateName.warning(format!("`{}` has an edit already", edit.id)).help("keep one of them"),
            Err(error) => Diagnostic { severity: Severity::Warning, ..error },
        };
        context.note(warning.at(Some(&edit.place)));
    }
    Ok(edits)
}
