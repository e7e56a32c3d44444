//! Mends errors one at a time, from the ground up. A mend is kept only if the audit passes it and it spoils no other prop.

use crate::{
    doubts::Misreading,
    loaded::Loaded,
    restraint::{Outcome, check_bearer, check_load, check_reach, check_size, is_error},
    turns::{self, is_translation, moved},
};
use glam::{DAffine3, DVec3};
use std::collections::{BTreeMap, BTreeSet};
use strew_audit::found::{Fault, FoundScene, Remedy, Undo};
use strew_import::measure;
use strew_model::{Check, Diagnostic, Measure, settings::Rest};

/// A prop may have this many faults that each show only once the last is mended, as one that floats and is in a wall.
const MOST_STEPS: usize = 3;
/// One mend can make room for another, so the errors are gone through up to this many times.
const MOST_PASSES: usize = 4;
const MISREAD: &str = "the scene may have been misread, as the warning says, so it is not moved";

#[derive(Default)]
pub(super) struct Mends {
    /// How each prop that has moved goes through the world.
    pub motions: BTreeMap<usize, DAffine3>,
    /// The checks that each mended prop failed.
    pub mended: BTreeMap<usize, Vec<Check>>,
    /// The mended prop that each of the others moved with.
    pub carried: BTreeMap<usize, usize>,
    /// Why each of the other faulty props stays as it is.
    pub unmended: BTreeMap<usize, String>,
    /// The props that had an error before any was moved.
    pub faulty: BTreeSet<usize>,
    /// The warning that the scene may have been misread, from before any was moved.
    pub misreading: Option<Diagnostic>,
}

struct Mender<'a, 'b> {
    loaded: &'a Loaded<'a>,
    scene: &'b mut FoundScene<'a>,
    /// By shape, once one has been needed.
    measures: BTreeMap<usize, Measure>,
    /// The props that have an error now.
    faulty: BTreeSet<usize>,
    /// The errors of the props that are left alone, as they were at first.
    left: Vec<Fault>,
    /// Each prop that may be a part of another, with that other.
    hovering_parts: Vec<(usize, usize)>,
}

/// One way to mend a prop, which has been tried and taken back.
struct Trial {
    motion: DAffine3,
    carried: Vec<usize>,
    /// Among the props that it affects: how many more errors there are, then how many warnings the mended prop has.
    cost: (isize, usize),
    /// Whether it leaves no error among those, and no warning on the prop.
    is_whole_mend: bool,
}

/// Leaves `scene` mended. The props in `left_alone` are not moved, each for its reason.
pub(super) fn mend<'a>(
    loaded: &'a Loaded<'a>,
    scene: &mut FoundScene<'a>,
    left_alone: &BTreeMap<usize, String>,
) -> Mends {
    let (mut mends, mut left_alone) = (Mends::default(), left_alone.clone());
    let left = scene.faults_of(&Vec::from_iter(left_alone.keys().copied())).into_iter().filter(is_error).collect();
    let hovering_parts = (0..).zip(scene.props()).filter_map(|(part, it)| Some((part, it.may_be_part_of?))).collect();
    let mut mender = Mender { loaded, scene, measures: BTreeMap::new(), faulty: BTreeSet::new(), left, hovering_parts };
    for pass in 0..MOST_PASSES {
        let faults = mender.scene.faults();
        let errors = Vec::from_iter(faults.iter().filter(|fault| is_error(fault)));
        mender.faulty = errors.iter().map(|fault| fault.prop).collect();
        if pass == 0 {
            mends.faulty = mender.faulty.clone();
            if let Some(Misreading { warning, props }) = loaded.misreading(mender.scene, &faults) {
                mends.misreading = Some(warning);
                for prop in props {
                    left_alone.entry(prop).or_insert_with(|| MISREAD.into());
                }
            }
            mends.unmended.extend(left_alone.clone());
        }
        let mut waiting = Vec::from_iter(mender.faulty.iter().copied().filter(|prop| !left_alone.contains_key(prop)));
        // Not every check is run again on a part of the scene, so those that only a person can mend are noted now.
        for fault in errors.iter().filter(|fault| fault.finding.check == Check::Enclosed) {
            mends.unmended.insert(fault.prop, "only you can tell where it belongs".into());
            waiting.retain(|&prop| prop != fault.prop);
        }
        waiting.sort_by(|&a, &b| mender.scene.bounds(a).low.y.total_cmp(&mender.scene.bounds(b).low.y));
        // What is deepest in a wall comes out first, and brings with it whatever was pushed in with it.
        let depths = BTreeMap::from_iter(errors.iter().filter_map(|it| Some((it.prop, it.remedy.slide()?.length()))));
        waiting.sort_by(|a, b| depths.get(b).unwrap_or(&0.0).total_cmp(depths.get(a).unwrap_or(&0.0)));
        let mut has_mended = false;
        for prop in waiting {
            let errors = mender.errors_of(prop);
            if errors.is_empty() {
                continue;
            }
            match mender.best_trial(prop, &errors) {
                Ok(trial) => {
                    mender.keep(prop, &trial);
                    mends.record(prop, &errors, trial);
                    has_mended = true;
                }
                Err(reason) => drop(mends.unmended.insert(prop, reason)),
            }
        }
        if !has_mended {
            break;
        }
    }
    mends
}

impl Mends {
    /// Why a fault of the mended scene is still there.
    pub fn why_left(&self, fault: &Fault) -> &str {
        match self.unmended.get(&fault.prop) {
            _ if !is_error(fault) => "it is only a warning",
            Some(reason) => reason,
            None if !self.faulty.contains(&fault.prop) => {
                "it stands out only now that others are mended, so reseat the new scene"
            }
            None => "it depends on a prop that could not be mended",
        }
    }

    fn record(&mut self, prop: usize, errors: &[Fault], Trial { motion, carried, .. }: Trial) {
        self.unmended.remove(&prop);
        self.mended.entry(prop).or_default().extend(errors.iter().map(|fault| fault.finding.check));
        self.carried.extend(carried.iter().map(|&other| (other, prop)));
        for moved in carried.into_iter().chain([prop]) {
            self.motions.entry(moved).and_modify(|so_far| *so_far = motion * *so_far).or_insert(motion);
        }
    }
}

impl Mender<'_, '_> {
    fn why_meant(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let is_lowered = matches!(remedy, Remedy::Move(by) if by.y < 0.0);
        let hovers = is_lowered && self.loaded.setup.is_all_guessed && self.scene.kind_hovers(thing[0]);
        hovers.then_some("most of its kind touch nothing, like pickups").or_else(|| self.scene.why_meant(thing, remedy))
    }

    /// Adds to a prop's load the children that hover over it or over that load.
    fn add_hovering_parts(&self, prop: usize, load: &mut Vec<usize>) {
        // A parent comes before its children.
        for &(part, whole) in &self.hovering_parts {
            if (whole == prop || load.contains(&whole)) && part != prop && !load.contains(&part) {
                load.push(part);
            }
        }
    }

    fn errors_of(&self, prop: usize) -> Vec<Fault> {
        self.scene.faults_of(&[prop]).into_iter().filter(is_error).collect()
    }

    fn apply(&mut self, prop: usize, carried: &[usize], motion: DAffine3) -> Undo {
        let props = carried.iter().chain([&prop]).map(|&index| (index, moved(self.scene.props()[index].prop, motion)));
        self.scene.put(&Vec::from_iter(props))
    }

    fn keep(&mut self, prop: usize, trial: &Trial) {
        let affected = self.apply(prop, &trial.carried, trial.motion).affected();
        let errors = self.scene.faults_of(&affected).into_iter().filter(is_error);
        affected.iter().for_each(|index| _ = self.faulty.remove(index));
        self.faulty.extend(errors.map(|fault| fault.prop));
    }

    /// Of the ways that mend a prop, the first of those that leave least wrong. Otherwise, why the last failed.
    fn best_trial(&mut self, prop: usize, errors: &[Fault]) -> Result<Trial, String> {
        let unsure = |fault: &Fault| if let Remedy::Unsure(reason) = fault.remedy { Some(reason) } else { None };
        errors.iter().find_map(unsure).map_or(Ok(()), |reason| Err(reason.to_owned()))?;
        let remedy = errors[0].remedy;
        check_bearer(self.scene, prop, remedy, &self.faulty)?;
        let mut loads = self.scene.loads(prop, remedy);
        loads.iter_mut().for_each(|load| self.add_hovering_parts(prop, load));
        check_size(self.scene, prop, &loads[0])?;
        let motions = match remedy.slide() {
            Some(by) => {
                let ways = self.scene.ways_out(&[&loads[0][..], &[prop]].concat(), by);
                let motions = ways.into_iter().map(|by| self.first_motions(prop, Remedy::Move(by)));
                motions.collect::<Result<Vec<_>, _>>()?.concat()
            }
            None => self.first_motions(prop, remedy)?,
        };
        let (mut best, mut refusal) = (None::<Trial>, None);
        for (motion, load) in motions.into_iter().flat_map(|motion| loads.iter().map(move |load| (motion, load))) {
            let lift = match remedy {
                Remedy::Move(by) if by.y > 0.0 => self.scene.further_rise(prop, load),
                _ => 0.0,
            };
            let trial = self.trial(prop, load, remedy, DAffine3::from_translation(DVec3::Y * lift) * motion);
            match trial.and_then(|trial| check_reach(self.scene, &errors[0], trial.motion).map(|()| trial)) {
                Ok(trial) if best.as_ref().is_none_or(|best| trial.cost < best.cost) => best = Some(trial),
                Ok(_) => {}
                Err(reason) if *load == loads[0] => refusal = Some(reason),
                Err(_) => {}
            }
            if best.as_ref().is_some_and(|best| best.is_whole_mend) {
                break;
            }
        }
        best.ok_or_else(|| refusal.unwrap_or_else(|| "it has no face to lie on".into()))
    }

    /// The motions to try, the least change first.
    fn first_motions(&mut self, prop: usize, remedy: Remedy) -> Result<Vec<DAffine3>, String> {
        let (dressing, normal) = (&self.loaded.dressing, self.scene.ground_normal(prop));
        let (found, now) = (&dressing.props[prop], self.scene.props()[prop].prop);
        let mut onto_faces = |may_stand: bool| {
            let asset = self.measures.entry(found.shape).or_insert_with(|| measure(&dressing.mesh(found.shape)));
            turns::onto_faces(&now, asset, normal, may_stand)
        };
        Ok(match remedy {
            Remedy::Move(by) if found.rest == Rest::Fallen && !found.is_natural => {
                let by = DAffine3::from_translation(by);
                let mut turns =
                    Vec::from_iter([true, false].into_iter().filter_map(|it| onto_faces(it).first().copied()));
                turns.dedup();
                [by].into_iter().chain(turns.into_iter().map(|turn| by * turn)).collect()
            }
            Remedy::Move(by) => vec![DAffine3::from_translation(by)],
            Remedy::Lay => onto_faces(false),
            Remedy::Stand => {
                let (mesh, faces) = (dressing.mesh(found.shape), onto_faces(true));
                let upright = turns::upright(&now, &mesh, normal);
                // A mesh may be modelled at an angle, and turned by its node to stand level.
                let is_base = |turn: &DAffine3| {
                    found.rest == Rest::Placed
                        && !self.scene.is_kind_upright(prop)
                        && turns::sets_on_base(&now, &mesh, *turn)
                        && !turns::sets_on_base(&now, &mesh, upright[0])
                };
                faces.into_iter().find(is_base).map_or(upright, |turn| vec![turn])
            }
            Remedy::Unsure(reason) => return Err(reason.into()),
        })
    }

    /// Tries a motion, and any further moves that the audit then asks for, and takes them all back.
    fn trial(&mut self, prop: usize, carried: &[usize], remedy: Remedy, first: DAffine3) -> Result<Trial, String> {
        let (mut undos, mut motion, mut next) = (Vec::<Undo>::new(), DAffine3::IDENTITY, Some(first));
        let moving = [&[prop], carried].concat();
        check_load(self.scene, prop, carried, first)?;
        let is_guessed = !self.scene.props()[prop].is_vouched_for;
        let meant = is_guessed.then(|| self.why_meant(&moving, remedy)).flatten();
        let was_hidden = self.scene.is_hidden(prop);
        let must_stay_borne = remedy.slide().is_some() && self.scene.is_borne(&moving);
        let cut_before = self.scene.cut_by(&moving);
        let (mut joints, obstacle) = (self.scene.joints(&moving), self.scene.obstacle(prop, remedy));
        joints.retain(|&[_, other]| Some(other) != obstacle && !self.faulty.contains(&other));
        let mut touching = self.scene.touching(&moving);
        touching.retain(|(other, _)| !self.faulty.contains(other));
        while let Some(step) = next.filter(|_| undos.len() <= MOST_STEPS) {
            undos.push(self.apply(prop, carried, step));
            motion = step * motion;
            let asked = |fault: Fault| if let Remedy::Move(by) = fault.remedy { Some(by) } else { None };
            let by = if is_translation(step) {
                let errors = self.scene.faults_of(&moving).into_iter().filter(is_error);
                // Its load may be further into a wall than it was.
                let is_aside = |fault: &Fault| fault.finding.check == Check::Overlap && first.translation.y == 0.0;
                // Its lower parts may be deeper.
                let low = |index: usize| self.scene.bounds(index).low.y;
                let is_deeper = |fault: &Fault| fault.finding.check == Check::Buried && low(fault.prop) < low(prop);
                errors.filter(|fault| fault.prop == prop || is_aside(fault) || is_deeper(fault)).find_map(asked)
            } else {
                self.scene.rise_to_rest(prop, carried).map(|rise| DVec3::Y * rise)
            };
            next = by.map(DAffine3::from_translation);
        }
        let affected = BTreeSet::from_iter(undos.iter().flat_map(Undo::affected).chain([prop]));
        let faults = self.scene.faults_of(&Vec::from_iter(affected.iter().copied()));
        let newly_cut = self.scene.cut_by(&moving).difference(&cut_before).next().copied();
        let is_newly_hidden = self.scene.is_hidden(prop) && !was_hidden;
        let is_left_unborne = must_stay_borne && !self.scene.is_borne(&moving);
        let parted = joints.into_iter().find(|&[own, other]| !self.scene.touch(own, other));
        let left_behind = self.scene.left_in_the_air(&moving, &touching);
        let doubt =
            meant.or_else(|| is_guessed.then(|| self.scene.why_not_set_down(&moving, remedy, motion)).flatten());
        undos.into_iter().rev().for_each(|undo| self.scene.undo(undo));
        // The further moves may have added up to something that the first was not.
        check_load(self.scene, prop, carried, motion)?;
        let outcome = Outcome {
            prop,
            carried,
            remedy,
            motion,
            faults: &faults,
            is_newly_hidden,
            is_left_unborne,
            newly_cut,
            parted,
            left_behind,
        };
        outcome.check(self.scene, &self.faulty, &self.left)?;
        let errors = || faults.iter().filter(|fault| is_error(fault));
        let immovable =
            carried.iter().chain([&prop]).find_map(|&index| self.loaded.dressing.why_immovable(index, motion));
        immovable.map_or(Ok(()), |reason| Err(reason.to_owned()))?;
        // This comes last, so that its advice works.
        doubt.map_or(Ok(()), |doubt| Err(format!("{doubt}; if it is a slip, name it with `--also`")))?;
        let more_errors = errors().count() as isize - affected.intersection(&self.faulty).count() as isize;
        let warnings = faults.iter().filter(|fault| fault.prop == prop).count();
        Ok(Trial {
            motion,
            carried: carried.to_vec(),
            cost: (more_errors, warnings),
            is_whole_mend: errors().count() + warnings == 0,
        })
    }
}
