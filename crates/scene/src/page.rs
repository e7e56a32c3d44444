//! The report on an audited or mended scene.

use crate::loaded::Loaded;
use glam::DVec3;
use rayon::prelude::*;
use std::{cmp::Reverse, collections::BTreeMap, time::Duration};
use strew_audit::found::{Fault, FoundScene};
use strew_geometry::{Rect, plan};
use strew_model::{Coordinates, Diagnostic, Finding, ReadingCounts, Severity, settings::Rest};
use strew_report::{
    html::{self, Backdrop, Budget, Density, Dot, Family, Layer, Mend, StageTiming},
    pictures::{self, CloseUpProp},
};

/// Each close-up is ray traced and embedded, so only the worst findings and the first mends get one.
pub(super) const MOST_CLOSE_UPS: usize = 24;
const FIRST_OF_A_GROUP: usize = 3;
/// A close-up holds the props within this many times its subject's diagonal, and the nearest so many of those.
const SURROUNDINGS: f64 = 4.0;
const MOST_NEIGHBOURS: usize = 120;

pub(super) struct Page<'a> {
    pub loaded: &'a Loaded<'a>,
    pub scene: &'a FoundScene<'a>,
    /// Worst first.
    pub faults: &'a [Fault],
    pub diagnostics: &'a [Diagnostic],
    pub timings: [(&'static str, Duration); 2],
}

impl Page<'_> {
    pub fn html(&self, mends: Vec<Mend>) -> Vec<u8> {
        let Self { loaded, scene, faults, diagnostics, timings } = *self;
        let faults = &varied(loaded, faults);
        let (props, budget) = (scene.props(), Budget::among(1));
        let count = |rest: Rest| props.iter().filter(|found| found.rest == rest).count() as u64;
        // A scene has no families, so its props go by the way that they rest.
        let rests: Vec<Rest> = Rest::ALL.into_iter().filter(|&rest| count(rest) > 0).collect();
        let family = |prop: usize| rests.iter().take_while(|&&rest| rest != props[prop].rest).count();
        // A node's pivot may be anywhere.
        let foot = |prop: usize| scene.bounds(prop).centre().with_y(scene.bounds(prop).low.y);
        let findings: Vec<Finding> = faults.iter().map(|fault| fault.finding.clone()).collect();
        let bounds = Rect::of((0..props.len()).map(foot).chain(findings.iter().map(|finding| finding.at)).map(plan));
        let (frame, readings) = (pictures::frame(bounds), scene.readings());
        let mut layer = Layer {
            name: "props",
            bounds,
            families: rests
                .iter()
                .map(|&rest| Family { name: rest.name(), placed: count(rest), nearest: None })
                .collect(),
            faults: findings.iter().map(|finding| finding.at).collect(),
            reading_counts: ReadingCounts::of(&readings),
            ..Layer::default()
        };
        if props.len() as u64 > budget.dots {
            let spots = (0..props.len()).map(|prop| (plan(foot(prop)), family(prop)));
            layer.binned_props = Density::of(frame, budget.side(props.len() as u64), spots);
        } else {
            layer.dots.extend(readings.iter().enumerate().map(|(index, &reading)| {
                let (id, scale) = (props[index].name.clone(), props[index].prop.scale);
                Dot { id, family: family(index), asset: "", at: foot(index), scale, reading: Some(reading) }
            }));
        }
        let highest = (0..props.len()).map(|prop| foot(prop).y).fold(f64::MIN, f64::max);
        let ceiling = if loaded.setup.headroom.is_some() { highest + pictures::CEILING_CLEARANCE } else { f64::MAX };
        let level = &loaded.dressing.level;
        html::html(&html::Page {
            title: &loaded.setup.first_model().file_name().unwrap_or_default().to_string_lossy(),
            seed: None,
            ok: findings.iter().all(|finding| finding.severity != Severity::Error),
            coordinates: Coordinates::Gltf,
            findings: &findings,
            close_ups: faults
                .par_iter()
                .take(MOST_CLOSE_UPS)
                .map(|fault| close_up(loaded, scene, fault.prop))
                .collect(),
            kinds: faults.iter().map(|fault| loaded.kind_of(fault.prop)).collect(),
            mends,
            diagnostics,
            backdrops: vec![Backdrop { frame, png: pictures::backdrop(level, frame, ceiling, budget.backdrop) }],
            layers: vec![layer],
            limits: strew_report::limits(&loaded.setup.checks),
            stages: timings
                .map(|(name, time)| StageTiming { name, ran: 1, cached: 0, busy_ms: time.as_secs_f64() * 1e3 })
                .into(),
        })
    }
}

/// Of each severity, the worst few of each kind and check come first, so that one cause does not take every close-up.
fn varied(loaded: &Loaded, faults: &[Fault]) -> Vec<Fault> {
    let mut seen = BTreeMap::<_, usize>::new();
    let mut with_order = Vec::from_iter(faults.iter().map(|fault| {
        let alike = seen.entry((loaded.kind_of(fault.prop), fault.finding.check)).or_default();
        *alike += 1;
        ((Reverse(fault.finding.severity), *alike > FIRST_OF_A_GROUP), fault)
    }));
    with_order.sort_by_key(|(order, _)| *order);
    with_order.into_iter().map(|(_, fault)| fault.clone()).collect()
}

/// A PNG of one prop among its neighbours.
pub(super) fn close_up(loaded: &Loaded, scene: &FoundScene, subject: usize) -> Vec<u8> {
    let (at, reach) = (scene.bounds(subject).centre(), (SURROUNDINGS * scene.bounds(subject).diagonal()).max(1.0));
    let distance = |prop: usize| {
        let bounds = scene.bounds(prop);
        (bounds.low - at).max(at - bounds.high).max(DVec3::ZERO).length()
    };
    let mut near = Vec::from_iter((0..scene.props().len()).filter(|&prop| prop != subject && distance(prop) < reach));
    // A copy in the same place would hide its colour.
    near.retain(|&prop| scene.bounds(prop) != scene.bounds(subject));
    near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let shown = [subject].into_iter().chain(near.into_iter().take(MOST_NEIGHBOURS)).map(|prop| {
        let found = &scene.props()[prop];
        CloseUpProp { mesh: found.shape, transform: found.prop.transform(), is_at_fault: prop == subject }
    });
    pictures::close_up_of(&loaded.dressing.level, at, reach, &Vec::from_iter(shown), |shape| {
        loaded.dressing.mesh(shape)
    })
}
