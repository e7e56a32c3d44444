//! Mends a scene, audits the new file's own bytes, and only then writes it.

use crate::{
    auditor::{PropFinding, SceneAuditor, faults_by_prop},
    changes::{self, Change},
    files,
    mend::{Mends, mend},
    request::Request,
};
use serde::Serialize;
use std::path::Path;
use strew_model::{Code, Diagnostic, Finding, Severity, Source};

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
    let before = SceneAuditor::of(&source, request)?;
    check_extension(&source, output)?;
    let list = output.with_extension("changes.csv");
    let path_to_scene = files::prepare_outputs(&request.level, &source, [output, &list])?;
    strew_files::check_replaceable(&list, changes::csv(&[]).trim_end(), "--output")?;
    // A mended scene has no mark of strew's in it, so it is known by its list.
    if !list.exists() && output.metadata().is_ok_and(|file| file.len() > 0) {
        return Err(strew_files::in_the_way_of(output, "--output"));
    }

    let found = before.audit_all();
    let mut mends = mend(&before, &found);
    let left = verify(&source, &before, &found, &mut mends)?;

    let mut faults = faults_by_prop(&found);
    let change =
        |(&prop, &motion)| Change::new(&before.dressing.props[prop], motion, faults.remove(&prop).unwrap_or_default());
    let mut changes: Vec<Change> = mends.motions.iter().map(change).collect();
    changes.sort_by(|a, b| a.id.cmp(&b.id));
    strew_files::write_whole(output, &rewritten(&source, &before, &mends, &path_to_scene)?)?;
    strew_files::write_whole(&list, changes::csv(&changes).as_bytes())?;

    let unmended = |found: PropFinding| {
        let reason = mends.unmended.get(&found.prop).filter(|_| is_same_prop(&before, &found)).cloned();
        let reason = reason.unwrap_or_else(|| "it depends on a prop that could not be mended".into());
        Unmended { finding: found.finding, reason }
    };
    Ok(Reseated {
        ok: left.iter().all(|found| found.finding.severity != Severity::Error),
        props: before.props.len(),
        changes,
        written: [output, &list].map(|path| path.display().to_string()),
        findings: left.into_iter().map(unmended).collect(),
        diagnostics: [before.dressing.warnings, Vec::from_iter(files::out_of_reach(&request.level, &source, output))]
            .concat(),
    })
}

/// The scene's file with its props mended. Its references to other files start with `path_to_scene`.
fn rewritten(
    source: &Source,
    before: &SceneAuditor,
    mends: &Mends,
    path_to_scene: &str,
) -> Result<Vec<u8>, Diagnostic> {
    strew_export::rewrite(&source.bytes, &before.dressing.rewrites(&mends.motions), path_to_scene)
        .map_err(|error| Diagnostic { message: format!("{}: {}", source.name, error.message), ..error })
}

/// Whether a finding on the new scene is about the prop that has the same index in the old.
fn is_same_prop(before: &SceneAuditor, found: &PropFinding) -> bool {
    before.dressing.props.get(found.prop).is_some_and(|old| old.name == found.finding.id)
}

/// Audits the rewritten file and withdraws each mend that fails there, until all hold. Gives the findings that remain.
///
/// Single precision in the file can undo a mend that only just held.
fn verify(
    source: &Source,
    before: &SceneAuditor,
    found: &[PropFinding],
    mends: &mut Mends,
) -> Result<Vec<PropFinding>, Diagnostic> {
    while !mends.motions.is_empty() {
        let (name, companions) = (source.name.clone(), source.companions.clone());
        let after = Source { name, bytes: rewritten(source, before, mends, "")?, companions };
        let left = SceneAuditor::of(&after, before.request)?.audit_all();
        let claimed = mends.motions.len();
        for PropFinding { prop, finding } in left.iter().filter(|found| is_same_prop(before, found)) {
            if mends.motions.remove(prop).is_some() {
                mends.unmended.insert(*prop, format!("set down where it is, it {}", finding.message));
            }
        }
        if mends.motions.len() == claimed {
            return Ok(left);
        }
    }
    Ok(found.to_vec())
}

/// The new file has the old one's format, so its name must say the same.
fn check_extension(source: &Source, output: &Path) -> Result<(), Diagnostic> {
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
