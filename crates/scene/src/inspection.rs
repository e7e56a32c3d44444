//! A scene's props, ready for the audit stage.

use super::Request;
use glam::Vec3;
use rayon::prelude::*;
use std::collections::BTreeMap;
use strew_audit::{AssetShape, Batch, Names, Role, Rules, Verdict, audit, examine};
use strew_import::{Dressing, FoundProp, read_dressing};
use strew_model::{Diagnostic, Finding, Pose, Prop, Reading, Source, Terrain, settings::Rest};

/// A batch numbers its assets in 16 bits.
const SHAPES_PER_BATCH: usize = 1 << 16;
/// Fewer props than this are not worth a thread.
const LEAST_SHARE: usize = 2000;

pub(super) struct Inspection<'a> {
    pub request: &'a Request,
    pub dressing: Dressing,
    /// One for each of the dressing's, with its position there for an id.
    pub props: Vec<Prop>,
    names: Vec<String>,
    specimens: Vec<AssetShape>,
    rules: [Rules; 3],
}

impl<'a> Inspection<'a> {
    pub fn of(source: &Source, request: &'a Request) -> Result<Self, Diagnostic> {
        let dressing = read_dressing(source, &request.choice)?;
        let specimens =
            (0..dressing.shape_count()).into_par_iter().map(|shape| examine(&dressing.mesh(shape))).collect();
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
        });
        let props = dressing.props.iter().zip(0..).map(|(found, id)| prop(found, id)).collect();
        let names = dressing.props.iter().map(|found| found.name.clone()).collect();
        Ok(Self { request, dressing, props, names, specimens, rules })
    }

    /// Every finding with its prop's position in `props`, worst first.
    pub fn judge_all(&self) -> Vec<(usize, Finding)> {
        self.measure_all().0
    }

    /// The same, and what was measured of each prop.
    pub fn measure_all(&self) -> (Vec<(usize, Finding)>, Vec<Reading>) {
        let mut props = self.props.clone();
        props.par_sort_by(|a, b| a.spot.x.total_cmp(&b.spot.x));
        // Every strip looks through all the others for its neighbours, so there are only as many as threads.
        let share = props.len().div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
        let judge_strip = |(strip, subjects): (usize, &[Prop])| {
            let others = [&props[..strip * share], &props[strip * share + subjects.len()..]].concat();
            self.verdict(&self.dressing.level, subjects, &others)
        };
        let verdicts: Vec<Verdict> = props.par_chunks(share).enumerate().map(judge_strip).collect();
        let readings = verdicts.iter().flat_map(|verdict| &verdict.readings).copied().collect();
        let mut findings: Vec<_> = verdicts.into_iter().flat_map(by_prop).collect();
        findings.sort_by(|(a_prop, a), (b_prop, b)| a.order(b).then(a_prop.cmp(b_prop)));
        (findings, readings)
    }

    /// The findings on `subjects`, each with its prop's position in `props`.
    pub fn judge(&self, terrain: &Terrain, subjects: &[Prop], neighbours: &[Prop]) -> Vec<(usize, Finding)> {
        by_prop(self.verdict(terrain, subjects, neighbours))
    }

    fn verdict(&self, terrain: &Terrain, subjects: &[Prop], neighbours: &[Prop]) -> Verdict {
        let [subjects, neighbours] = [subjects, neighbours].map(|props| self.sort_into_batches(props));
        audit(terrain, &self.batches(&subjects), &self.batches(&neighbours), &self.request.checks)
    }

    /// By position in `rules`, and by first shape.
    fn sort_into_batches(&self, props: &[Prop]) -> BTreeMap<(usize, usize), Vec<Prop>> {
        let mut batches = BTreeMap::<_, Vec<Prop>>::new();
        for prop in props {
            let found = &self.dressing.props[prop.id as usize];
            let rules = self.rules.iter().take_while(|rules| rules.rest != found.rest).count();
            let asset = found.shape % SHAPES_PER_BATCH;
            batches.entry((rules, found.shape - asset)).or_default().push(Prop { asset: asset as u16, ..*prop });
        }
        batches
    }

    fn batches<'b>(&'b self, sorted: &'b BTreeMap<(usize, usize), Vec<Prop>>) -> Vec<Batch<'b>> {
        let batch = |(&(rules, first_shape), props): (&(usize, usize), &'b Vec<Prop>)| Batch {
            layer: "",
            names: Names::Listed(&self.names),
            rules: &self.rules[rules],
            shapes: &self.specimens[first_shape..],
            props,
        };
        sorted.iter().map(batch).collect()
    }
}

fn by_prop(verdict: Verdict) -> Vec<(usize, Finding)> {
    verdict.culprits.into_iter().map(|id| id as usize).zip(verdict.findings).collect()
}

fn prop(found: &FoundProp, id: u64) -> Prop {
    Prop {
        id,
        spot: found.frame.translation,
        offset: Vec3::ZERO,
        rotation: found.rotation.as_quat(),
        scale: found.scale as f32,
        asset: 0,
        // The audit measures the pose for itself.
        pose: Pose::Resting,
        group: None,
    }
}
