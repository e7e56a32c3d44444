//! Mends a scene, audits the new file's own bytes, and only then writes it.

use crate::{
    accepted::take_accepted,
    changes::{self, Change},
    files,
    loaded::{Loaded, Sources, sorted_faults},
    mend::{Mends, mend},
    page::{MOST_CLOSE_UPS, Page, close_up},
    request::Request,
    setup::Setup,
};
use rayon::prelude::*;
use serde::Serialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Instant,
};
use strew_audit::found::{Fault, FoundScene};
use strew_files::{Accepted, BaselineFiles, check_replaceable, write_whole};
use strew_import::Decision;
use strew_model::{Code, Diagnostic, Finding, Glob, Severity, Source, closest};
use strew_report::html::Mend;

/// The files that a reseat may write.
#[derive(Clone, Debug, Default)]
pub struct ReseatOutputs {
    /// The new scene. With none, it is a dry run.
    pub scene: Option<PathBuf>,
    /// An HTML page.
    pub report: Option<PathBuf>,
}

/// Its serialised form is the line that `--json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Reseated {
    pub ok: bool,
    pub props: usize,
    /// By name.
    pub changes: Vec<Change>,
    /// The new scene, and the list of changes. Both are empty after a dry run.
    pub written: [String; 2],
    /// Worst first.
    pub findings: Vec<Unmended>,
    /// What the nodes were taken for, unless globs said so.
    pub decisions: Vec<Decision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Accepted>,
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

/// Mends a scene of one file.
pub fn reseat(request: &Request, output: &Path) -> Result<Reseated, Diagnostic> {
    reseat_scene(&request.into(), &ReseatOutputs { scene: Some(output.into()), report: None })
}

pub fn reseat_scene(setup: &Setup, outputs: &ReseatOutputs) -> Result<Reseated, Diagnostic> {
    let files = BaselineFiles { read: setup.baseline.clone(), write: None };
    let (baseline, started, sources) = (files.open()?, Instant::now(), Sources::read(setup)?);
    let (level, source) = (setup.first_model(), &sources.models[0]);
    let loaded = Loaded::new(setup, &sources, source)?;
    check_also(&loaded)?;
    let (ending, reading_time) = (ending_of(source)?, started.elapsed());
    outputs.report.iter().try_for_each(|path| check_replaceable(path, strew_export::SIGNATURE, "--report"))?;
    let destination = outputs.scene.as_ref().map(|output| prepare(setup, source, output, ending)).transpose()?;

    let mut faults = if baseline.is_some() { sorted_faults(&loaded.measure()) } else { Vec::new() };
    let (accepted, _) = take_accepted(&files, baseline.clone(), &mut faults)?;
    let accepted = accepted.into_iter().filter(|fault| fault.finding.severity == Severity::Error);
    let left_alone = accepted.map(|fault| (fault.prop, "the baseline accepts it where it is".into())).collect();
    let Verified { mends, scene, mut left, is_read_alike } = mend_and_verify(&loaded, &sources, left_alone)?;
    let (_, baseline) = take_accepted(&files, baseline, &mut left)?;
    let change = |(&prop, &motion)| {
        let carried_by = mends.carried.get(&prop).map(|&other: &usize| loaded.dressing.props[other].name.clone());
        let mended = mends.mended.get(&prop).cloned().unwrap_or_default();
        (prop, Change::new(&loaded.dressing.props[prop], motion, scene.bounds(prop).centre(), mended, carried_by))
    };
    let mut changes: Vec<(usize, Change)> = mends.motions.iter().map(change).collect();
    changes.sort_by(|a, b| a.1.id.cmp(&b.1.id));
    let (mut diagnostics, mut written) =
        (loaded.warnings(&scene, mends.misreading.clone()), [String::new(), String::new()]);
    if !is_read_alike {
        let message = "the moves change which nodes look like props, so an audit of the new scene may differ from this";
        let help = "make a file with `strew audit --write-settings FILE` on the old scene, and give it to `--settings`";
        diagnostics.push(Code::AmbiguousFile.warning(message).help(help));
    }
    if let Some(path) = &outputs.report {
        let timings = [("import", reading_time), ("reseat", started.elapsed() - reading_time)];
        let with_reason = |fault: &Fault| {
            let mut fault = fault.clone();
            if fault.finding.severity == Severity::Error {
                fault.finding.message += &format!(". It is not mended because {}", mends.why_left(&fault));
            }
            fault
        };
        let faults = &Vec::from_iter(left.iter().map(with_reason));
        let page = Page { loaded: &loaded, scene: &scene, faults, diagnostics: &diagnostics, timings };
        write_whole(path, &page.html(pictured(&loaded, &scene, &changes, outputs.scene.is_none())))?;
    }
    let changes: Vec<Change> = changes.into_iter().map(|(_, change)| change).collect();
    if let Some((output, (list, path_to_scene))) = outputs.scene.as_ref().zip(destination.as_ref()) {
        write_whole(output, &rewritten(source, &loaded, &mends, path_to_scene)?)?;
        write_whole(list, changes::csv(&changes).as_bytes())?;
        diagnostics.extend(files::out_of_reach(level, source, output));
        written = [output, list].map(|path| path.display().to_string());
    }
    let unmended = |fault: Fault| Unmended { reason: mends.why_left(&fault).into(), finding: fault.finding };
    Ok(Reseated {
        ok: left.iter().all(|fault| fault.finding.severity != Severity::Error),
        props: loaded.dressing.props.len(),
        changes,
        written,
        findings: left.into_iter().map(unmended).collect(),
        decisions: loaded.dressing.decisions.clone(),
        baseline,
        diagnostics,
    })
}

fn check_also(loaded: &Loaded) -> Result<(), Diagnostic> {
    let names = || loaded.dressing.props.iter().map(|found| found.name.as_str());
    let is_idle = |text: &&String| {
        let glob = Glob::new(text);
        !names().any(|name| glob.matches(name))
    };
    let Some(idle) = loaded.setup.also.iter().find(is_idle) else { return Ok(()) };
    let help = closest(&idle.replace(['*', '?'], ""), names())
        .map_or_else(|| "name a prop as its finding does".into(), |name| format!("did you mean `{name}`?"));
    Err(Code::NoMatch.error(format!("no prop matches `--also {idle}`")).help(help))
}

/// Checks that the new scene may go to `output`. Gives the path of its list, and the way from there to the old scene.
fn prepare(setup: &Setup, source: &Source, output: &Path, ending: &str) -> Result<(PathBuf, String), Diagnostic> {
    check_ending(output, ending)?;
    if setup.models[1..].iter().any(|(other, _)| files::is_same_file(other, output)) {
        let message = format!("{} is part of the scene, and strew never overwrites its input", output.display());
        return Err(Code::InTheWay.error(message).help("give `--output` another name"));
    }
    let list = output.with_extension("changes.csv");
    let path_to_scene = files::prepare_outputs(setup.first_model(), source, [output, &list])?;
    check_replaceable(&list, changes::csv(&[]).trim_end(), "--output")?;
    // A mended scene has no mark of strew's in it, so it is known by its list.
    if !list.exists() && output.metadata().is_ok_and(|file| file.len() > 0) {
        return Err(strew_files::in_the_way_of(output, "--output"));
    }
    Ok((list, path_to_scene))
}

/// The scene's file with its props mended. Its references to other files start with `path_to_scene`.
fn rewritten(source: &Source, loaded: &Loaded, mends: &Mends, path_to_scene: &str) -> Result<Vec<u8>, Diagnostic> {
    strew_export::rewrite(&source.bytes, &loaded.dressing.rewrites(&mends.motions), path_to_scene)
        .map_err(|error| Diagnostic { message: format!("{}: {}", source.name, error.message), ..error })
}

struct Verified<'a> {
    mends: Mends,
    scene: FoundScene<'a>,
    /// The faults of the new file, worst first.
    left: Vec<Fault>,
    /// Whether the same nodes are taken for props in the new file.
    is_read_alike: bool,
}

/// Mends the scene and audits the rewritten file. If a mend fails there, it starts again without that one.
///
/// Single precision in the file can undo a mend that only just held.
fn mend_and_verify<'a>(
    loaded: &'a Loaded<'a>,
    sources: &Sources,
    mut left_alone: BTreeMap<usize, String>,
) -> Result<Verified<'a>, Diagnostic> {
    let source = &sources.models[0];
    loop {
        let mut scene = loaded.measure();
        let mends = mend(loaded, &mut scene, &left_alone);
        if mends.motions.is_empty() {
            return Ok(Verified { left: sorted_faults(&scene), mends, scene, is_read_alike: true });
        }
        let (name, companions) = (source.name.clone(), source.companions.clone());
        let after = Loaded::new(
            loaded.setup,
            sources,
            &Source { name, bytes: rewritten(source, loaded, &mends, "")?, companions },
        )?;
        let names = |loaded: &Loaded| Vec::from_iter(loaded.dressing.props.iter().map(|found| found.name.clone()));
        // A move can change which nodes look like one prop. The findings are then those of the props as they were read.
        let is_read_alike = names(&after) == names(loaded);
        let left = if is_read_alike { sorted_faults(&after.measure()) } else { sorted_faults(&scene) };
        let errors = left.iter().filter(|fault| fault.finding.severity == Severity::Error);
        let before = left_alone.len();
        for Fault { prop, finding, .. } in errors.filter(|fault| mends.mended.contains_key(&fault.prop)) {
            left_alone.insert(*prop, format!("once it is moved, it {}", finding.message));
        }
        if left_alone.len() == before {
            return Ok(Verified { mends, scene, left, is_read_alike });
        }
    }
}

/// The mends for the report. `after` is the mended scene.
fn pictured<'a>(
    loaded: &Loaded,
    after: &FoundScene,
    changes: &'a [(usize, Change)],
    is_dry_run: bool,
) -> Vec<Mend<'a>> {
    let is = if is_dry_run { "It would be" } else { "It is now" };
    let before = loaded.measure();
    let mended = Vec::from_iter(changes.iter().filter(|(_, change)| !change.mended.is_empty()));
    let mend = |(place, &(prop, change)): (usize, &&'a (usize, Change))| {
        let was = before.faults_of(&[*prop]).first().map(|fault| format!("It {}. ", fault.finding.message));
        Mend {
            id: &change.id,
            text: format!("{}{is} {}.", was.unwrap_or_default(), change.action()),
            at: after.bounds(*prop).centre(),
            pictures: (place < MOST_CLOSE_UPS).then(|| [&before, after].map(|scene| close_up(loaded, scene, *prop))),
        }
    };
    mended.par_iter().enumerate().map(mend).collect()
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The ending that suits a rewritten copy of a file.
fn ending_of(source: &Source) -> Result<&'static str, Diagnostic> {
    if source.bytes.starts_with(b"glTF") {
        Ok("glb")
    } else if ["gltf", "glb"].iter().any(|ending| has_ending(Path::new(&source.name), ending)) {
        Ok("gltf")
    } else {
        Err(Code::UnsupportedFormat
            .error(format!("{}: strew can audit this format, but rewrites only glTF", source.name))
            .help("export the level as .glb or .gltf"))
    }
}

/// The new file has the old one's format, so its name must say the same.
fn check_ending(output: &Path, ending: &str) -> Result<(), Diagnostic> {
    if has_ending(output, ending) {
        return Ok(());
    }
    Err(Code::BadArgument
        .error(format!("the new scene is a .{ending} file like the old, but is named {}", output.display()))
        .help(format!("write `--output {}`", output.with_extension(ending).display())))
}
