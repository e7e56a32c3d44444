//! Puts a scene's props through the audit stage.

use crate::request::Request;
use glam::Vec3;
use rayon::prelude::*;
use std::collections::BTreeMap;
use strew_audit::{AssetShape, Batch, Names, Role, Rules, Siting, Verdict, audit, enclosed, examine};
use strew_import::{Dressing, FoundProp, read_dressing};
use strew_model::{Check, Diagnostic, Finding, Pose, Prop, Reading, Source, Terrain, settings::Rest};

/// A batch numbers its assets in 16 bits.
const SHAPES_PER_BATCH: usize = 1 << 16;
/// Fewer props than this are not worth a thread.
const LEAST_PROPS_PER_STRIP: usize = 2000;

#[derive(Clone)]
pub(super) struct PropFinding {
    /// Indexes the auditor's `props`.
    pub prop: usize,
    pub finding: Finding,
}

/// What the props of one batch have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    /// Indexes the auditor's `rules`.
    rules: usize,
    /// The batch's assets are numbered from this shape.
    first_shape: usize,
}

pub(super) struct SceneAuditor<'a> {
    pub request: &'a Request,
    pub dressing: Dressing,
    /// One for each of the dressing's, with its position there for an id.
    pub props: Vec<Prop>,
    names: Vec<String>,
    shapes: Vec<AssetShape>,
    rules: [Rules; Rest::ALL.len()],
}

impl<'a> SceneAuditor<'a> {
    pub fn of(source: &Source, request: &'a Request) -> Result<Self, Diagnostic> {
        let dressing = read_dressing(source, &request.choice)?;
        let shapes = (0..dressing.shape_count()).into_par_iter().map(|shape| examine(&dressing.mesh(shape))).collect();
        let rules = Rest::ALL.map(|rest| Rules {
            rest,
            on: request.choice.on.clone(),
            open_sky: request.headroom.is_none(),
            headroom: request.headroom.unwrap_or_default(),
            spacing: 0.0,
            settle: true,
            // A scene does not say how deep its props were meant to lie.
            bed_in: rest.usual_bed_in(),
            sink: None,
            role: Role::Found,
            may_overlap: false,
            lean: [0.0, 90.0],
            against: Vec::new(),
            siting: Siting::default(),
        });
        let props = dressing.props.iter().zip(0..).map(|(found, id)| prop(found, id)).collect();
        let names = dressing.props.iter().map(|found| found.name.clone()).collect();
        Ok(Self { request, dressing, props, names, shapes, rules })
    }

    /// Every finding, worst first.
    pub fn audit_all(&self) -> Vec<PropFinding> {
        self.measure_all().0
    }

    /// The same, and what was measured of each prop.
    pub fn measure_all(&self) -> (Vec<PropFinding>, Vec<Reading>) {
        let mut props = self.props.clone();
        props.par_sort_by(|a, b| a.spot.x.total_cmp(&b.spot.x));
        // Every strip looks through all the others for its neighbours, so there are only as many as threads.
        let strip_size = props.len().div_ceil(rayon::current_num_threads()).max(LEAST_PROPS_PER_STRIP);
        let audit_strip = |(strip, subjects): (usize, &[Prop])| {
            let others = [&props[..strip * strip_size], &props[strip * strip_size + subjects.len()..]].concat();
            self.verdict(&self.dressing.level, subjects, &others)
        };
        let verdicts: Vec<Verdict> = props.par_chunks(strip_size).enumerate().map(audit_strip).collect();
        let readings = verdicts.iter().flat_map(|verdict| &verdict.readings).copied().collect();
        let roofed: Vec<_> = verdicts.iter().flat_map(|verdict| &verdict.roofed).cloned().collect();
        let inside = enclosed(&self.dressing.level, &roofed, &self.request.checks);
        let mut findings: Vec<_> = verdicts.into_iter().flat_map(by_prop).collect();
        findings.extend(inside.into_iter().map(|(id, finding)| PropFinding { prop: id as usize, finding }));
        findings.sort_by(|a, b| a.finding.order(&b.finding).then(a.prop.cmp(&b.prop)));
        (findings, readings)
    }

    /// The findings on `subjects`, which may rest on `neighbours` or run into them.
    pub fn audit_some(&self, terrain: &Terrain, subjects: &[Prop], neighbours: &[Prop]) -> Vec<PropFinding> {
        by_prop(self.verdict(terrain, subjects, neighbours))
    }

    fn verdict(&self, terrain: &Terrain, subjects: &[Prop], neighbours: &[Prop]) -> Verdict {
        let [subjects, neighbours] = [subjects, neighbours].map(|props| self.sort_into_batches(props));
        audit(terrain, &self.batches(&subjects), &self.batches(&neighbours), &self.request.checks)
    }

    fn sort_into_batches(&self, props: &[Prop]) -> BTreeMap<BatchKey, Vec<Prop>> {
        let mut batches = BTreeMap::<_, Vec<Prop>>::new();
        for prop in props {
            let found = &self.dressing.props[prop.id as usize];
            let rules = self.rules.iter().take_while(|rules| rules.rest != found.rest).count();
            let asset = found.shape % SHAPES_PER_BATCH;
            let key = BatchKey { rules, first_shape: found.shape - asset };
            batches.entry(key).or_default().push(Prop { asset: asset as u16, ..*prop });
        }
        batches
    }

    fn batches<'b>(&'b self, sorted: &'b BTreeMap<BatchKey, Vec<Prop>>) -> Vec<Batch<'b>> {
        let batch = |(&BatchKey { rules, first_shape }, props): (&BatchKey, &'b Vec<Prop>)| Batch {
            layer: "",
            names: Names::Listed(&self.names),
            rules: &self.rules[rules],
            shapes: &self.shapes[first_shape..],
            props,
        };
        sorted.iter().map(batch).collect()
    }
}

fn by_prop(verdict: Verdict) -> Vec<PropFinding> {
    let pairs = verdict.culprits.into_iter().zip(verdict.findings);
    pairs.map(|(id, finding)| PropFinding { prop: id as usize, finding }).collect()
}

/// The checks that each faulty prop fails.
pub(super) fn faults_by_prop(findings: &[PropFinding]) -> BTreeMap<usize, Vec<Check>> {
    let mut faults = BTreeMap::<usize, Vec<Check>>::new();
    findings.iter().for_each(|found| faults.entry(found.prop).or_default().push(found.finding.check));
    faults
}

fn prop(found: &FoundProp, id: u64) -> Prop {
    Prop {
        id,
        spot: found.frame.translation,
        offset: Vec3::ZERO,
        rotation: found.rotation.as_quat(),
        scale: found.scale as f32,
        stretch: 1.0,
        asset: 0,
        // The audit measures the pose for itself.
        pose: Pose::Resting,
        group: None,
    }
}
