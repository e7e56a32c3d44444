//! The report on an audited scene.

use crate::{audited::Audited, auditor::SceneAuditor};
use rayon::prelude::*;
use std::time::Duration;
use strew_geometry::{Rect, plan};
use strew_model::{Coordinates, Finding, Reading, ReadingCounts, settings::Rest};
use strew_report::{
    html::{Backdrop, Budget, Density, Dot, Family, Layer, MOST_CLOSE_UPS, Page, StageTiming, html},
    pictures::{self, CloseUpProp},
};

pub(super) fn page(
    auditor: &SceneAuditor,
    readings: &[Reading],
    audited: &Audited,
    timings: [(&str, Duration); 2],
) -> Vec<u8> {
    let (dressing, props, budget) = (&auditor.dressing, &auditor.props, Budget::among(1));
    let count = |rest: Rest| dressing.props.iter().filter(|found| found.rest == rest).count() as u64;
    // A scene has no families, so its props go by the way that they rest.
    let rests: Vec<Rest> = Rest::ALL.into_iter().filter(|&rest| count(rest) > 0).collect();
    let family = |prop: usize| rests.iter().take_while(|&&rest| rest != dressing.props[prop].rest).count();
    let bounds = Rect::of(props.iter().map(|prop| plan(prop.spot)));
    let frame = pictures::frame(bounds);
    let mut layer = Layer {
        name: "props",
        bounds,
        families: rests.iter().map(|&rest| Family { name: rest.name(), placed: count(rest), nearest: None }).collect(),
        faults: audited.findings.iter().map(|finding| finding.at).collect(),
        reading_counts: ReadingCounts::of(readings),
        ..Layer::default()
    };
    if props.len() as u64 > budget.dots {
        let spots = props.iter().enumerate().map(|(index, prop)| (plan(prop.spot), family(index)));
        layer.binned_props = Density::of(frame, budget.side(props.len() as u64), spots);
    } else {
        layer.dots.extend(readings.iter().map(|&reading| {
            let index = reading.id as usize;
            let (id, at, scale) = (dressing.props[index].name.clone(), props[index].spot, props[index].scale);
            Dot { id, family: family(index), asset: "", at, scale, reading: Some(reading) }
        }));
    }
    let close_up = |finding: &Finding| {
        // Names need not be unique. Of several namesakes, the close-up takes the nearest.
        let close_up_props = dressing.props.iter().zip(props).map(|(found, prop)| CloseUpProp {
            mesh: found.shape,
            transform: prop.transform(),
            is_at_fault: found.name == finding.id,
        });
        pictures::close_up(&dressing.level, finding.at, close_up_props, |shape| dressing.mesh(shape))
    };
    let highest = props.iter().map(|prop| prop.spot.y).fold(f64::MIN, f64::max);
    let ceiling = if auditor.request.headroom.is_some() { highest + pictures::CEILING_CLEARANCE } else { f64::MAX };
    html(&Page {
        title: &auditor.request.level.file_name().unwrap_or_default().to_string_lossy(),
        ok: audited.ok,
        coordinates: Coordinates::Gltf,
        findings: &audited.findings,
        close_ups: audited.findings.par_iter().take(MOST_CLOSE_UPS).map(close_up).collect(),
        diagnostics: &audited.diagnostics,
        backdrops: vec![Backdrop { frame, png: pictures::backdrop(&dressing.level, frame, ceiling, budget.backdrop) }],
        layers: vec![layer],
        limits: strew_report::limits(&auditor.request.checks),
        stages: timings
            .map(|(name, time)| StageTiming { name, ran: 1, cached: 0, busy_ms: time.as_secs_f64() * 1e3 })
            .into(),
    })
}
