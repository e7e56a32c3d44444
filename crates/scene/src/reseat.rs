//! Mends a scene, audits the new file's own bytes, and only then writes it.

use super::changes::{self, Change};
use super::mender::{Mends, mend};
use super::{Request, files, inspection::Inspection};
use serde::Serialize;
use std::{collections::BTreeMap, path::Path};
use strew_model::{Check, Code, Diagnostic, Finding, Severity, Source};

/// Its serialised form is the line that `--json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Reseated {
    pub ok: bool,
    pub props: usize,
    /// By name.
    pub changes: Vec<Change>,
    /// The new scene, and the list of changes.
    pub written: [String; 2],
    /// Worst first.
    pub findings: Vec<Unmended>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A finding on the new scene.
#[derive(Clone, Debug, Serialize)]
pub struct Unmended {
    #[serde(flatten)]
    pub finding: Finding,
    /// Why it was not mended.
    pub reason: String,
}

pub fn reseat(request: &Request, output: &Path) -> Result<Reseated, Diagnostic> {
    let source = files::read_level(&request.level)?;
    let before = Inspection::of(&source, request)?;
    check_form(&source, output)?;
    let list = output.with_extension("changes.csv");
    let way_back = files::prepare(&request.level, &source, [output, &list])?;
    strew_files::check_replaceable(&list, changes::csv(&[]).trim_end(), "--output")?;
    // A mended scene has no mark of strew's in it, so it is known by its list.
    if !list.exists() && output.metadata().is_ok_and(|file| file.len() > 0) {
        return Err(strew_files::in_the_way_of(output, "--output"));
    }

    let found = before.judge_all();
    let Mends { mut motions, mut excuses } = mend(&before, &found);
    let rewritten = |motions: &_, way_back: &str| {
        strew_export::rewrite(&source.bytes, &before.dressing.rewrites(motions), way_back)
            .map_err(|error| Diagnostic { message: format!("{}: {}", source.name, error.message), ..error })
    };
    let is_same_prop =
        |prop: usize, finding: &Finding| before.dressing.props.get(prop).is_some_and(|old| old.name == finding.id);
    let left = loop {
        if motions.is_empty() {
            break found.clone();
        }
        let (name, companions) = (source.name.clone(), source.companions.clone());
        let left = Inspection::of(&Source { name, bytes: rewritten(&motions, "")?, companions }, request)?.judge_all();
        // Single precision in the file can undo a mend that only just held.
        let claimed = motions.len();
        for (prop, finding) in left.iter().filter(|(prop, finding)| is_same_prop(*prop, finding)) {
            if motions.remove(prop).is_some() {
                excuses.insert(*prop, format!("set down where it is, it {}", finding.message));
            }
        }
        if motions.len() == claimed {
            break left;
        }
    };

    let mut faults = BTreeMap::<usize, Vec<Check>>::new();
    found.iter().for_each(|(prop, finding)| faults.entry(*prop).or_default().push(finding.check));
    let change =
        |(&prop, &motion)| Change::new(&before.dressing.props[prop], motion, faults.remove(&prop).unwrap_or_default());
    let mut changes: Vec<Change> = motions.iter().map(change).collect();
    changes.sort_by(|a, b| a.id.cmp(&b.id));
    strew_files::write_whole(output, &rewritten(&motions, &way_back)?)?;
    strew_files::write_whole(&list, changes::csv(&changes).as_bytes())?;

    let unmended = |(prop, finding): (usize, Finding)| {
        let excuse = excuses.get(&prop).filter(|_| is_same_prop(prop, &finding)).cloned();
        Unmended { finding, reason: excuse.unwrap_or_else(|| "it depends on a prop that could not be mended".into()) }
    };
    Ok(Reseated {
        ok: left.iter().all(|(_, finding)| finding.severity != Severity::Error),
        props: before.props.len(),
        changes,
        written: [output, &list].map(|path| path.display().to_string()),
        findings: left.into_iter().map(unmended).collect(),
        diagnostics: [before.dressing.warnings, Vec::from_iter(files::out_of_reach(&request.level, &source, output))]
            .concat(),
    })
}

/// The new file has the old one's form, so its name must say the same.
fn check_form(source: &Source, output: &Path) -> Result<(), Diagnostic> {
    let has_ending = |path: &Path, ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let ending = if source.bytes.starts_with(b"glTF") {
        "glb"
    } else if ["gltf", "glb"].iter().any(|ending| has_ending(Path::new(&source.name), ending)) {
        "gltf"
    } else {
        return Err(Code::UnsupportedFormat
            .error(format!("{}: strew can audit this format, but rewrites only glTF", source.name))
            .help("export the level as .glb or .gltf"));
    };
    if has_ending(output, ending) {
        return Ok(());
    }
    Err(Code::BadArgument
        .error(format!("the new scene is a .{ending} file like the old, but is named {}", output.display()))
        .help(format!("write `--output {}`", output.with_extension(ending).display())))
}
