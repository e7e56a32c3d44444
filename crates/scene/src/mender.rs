//! Mends faulty props one at a time, from the ground up, and keeps a mend only if the audit passes it.

use super::attempts::{Attempts, Patient, heights};
use super::inspection::Inspection;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use strew_geometry::{Bounds, Hull, PlanGrid, Rect, plan};
use strew_import::{Platform, cut, measure, with_platforms};
use strew_model::{Catalogue, Check, Finding, Mesh, Pick, Prop, Terrain, settings::Rest};

/// Props this far apart in plan, in metres, have nothing to do with each other.
const MARGIN: f64 = 0.05;

#[derive(Default)]
pub(super) struct Mends {
    /// How each mended prop moves through the world.
    pub motions: BTreeMap<usize, DAffine3>,
    /// Why each of the other faulty props stays as it is.
    pub excuses: BTreeMap<usize, String>,
}

struct Mender<'a> {
    inspection: &'a Inspection<'a>,
    /// Each shape's mesh, and the vertices of its hull.
    shapes: Vec<(Mesh, Vec<DVec3>)>,
    /// As they stand after the mends so far.
    props: Vec<Prop>,
    /// For each prop, where it may reach in any pose.
    reaches: Vec<Rect>,
    grid: PlanGrid,
}

/// What is around one faulty prop.
struct Ward {
    terrain: Terrain,
    /// The props around it that have no fault and must get none.
    sound: Vec<Prop>,
    faulty: Vec<Prop>,
}

pub(super) fn mend(inspection: &Inspection, findings: &[(usize, Finding)]) -> Mends {
    let mut faults = BTreeMap::<usize, Vec<Check>>::new();
    findings.iter().for_each(|(prop, finding)| faults.entry(*prop).or_default().push(finding.check));
    let mut mends = Mends::default();
    let is_misplaced = |check: &Check| matches!(check, Check::WrongGround | Check::UnderCover);
    let (misplaced, mut waiting): (Vec<usize>, Vec<usize>) =
        faults.keys().partition(|prop| faults[prop].iter().any(is_misplaced));
    mends.excuses.extend(misplaced.into_iter().map(|prop| (prop, "it must be moved by hand".into())));
    if waiting.is_empty() {
        return mends;
    }
    let dressing = &inspection.dressing;
    let mut mender = Mender::new(inspection);
    let shapes: BTreeSet<usize> = waiting.iter().map(|&prop| dressing.props[prop].shape).collect();
    let catalogue = |shape: usize| (shape, Catalogue { assets: vec![measure(&mender.shapes[shape].0)] });
    let catalogues: BTreeMap<usize, Catalogue> = shapes.into_par_iter().map(catalogue).collect();
    waiting.sort_by(|&a, &b| mender.heights(&mender.props[a])[0].total_cmp(&mender.heights(&mender.props[b])[0]));
    // One mend can make room for another, so that only a pass that mends nothing is the last.
    loop {
        let before = waiting.len();
        waiting.retain(|&index| {
            let (found, prop) = (&dressing.props[index], mender.props[index]);
            let (catalogue, faults) = (&catalogues[&found.shape], &faults[&index]);
            match mender.treat(&Patient { name: &found.name, prop, rest: found.rest, catalogue, faults }) {
                Ok(mended) => {
                    mends.excuses.remove(&index);
                    mends.motions.extend((mended != prop).then(|| (index, motion(&prop, &mended))));
                    mender.props[index] = mended;
                    false
                }
                Err(excuse) => {
                    mends.excuses.insert(index, excuse);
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

impl<'a> Mender<'a> {
    fn new(inspection: &'a Inspection<'a>) -> Self {
        let dressing = &inspection.dressing;
        let with_hull = |mesh: Mesh| {
            let corners = Hull::of(&mesh.vertices).vertices;
            (mesh, corners)
        };
        let shapes: Vec<_> =
            (0..dressing.shape_count()).into_par_iter().map(|shape| with_hull(dressing.mesh(shape))).collect();
        let reach = |prop: &Prop| {
            let (found, transform) = (&dressing.props[prop.id as usize], prop.transform());
            let bounds = Bounds::of(shapes[found.shape].1.iter().map(|&point| transform.transform_point3(point)));
            match found.rest {
                Rest::Planted => bounds.in_plan().grown(MARGIN),
                Rest::Fallen | Rest::Placed => Rect::around(plan(bounds.centre()), bounds.diagonal() / 2.0 + MARGIN),
            }
        };
        let reaches: Vec<Rect> = inspection.props.par_iter().map(reach).collect();
        let grid = PlanGrid::new(reaches.len(), Rect::EVERYWHERE, |prop| reaches[prop]);
        Self { inspection, shapes, props: inspection.props.clone(), reaches, grid }
    }

    fn shape(&self, prop: &Prop) -> &(Mesh, Vec<DVec3>) {
        &self.shapes[self.inspection.dressing.props[prop.id as usize].shape]
    }

    fn heights(&self, prop: &Prop) -> [f64; 2] {
        heights(prop, &self.shape(prop).1)
    }

    /// The prop as it should stand, or why it cannot.
    fn treat(&self, patient: &Patient) -> Result<Prop, String> {
        let index = patient.prop.id as usize;
        let mut near = self.grid.near(self.reaches[index]);
        near.retain(|&other| self.reaches[other].overlaps(self.reaches[index]));
        let window = near.iter().fold(Rect::EMPTY, |window, &prop| window.union(self.reaches[prop]));
        let terrain = cut(&self.inspection.dressing.level, window);
        let near: Vec<Prop> = near.into_iter().map(|prop| self.props[prop]).collect();
        let at_fault: BTreeSet<usize> =
            self.inspection.judge(&terrain, &near, &[]).into_iter().map(|found| found.0).collect();
        if !at_fault.contains(&index) {
            return Ok(patient.prop);
        }
        let others = near.into_iter().filter(|other| other.id != patient.prop.id);
        let (faulty, sound) = others.partition(|other| at_fault.contains(&(other.id as usize)));
        let ward = Ward { terrain, sound, faulty };

        let mut on = self.inspection.request.choice.on.clone();
        if on.is_empty() {
            on.push(Pick::Node("*".into()));
        }
        let on_props = self.with_carriers(patient, &ward).and_then(|terrain| {
            let on = on.iter().cloned().chain([Pick::Layer("*".into())]).collect();
            self.first_sound(patient, &ward, &terrain, on).ok()
        });
        on_props.map_or_else(|| self.first_sound(patient, &ward, &ward.terrain, on), Ok)
    }

    /// The ground together with the props that the patient could come down on, if there are any.
    fn with_carriers(&self, patient: &Patient, ward: &Ward) -> Option<Terrain> {
        let [bottom, top] = self.heights(&patient.prop);
        let carriers = ward.sound.iter().chain(&ward.faulty).filter_map(|other| {
            let found = &self.inspection.dressing.props[other.id as usize];
            let [other_bottom, other_top] = self.heights(other);
            let is_beneath = other_bottom < bottom && other_top < top;
            let (mesh, transform) = (&self.shape(other).0, other.transform());
            is_beneath.then(|| Platform { layer: "props", name: found.name.clone(), mesh, transform })
        });
        let carriers: Vec<Platform> = carriers.collect();
        (!carriers.is_empty()).then(|| with_platforms(&ward.terrain, &carriers))
    }

    fn first_sound(&self, patient: &Patient, ward: &Ward, ground: &Terrain, on: Vec<Pick>) -> Result<Prop, String> {
        let attempts = Attempts::new(patient, ground, on).ok_or("none of its ground is under its centre")?;
        // What was wrong with a pose that seated says more than why another did not seat.
        let (mut objection, mut refusal) = (None, None);
        for attempt in attempts.all() {
            match attempt.map(|mended| (mended, self.objection(patient, &mended, ward))) {
                Ok((mended, None)) => return Ok(mended),
                Ok((_, found)) => objection = objection.or(found),
                Err(reason) => refusal = refusal.or(Some(reason.words().meaning.to_owned())),
            }
        }
        Err(objection.or(refusal).unwrap_or_else(|| "it has no face to rest on".into()))
    }

    fn objection(&self, patient: &Patient, mended: &Prop, ward: &Ward) -> Option<String> {
        let subjects = [&[*mended], &ward.sound[..]].concat();
        let findings = self.inspection.judge(&ward.terrain, &subjects, &ward.faulty);
        let index = mended.id as usize;
        match findings.into_iter().min_by_key(|(prop, _)| *prop != index) {
            Some((prop, finding)) if prop == index => Some(format!("set down where it is, it {}", finding.message)),
            Some((_, finding)) => Some(format!("once it is moved, {} {}", finding.id, finding.message)),
            None => self.inspection.dressing.why_immovable(index, motion(&patient.prop, mended)).map(str::to_owned),
        }
    }
}
