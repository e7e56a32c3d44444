//! `strew audit`: audits a scene, applies the baseline and writes the report.

use crate::{
    accepted::take_accepted,
    audited::{Audited, Group, KindStyle},
    loaded::{Loaded, Sources, sorted_faults},
    page::Page,
    request::Request,
    settings_text,
    setup::Setup,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Instant,
};
use strew_audit::found::{Fault, FoundScene, Style};
use strew_files::{BaselineFiles, check_replaceable, write_whole};
use strew_model::{Code, Diagnostic, Finding, Severity};

/// The files that an audit may write.
#[derive(Clone, Debug, Default)]
pub struct AuditOutputs {
    /// An HTML page.
    pub report: Option<PathBuf>,
    /// What each node was taken for. The file must be new.
    pub settings: Option<PathBuf>,
}

/// Audits a scene of one file. Writes an HTML page to `report`, if there is one.
pub fn audit(request: &Request, files: &BaselineFiles, report: Option<&Path>) -> Result<Audited, Diagnostic> {
    audit_scene(&request.into(), files, &AuditOutputs { report: report.map(Into::into), settings: None })
}

pub fn audit_scene(setup: &Setup, files: &BaselineFiles, outputs: &AuditOutputs) -> Result<Audited, Diagnostic> {
    let read = files.read.clone().or_else(|| setup.baseline.clone().filter(|_| files.write.is_none()));
    let files = BaselineFiles { read, write: files.write.clone() };
    let opened = files.open()?;
    outputs.report.iter().try_for_each(|path| check_replaceable(path, strew_export::SIGNATURE, "--report"))?;
    if let Some(path) = outputs.settings.as_ref().filter(|path| path.exists()) {
        let message = format!("{} is in the way, and may hold your corrections", path.display());
        return Err(Code::InTheWay
            .error(message)
            .help("give it to `--settings`, or give `--write-settings` another name"));
    }
    let (started, sources) = (Instant::now(), Sources::read(setup)?);
    let loaded = Loaded::new(setup, &sources, &sources.models[0])?;
    // They may be a scene's props that have lost their transforms, which must not pass for clean.
    if let Some(kit) = loaded.dressing.kit.clone().filter(|_| setup.is_all_guessed && outputs.settings.is_none()) {
        return Err(Diagnostic { severity: Severity::Error, ..kit });
    }
    let reading_time = started.elapsed();
    let scene = loaded.measure();
    let mut faults = sorted_faults(&scene);
    let (_, baseline) = take_accepted(&files, opened, &mut faults)?;
    let findings: Vec<Finding> = faults.iter().map(|fault| fault.finding.clone()).collect();
    let audited = Audited {
        ok: findings.iter().all(|finding| finding.severity != Severity::Error),
        props: scene.props().len(),
        findings,
        groups: groups(&loaded, &faults),
        decisions: loaded.dressing.decisions.clone(),
        styles: styles(&loaded, &scene),
        baseline,
        diagnostics: loaded.warnings(&scene, loaded.misreading(&scene, &faults).map(|it| it.warning)),
    };
    if let Some(path) = &outputs.report {
        let timings = [("import", reading_time), ("audit", started.elapsed() - reading_time)];
        let page = Page { loaded: &loaded, scene: &scene, faults: &faults, diagnostics: &audited.diagnostics, timings };
        write_whole(path, &page.html(Vec::new()))?;
    }
    if let Some(path) = &outputs.settings {
        write_whole(path, settings_text::of(setup, &audited.decisions).as_bytes())?;
    }
    Ok(audited)
}

fn groups(loaded: &Loaded, faults: &[Fault]) -> Vec<Group> {
    let mut counts = BTreeMap::<&str, usize>::new();
    (0..loaded.dressing.props.len()).for_each(|prop| *counts.entry(loaded.kind_of(prop)).or_default() += 1);
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, Fault { prop, finding, .. }) in faults.iter().enumerate() {
        groups.entry((loaded.kind_of(*prop), finding.check, finding.severity)).or_default().push(index);
    }
    let group = |((kind, check, severity), findings): ((&str, _, _), _)| Group {
        kind: kind.into(),
        check,
        severity,
        props: counts[kind],
        findings,
    };
    let mut groups: Vec<Group> = groups.into_iter().map(group).collect();
    groups.sort_by_key(|group| group.findings[0]);
    groups
}

fn styles(loaded: &Loaded, scene: &FoundScene) -> Vec<KindStyle> {
    let style = |(index, kind): (usize, &String)| {
        let Style { sunk, overlaps } = scene.style(index);
        (sunk.is_some() || overlaps).then(|| KindStyle { kind: kind.clone(), sunk, overlaps })
    };
    loaded.dressing.kinds.iter().enumerate().filter_map(style).collect()
}
