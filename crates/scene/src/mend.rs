//! Mends faulty props one at a time, from the ground up, and keeps a mend only if the audit passes it.

use crate::{
    auditor::{PropFinding, SceneAuditor, faults_by_prop},
    pose_search::{FaultyProp, HeightRange, PoseSearch, heights},
    rest_policy::{RestPolicy, Turning},
};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use strew_geometry::{Bounds, Hull, PlanGrid, Rect, plan};
use strew_import::{Platform, cut, measure, with_platforms};
use strew_model::{Catalogue, Check, Mesh, Pick, Prop, Terrain};

/// Props this far apart in plan, in metres, have nothing to do with each other.
const MARGIN: f64 = 0.05;

#[derive(Default)]
pub(super) struct Mends {
    /// How each mended prop moves through the world.
    pub motions: BTreeMap<usize, DAffine3>,
    /// Why each of the other faulty props stays as it is.
    pub unmended: BTreeMap<usize, String>,
}

struct Shape {
    mesh: Mesh,
    hull_vertices: Vec<DVec3>,
}

/// The scene while it is being mended.
struct WorkingScene<'a> {
    auditor: &'a SceneAuditor<'a>,
    shapes: Vec<Shape>,
    /// As they stand after the mends so far.
    props: Vec<Prop>,
    /// For each prop, where it may reach in any pose.
    reaches: Vec<Rect>,
    grid: PlanGrid,
}

/// What is around one faulty prop.
struct Neighbourhood {
    terrain: Terrain,
    /// The props around it that have no fault and must get none.
    passing: Vec<Prop>,
    faulty: Vec<Prop>,
}

pub(super) fn mend(auditor: &SceneAuditor, findings: &[PropFinding]) -> Mends {
    let faults = faults_by_prop(findings);
    let mut mends = Mends::default();
    let is_misplaced = |check: &Check| matches!(check, Check::WrongGround | Check::UnderCover | Check::Enclosed);
    let (misplaced, mut waiting): (Vec<usize>, Vec<usize>) =
        faults.keys().partition(|prop| faults[prop].iter().any(is_misplaced));
    mends.unmended.extend(misplaced.into_iter().map(|prop| (prop, "it must be moved by hand".into())));
    if waiting.is_empty() {
        return mends;
    }
    let dressing = &auditor.dressing;
    let mut scene = WorkingScene::new(auditor);
    let shapes: BTreeSet<usize> = waiting.iter().map(|&prop| dressing.props[prop].shape).collect();
    let catalogue = |shape: usize| (shape, Catalogue { assets: vec![measure(&scene.shapes[shape].mesh)] });
    let catalogues: BTreeMap<usize, Catalogue> = shapes.into_par_iter().map(catalogue).collect();
    waiting.sort_by(|&a, &b| scene.heights(&scene.props[a]).bottom.total_cmp(&scene.heights(&scene.props[b]).bottom));
    // One mend can make room for another, so that only a pass that mends nothing is the last.
    loop {
        let before = waiting.len();
        waiting.retain(|&index| {
            let (found, prop) = (&dressing.props[index], scene.props[index]);
            let (catalogue, faults) = (&catalogues[&found.shape], &faults[&index]);
            match scene.mended(&FaultyProp { name: &found.name, prop, rest: found.rest, catalogue, faults }) {
                Ok(mended) => {
                    mends.unmended.remove(&index);
                    mends.motions.extend((mended != prop).then(|| (index, motion(&prop, &mended))));
                    scene.props[index] = mended;
                    false
                }
                Err(reason) => {
                    mends.unmended.insert(index, reason);
                    true
                }
            }
        });
        if waiting.len() == before {
            return mends;
        }
    }
}

fn motion(from: &Prop, to: &Prop) -> DAffine3 {
    if from.rotation == to.rotation {
        DAffine3::from_translation(to.position() - from.position())
    } else {
        to.transform() * from.transform().inverse()
    }
}

impl<'a> WorkingScene<'a> {
    fn new(auditor: &'a SceneAuditor<'a>) -> Self {
        let dressing = &auditor.dressing;
        let with_hull = |mesh: Mesh| Shape { hull_vertices: Hull::of(&mesh.vertices).vertices, mesh };
        let shapes: Vec<_> =
            (0..dressing.shape_count()).into_par_iter().map(|shape| with_hull(dressing.mesh(shape))).collect();
        let reach = |prop: &Prop| {
            let (found, transform) = (&dressing.props[prop.id as usize], prop.transform());
            let bounds =
                Bounds::of(shapes[found.shape].hull_vertices.iter().map(|&point| transform.transform_point3(point)));
            match RestPolicy::of(found.rest).turning {
                Turning::Upright => bounds.in_plan().grown(MARGIN),
                Turning::OntoFace { .. } => Rect::around(plan(bounds.centre()), bounds.diagonal() / 2.0 + MARGIN),
            }
        };
        let reaches: Vec<Rect> = auditor.props.par_iter().map(reach).collect();
        let grid = PlanGrid::new(reaches.len(), Rect::EVERYWHERE, |prop| reaches[prop]);
        Self { auditor, shapes, props: auditor.props.clone(), reaches, grid }
    }

    fn shape(&self, prop: &Prop) -> &Shape {
        &self.shapes[self.auditor.dressing.props[prop.id as usize].shape]
    }

    fn heights(&self, prop: &Prop) -> HeightRange {
        heights(prop, &self.shape(prop).hull_vertices)
    }

    /// The prop as it should stand, or why it cannot.
    fn mended(&self, faulty_prop: &FaultyProp) -> Result<Prop, String> {
        let index = faulty_prop.prop.id as usize;
        let mut near = self.grid.near(self.reaches[index]);
        near.retain(|&other| self.reaches[other].overlaps(self.reaches[index]));
        let window = near.iter().fold(Rect::EMPTY, |window, &prop| window.union(self.reaches[prop]));
        let terrain = cut(&self.auditor.dressing.level, window);
        let near: Vec<Prop> = near.into_iter().map(|prop| self.props[prop]).collect();
        let at_fault: BTreeSet<usize> =
            self.auditor.audit_some(&terrain, &near, &[]).into_iter().map(|found| found.prop).collect();
        if !at_fault.contains(&index) {
            return Ok(faulty_prop.prop);
        }
        let others = near.into_iter().filter(|other| other.id != faulty_prop.prop.id);
        let (faulty, passing) = others.partition(|other| at_fault.contains(&(other.id as usize)));
        let neighbourhood = Neighbourhood { terrain, passing, faulty };

        let mut on = self.auditor.request.choice.on.clone();
        if on.is_empty() {
            on.push(Pick::Node("*".into()));
        }
        let on_props = self.ground_with_supports(faulty_prop, &neighbourhood).and_then(|terrain| {
            let on = on.iter().cloned().chain([Pick::Layer("*".into())]).collect();
            self.first_passing_pose(faulty_prop, &neighbourhood, &terrain, on).ok()
        });
        on_props.map_or_else(|| self.first_passing_pose(faulty_prop, &neighbourhood, &neighbourhood.terrain, on), Ok)
    }

    /// The ground together with the props that the faulty prop could come down on, if there are any.
    fn ground_with_supports(&self, faulty_prop: &FaultyProp, neighbourhood: &Neighbourhood) -> Option<Terrain> {
        let own = self.heights(&faulty_prop.prop);
        let supports = neighbourhood.passing.iter().chain(&neighbourhood.faulty).filter_map(|other| {
            let found = &self.auditor.dressing.props[other.id as usize];
            let theirs = self.heights(other);
            let is_beneath = theirs.bottom < own.bottom && theirs.top < own.top;
            let (mesh, transform) = (&self.shape(other).mesh, other.transform());
            is_beneath.then(|| Platform { layer: "props", name: found.name.clone(), mesh, transform })
        });
        let supports: Vec<Platform> = supports.collect();
        (!supports.is_empty()).then(|| with_platforms(&neighbourhood.terrain, &supports))
    }

    fn first_passing_pose(
        &self,
        faulty_prop: &FaultyProp,
        neighbourhood: &Neighbourhood,
        ground: &Terrain,
        on: Vec<Pick>,
    ) -> Result<Prop, String> {
        let search = PoseSearch::new(faulty_prop, ground, on).ok_or("none of its ground is under its centre")?;
        // What was wrong with a pose that seated says more than why another did not seat.
        let (mut fault, mut refusal) = (None, None);
        for attempt in search.all() {
            match attempt.map(|mended| (mended, self.fault(faulty_prop, &mended, neighbourhood))) {
                Ok((mended, None)) => return Ok(mended),
                Ok((_, found)) => fault = fault.or(found),
                Err(reason) => refusal = refusal.or(Some(reason.words().meaning.to_owned())),
            }
        }
        Err(fault.or(refusal).unwrap_or_else(|| "it has no face to rest on".into()))
    }

    /// What would be wrong, with the prop or with a neighbour that passes now, if it stood as `mended`.
    fn fault(&self, faulty_prop: &FaultyProp, mended: &Prop, neighbourhood: &Neighbourhood) -> Option<String> {
        let subjects = [&[*mended], &neighbourhood.passing[..]].concat();
        let findings = self.auditor.audit_some(&neighbourhood.terrain, &subjects, &neighbourhood.faulty);
        let index = mended.id as usize;
        match findings.into_iter().min_by_key(|found| found.prop != index) {
            Some(PropFinding { prop, finding }) if prop == index => {
                Some(format!("set down where it is, it {}", finding.message))
            }
            Some(PropFinding { finding, .. }) => Some(format!("once it is moved, {} {}", finding.id, finding.message)),
            None => self.auditor.dressing.why_immovable(index, motion(&faulty_prop.prop, mended)).map(str::to_owned),
        }
    }
}
