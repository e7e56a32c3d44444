//! Notices a scene that has been misread: in the wrong unit, on its side, or with the wrong nodes taken for props.

use crate::loaded::Loaded;
use glam::DVec3;
use std::collections::BTreeSet;
use strew_audit::found::{Fault, FoundScene, SceneProp};
use strew_geometry::{DisjointSets, PlanGrid, Rect};
use strew_model::{Check, Code, Diagnostic, Severity, Surface, name_words};

/// Few scenes have props of which half are longer than this many metres, if trees and rocks are left aside...
const LARGEST_USUAL_PROP: f64 = 15.0;
/// ...and those may be this many times as long.
const NATURE_IS_LARGER: f64 = 3.0;
/// People do not leave this share of a scene's props faulty, or faults in this many places for each prop...
const MOST_FAULTY_NODES: f64 = 0.3;
const MOST_FAULTY_PLACES: f64 = 0.05;
/// ...unless that is only a few.
const FEW_FAULTS: usize = 12;
/// A kind of rock or plant is mostly sound if no more than this share of it is faulty.
const MOST_FAULTY_OF_A_KIND: f64 = 0.25;
/// In metres.
const ONE_PLACE: f64 = 0.05;
/// Fewer props than this say nothing of which way is up.
const FEWEST_FOR_UP: usize = 6;
/// The cosine of 30 degrees. A face that is nearer than this to an axis faces along it.
const FACING: f64 = 0.866;
/// Props stand on one floor if their lowest points are within this share of the median prop's length.
const SAME_FLOOR: f64 = 0.25;
/// People do not leave over this share of a room's props in something, unless that is fewer than so many.
const MOST_JOINED: f64 = 0.6;
const FEWEST_PARTS: usize = 6;
const CHECK_THE_GUESS: &str = "check the file from `strew audit --write-settings FILE`, then give it to `--settings`";
const FLOORS: [&str; 3] = ["floor", "ground", "terrain"];

/// A sign that the findings are likelier to come from a misreading than from the scene.
pub(super) struct Misreading {
    pub warning: Diagnostic,
    /// The props that it may have put at fault, which are not to be moved.
    pub props: Vec<usize>,
}

impl Loaded<'_> {
    pub(super) fn misreading(&self, scene: &FoundScene, faults: &[Fault]) -> Option<Misreading> {
        if let Some(warning) = self.odd_up(scene).or_else(|| self.odd_unit(scene).filter(|_| self.setup.is_all_guessed))
        {
            return Some(Misreading { warning, props: (0..scene.props().len()).collect() });
        }
        let faulty = self.gravely_faulty(scene, faults);
        let misguessed = |warning| Misreading { warning, props: self.maybe_misguessed(&faulty) };
        self.odd_guess(scene, &faulty).map(misguessed).or_else(|| self.one_model(scene, &faulty))
    }

    /// All but the rocks and plants of kinds that are mostly sound.
    fn maybe_misguessed(&self, faulty: &[usize]) -> Vec<usize> {
        let props = &self.dressing.props;
        let mut kinds = vec![[0.0_f64; 2]; self.dressing.kinds.len()];
        props.iter().for_each(|found| kinds[found.kind][0] += 1.0);
        faulty.iter().for_each(|&prop| kinds[props[prop].kind][1] += 1.0);
        // A wrong guess at a name is wrong for its whole kind.
        let is_read_rightly = |prop: usize| {
            let [all, faulty] = kinds[props[prop].kind];
            props[prop].is_natural && faulty.max(1.0) <= MOST_FAULTY_OF_A_KIND * all
        };
        (0..props.len()).filter(|&prop| !is_read_rightly(prop)).collect()
    }

    /// The props whose faults may come from a wrong guess. A copy is one whatever it is taken for.
    fn gravely_faulty(&self, scene: &FoundScene, faults: &[Fault]) -> Vec<usize> {
        let is_grave = |it: &&Fault| it.finding.severity == Severity::Error || it.finding.check == Check::WrongGround;
        let is_guessed =
            |it: &&Fault| !self.dressing.props[it.prop].is_from_a_build && scene.copies_of(it.prop).next().is_none();
        let errors = faults.iter().filter(is_grave).filter(is_guessed);
        Vec::from_iter(BTreeSet::from_iter(errors.map(|fault| fault.prop)))
    }

    /// Says so if so many props have errors that the guess at which nodes are props is likelier to be wrong.
    fn odd_guess(&self, scene: &FoundScene, faulty: &[usize]) -> Option<Diagnostic> {
        let props = &self.dressing.props;
        let is_over = |count: usize, share: f64| count > FEW_FAULTS && count as f64 > share * props.len() as f64;
        let is_odd = self.setup.is_all_guessed
            && (is_over(faulty.len(), MOST_FAULTY_NODES) || is_over(places(scene, faulty), MOST_FAULTY_PLACES));
        let message = format!(
            "{} of {} props seem misplaced or have no ground, so some nodes may be taken for the wrong thing",
            faulty.len(),
            props.len()
        );
        is_odd.then(|| Code::AmbiguousFile.warning(message).help(CHECK_THE_GUESS))
    }

    /// Says so if some of the faults may be in the parts of a car or a figure. Most of those are in each other.
    fn one_model(&self, scene: &FoundScene, faulty: &[usize]) -> Option<Misreading> {
        let is_made = |found: &SceneProp| !found.is_natural && !found.is_from_a_build;
        let made = Vec::from_iter((0..scene.props().len()).filter(|&prop| is_made(&scene.props()[prop])));
        let joined = made.iter().filter(|&&prop| scene.is_let_into_something(prop)).count();
        let may_be_part = |&prop: &usize| !scene.is_kind_loose(prop) && !scene.props()[prop].is_vouched_for;
        let props = Vec::from_iter(made.iter().copied().filter(may_be_part));
        let is_odd = self.setup.is_all_guessed
            && joined >= FEWEST_PARTS
            && joined as f64 > MOST_JOINED * made.len() as f64
            && faulty.iter().any(|prop| props.binary_search(prop).is_ok());
        let message =
            format!("{joined} of {} props are in something, so they may be the parts of one model", made.len());
        is_odd.then(|| Misreading { warning: Code::AmbiguousFile.warning(message).help(CHECK_THE_GUESS), props })
    }

    /// Says so if what is named as a floor faces along Z. With no such name, the level must face that way, and far more
    /// props begin at one Z than at one height.
    fn odd_up(&self, scene: &FoundScene) -> Option<Diagnostic> {
        let boxes = Vec::from_iter((0..scene.props().len()).map(|prop| scene.bounds(prop)));
        (!self.setup.has_up && boxes.len() >= FEWEST_FOR_UP).then_some(())?;
        let sorted = |mut values: Vec<f64>| {
            values.sort_by(f64::total_cmp);
            values
        };
        let band = SAME_FLOOR * sorted(boxes.iter().map(|it| it.size().max_element()).collect())[boxes.len() / 2];
        let most_on_one_floor = |axis: usize| {
            let lows = sorted(boxes.iter().map(|it| it.low[axis]).collect());
            let in_band = |(first, low): (usize, &f64)| lows[first..].partition_point(|&it| it <= low + band);
            lows.iter().enumerate().map(in_band).max().unwrap_or(0)
        };
        let level = &self.dressing.level;
        let is_floor =
            |surface: &Surface| name_words(surface.name()).last().is_some_and(|it| FLOORS.contains(&it.as_str()));
        let floors = Vec::from_iter(level.surfaces.iter().map(is_floor));
        let faces_along_z = |counts: &dyn Fn(u32) -> bool| {
            let [along_z, up] = [DVec3::Z, DVec3::Y].map(|way| {
                let facets = level.ground.facets_of(counts).filter(|facet| facet.normal().dot(way) > FACING);
                facets.map(|facet| facet.cross().length()).sum::<f64>()
            });
            along_z > up
        };
        let do_props_agree = || 2 * most_on_one_floor(2) > 3 * most_on_one_floor(1);
        let has_floors = floors.contains(&true);
        let is_on_its_side = level.ground.height_fields().is_empty()
            && (has_floors || do_props_agree())
            && faces_along_z(&|surface| floors[surface as usize] || !has_floors);
        let message = format!("{}: it seems to lie on its side", self.setup.first_model().display());
        let help = "if Z is up in the file, add `--up z`; `--up y` says that Y is";
        is_on_its_side.then(|| Code::SuspectAsset.warning(message).help(help))
    }

    /// Warns of props so large that the file cannot be in the unit that it was read in.
    pub(super) fn odd_unit(&self, scene: &FoundScene) -> Option<Diagnostic> {
        let size = |(index, found): (usize, &SceneProp)| {
            scene.bounds(index).size().max_element() / if found.is_natural { NATURE_IS_LARGER } else { 1.0 }
        };
        let large = scene.props().iter().enumerate().map(size).filter(|&size| size > LARGEST_USUAL_PROP).count();
        let path = self.setup.first_model();
        let message =
            format!("{}: most props are over {LARGEST_USUAL_PROP} m long, so it may not be in metres", path.display());
        let help = "if it is in centimetres, add `--unit cm`; `--unit 1` says that it is in metres";
        (!self.setup.has_unit && 2 * large > scene.props().len())
            .then(|| Code::SuspectAsset.warning(message).help(help))
    }
}

/// In how many places some props are. Those whose boxes nearly meet are in one, as the parts of a thing are.
fn places(scene: &FoundScene, props: &[usize]) -> usize {
    let boxes = Vec::from_iter(props.iter().map(|&prop| scene.bounds(prop)));
    let grid = PlanGrid::new(boxes.len(), Rect::EVERYWHERE, |index| boxes[index].in_plan());
    let mut sets = DisjointSets::new(boxes.len());
    for (index, own) in boxes.iter().enumerate() {
        let is_level = |other: &usize| {
            boxes[*other].low.y < own.high.y + ONE_PLACE && own.low.y < boxes[*other].high.y + ONE_PLACE
        };
        let window = own.in_plan().grown(ONE_PLACE);
        let near = grid.near(window).into_iter().filter(|&other| boxes[other].in_plan().overlaps(window));
        near.filter(is_level).for_each(|other| sets.join(index, other));
    }
    sets.groups().len()
}
