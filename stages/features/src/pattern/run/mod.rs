//! Pieces end to end along lines, with posts at their joints.

mod legs;
mod path;
mod pieces;
mod posts;
mod sections;

use super::{lines::joined, stock::Stock};
use glam::{DVec2, DVec3};
use legs::{Joint, address_at};
use path::Path;
use pieces::Fitter;
use posts::Post;
use sections::Section;
use serde::{Deserialize, Serialize};
use strew_geometry::{Outline, lift};
use strew_model::{
    Address, Code, Diagnostic, LayerDiagnostic, Pick, Proposal, Purpose, Terrain, picked,
    settings::{Course, Run},
};

/// No piece is made more than this many times as long as it was drawn.
pub(crate) const LONGEST_FIT: f64 = 2.5;
/// All of a layer's pieces are listed in memory at once.
const MOST_PIECES: f64 = 1e6;
/// A rim is followed to within this many metres.
const RIM_TOLERANCE: f64 = 0.03;
/// A run stops this many metres short of what a gap names, besides half its own thickness.
const CLEARANCE: f64 = 0.01;

/// What a run is laid along and among.
pub struct Setting<'a> {
    /// If it follows picks.
    pub rim: &'a [[DVec3; 2]],
    /// One for each of its gaps, if that names picks.
    pub gaps: &'a [Option<&'a Outline>],
    pub level: &'a Terrain,
    pub on: &'a [Pick],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunPlan {
    /// Each with its entry of the mix.
    pub places: Vec<(usize, Proposal)>,
    /// The positions of the gaps that no line comes to.
    idle_gaps: Vec<usize>,
    /// The middle of each leg that is too short for a piece.
    empty_legs: Vec<DVec3>,
}

pub fn plan(run: &Run, setting: &Setting, stock: &Stock, address: Address) -> Result<RunPlan, Diagnostic> {
    let (paths, address) = (paths(run, setting.rim), address.purpose(Purpose::Run));
    let [least, most] =
        stock.sizes().fold([DVec3::MAX, DVec3::ZERO], |[least, most], it| [least.min(it), most.max(it)]);
    let pieces = paths.iter().map(Path::length).sum::<f64>() / least.x;
    if pieces > MOST_PIECES {
        let message = format!("the run may need {pieces:.0} pieces, and the most is {MOST_PIECES}");
        return Err(Code::PastLimit.error(message).help("check `along`, and the family's `front`, `unit` and `scale`"));
    }
    let is_ground = picked(setting.on, &setting.level.surfaces);
    let mut plan = RunPlan { idle_gaps: (0..run.gaps.len()).collect(), ..RunPlan::default() };
    for path in &paths {
        let mut openings = Vec::new();
        for (number, (gap, outline)) in run.gaps.iter().zip(setting.gaps).enumerate() {
            let found = sections::openings(path, gap, *outline, most.z / 2.0 + CLEARANCE);
            plan.idle_gaps.retain(|&idle| idle != number || found.is_empty());
            openings.extend(found);
        }
        let corners = if run.smooth { Vec::new() } else { sections::corners(path, most.x) };
        for section in sections::sections(path, &corners, openings, most.x) {
            let group = address_at(address, path.at(section.stops[0])).named("section").0;
            let fitter = Fitter {
                run,
                ground: &setting.level.ground,
                is_ground: &is_ground,
                has_heights: !setting.rim.is_empty(),
                group,
            };
            plan.lay(path, section, &fitter, stock, address);
        }
    }
    // Where two lines end at one point, they share a post.
    plan.places.sort_by_key(|(_, place)| place.id);
    plan.places.dedup_by_key(|(_, place)| place.id);
    Ok(plan)
}

fn paths(run: &Run, rim: &[[DVec3; 2]]) -> Vec<Path> {
    let lines: Vec<Path> = match &run.along {
        Course::Paths(paths) => {
            let closed = |path: &Vec<DVec2>| {
                let back = path.first().filter(|_| run.closed && path.len() > 2);
                Path::new(path.iter().chain(back).map(|&point| lift(point, 0.0)).collect())
            };
            paths.iter().filter_map(closed).collect()
        }
        Course::EdgeOf(_) => joined(rim, -1.0)
            .into_iter()
            .filter_map(|line| Path::new(closed_if_near(line))?.simplified(RIM_TOLERANCE))
            .collect(),
    };
    let shaped = |path: Path| {
        let path = if run.smooth { path.smoothed()? } else { path };
        if run.offset == 0.0 { Some(path) } else { path.shifted(run.offset) }
    };
    lines.into_iter().filter_map(shaped).collect()
}

/// Separate meshes meet only to within rounding.
fn closed_if_near(mut line: Vec<DVec3>) -> Vec<DVec3> {
    if let [first, .., last] = &mut line[..]
        && first.distance(*last) < RIM_TOLERANCE
    {
        *last = *first;
    }
    line
}

impl RunPlan {
    fn lay(&mut self, path: &Path, mut section: Section, fitter: &Fitter, stock: &Stock, address: Address) {
        let (run, last) = (fitter.run, section.stops.len() - 1);
        let post = |stop: usize| {
            let is_end = !section.is_loop && (stop == 0 || stop == last);
            let id = address_at(address, path.at(section.stops[if section.is_loop { stop % last } else { stop }])).0;
            Some(Post { id, drawn: stock.draw_of(if is_end { run.ends } else { run.posts }?, id)? })
        };
        let posts = Vec::from_iter((0..=last).map(post));
        let half = |stop: usize| posts[stop].map_or(0.0, |post| post.drawn.size().x / 2.0);
        // A gap is clear between the outer faces of its posts.
        section.stops[0] += if section.at_gap[0] { half(0) } else { 0.0 };
        section.stops[last] -= if section.at_gap[1] { half(last) } else { 0.0 };
        let joint = |stop: usize| Joint { at: path.at(section.stops[stop]), post: posts[stop] };
        let (mut spans, mut is_loop) = (Vec::new(), section.is_loop);
        for (leg, ends) in section.stops.windows(2).enumerate() {
            let divided =
                legs::divide((path, [ends[0], ends[1]]), (joint(leg), half(leg) + half(leg + 1)), run, stock, address);
            if divided.is_empty() {
                self.empty_legs.push(path.at(ends[0].midpoint(ends[1])));
                self.places.extend(fitter.places(&std::mem::take(&mut spans), joint(leg), false));
                is_loop = false;
            }
            spans.extend(divided);
        }
        self.places.extend(fitter.places(&spans, joint(last), is_loop));
    }

    /// What the layer with this name should be told of. `show` writes a position for people.
    pub fn warnings(&self, layer: &str, show: impl Fn(DVec3) -> String) -> Vec<LayerDiagnostic> {
        let idle = self.idle_gaps.iter().map(|number| {
            let warning = Code::NoEffect.warning(format!("the run of `{layer}` does not come to this gap"));
            warning
                .help("put it within 3 m of the line, or name something that the line crosses")
                .about(format!("run.gaps.{number}"))
        });
        let empty = self.empty_legs.first().map(|&first| {
            let (count, first) = (self.empty_legs.len(), show(first));
            let warning = Code::Shortfall.warning(format!(
                "`{layer}` leaves {count} of its stretches open, which are too short for a piece; one is at {first}"
            ));
            warning.help(r#"use shorter pieces or `fit = "stretch"`, or move its corners and gaps apart"#).about("run")
        });
        idle.chain(empty).collect()
    }
}
