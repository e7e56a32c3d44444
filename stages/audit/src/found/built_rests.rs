//! How the props of a build's export rest. The export does not say, so each layer is tried against a build's own checks.

use super::{
    SceneProp,
    built::{passes, rules_of_a_build},
};
use crate::{AssetShape, Rules};
use glam::DVec3;
use rayon::prelude::*;
use std::cmp::Reverse;
use strew_model::{
    Check, Terrain,
    settings::{Audit, CheckSetting, Rest},
};

/// The ways of resting that are told apart. In a scene, a placed prop may lean too.
const WAYS: [Rest; 4] = [Rest::Placed, Rest::Planted, Rest::Fallen, Rest::Attached];
const FALLEN: usize = 2;
/// No more uses of one asset in one layer are tried.
const SAMPLE: usize = 64;
/// A layer has a further way of resting if that fits this many more of its props. Fewer may have been moved by hand.
const FEWEST_GAINED: usize = 3;
/// A prop that was sunk or tipped by hand may pass under another way. So that way must fit this share more of the uses of
/// some assets...
const STYLE_SHARE: f64 = 0.25;
/// ...and this share more of the layer.
const LEAST_SHARE: f64 = 0.03;
/// The cosine of 30 degrees. A prop that lies well with its up further over than this has fallen, and was not just tipped.
const OVERTURNED: f64 = 0.866;
/// A fallen prop is known by the face that it lies on, even if it is bedded in this deep.
const DEEP_BED_IN: f64 = 0.25;
/// On a flat floor, only its bed-in tells a planted prop from a placed one. A placed one is less than this many metres deep.
const LEAST_BED: f64 = 0.003;

/// Some uses of one asset in one layer, and how many of them pass under each of `WAYS`.
#[derive(Default)]
struct Trial {
    tried: usize,
    passed: [usize; WAYS.len()],
    /// Those that would pass for fallen with a deep bed-in.
    lie_well: usize,
    /// Those of them that are on another face than their base.
    overturned: usize,
}

/// The props that rest in another way than they were taken to, each with that way. Each of `layers` lists the uses of
/// each of its assets.
pub fn corrected_rests(
    terrain: &Terrain,
    shapes: &[AssetShape],
    props: &[SceneProp],
    layers: &[Vec<Vec<usize>>],
) -> Vec<(usize, Rest)> {
    let mut unbedded = Audit::default();
    unbedded.adjust(&[(Check::Buried, CheckSetting { threshold: Some(LEAST_BED), severity: None })]);
    let demands = WAYS.map(|rest| match rest {
        Rest::Placed => (rules_of_a_build(rest), unbedded.clone()),
        _ => (rules_of_a_build(rest), Audit::default()),
    });
    let deeply_bedded = Rules { bed_in: DEEP_BED_IN, ..rules_of_a_build(Rest::Fallen) };
    let try_all_ways = |uses: &Vec<usize>| {
        let mut trial = Trial::default();
        for found in uses.iter().step_by(uses.len().div_ceil(SAMPLE)).map(|&index| &props[index]) {
            let fits = demands.each_ref().map(|(rules, checks)| passes(terrain, shapes, found, rules, checks, 0.0));
            let [placed, planted, fallen, _] = fits;
            let lies_well = fallen || passes(terrain, shapes, found, &deeply_bedded, &Audit::default(), 0.0);
            trial.tried += 1;
            trial.lie_well += usize::from(lies_well);
            trial.passed.iter_mut().zip(fits).for_each(|(passed, fits)| *passed += usize::from(fits));
            trial.overturned +=
                usize::from(lies_well && !placed && !planted && (found.prop.turn() * DVec3::Y).y < OVERTURNED);
        }
        trial
    };
    let mut corrected = Vec::new();
    for assets in layers {
        let is_guessed = |&way: &usize| assets.iter().flatten().any(|&index| props[index].rest == WAYS[way]);
        let mut trials: Vec<Trial> = assets.par_iter().map(try_all_ways).collect();
        // Where nothing is overturned, a deep prop is likelier to have been sunk by hand.
        if has_fallen(&trials) {
            trials.iter_mut().for_each(|trial| trial.passed[FALLEN] = trial.lie_well);
        }
        let ways = ways_in_use(&trials, (0..WAYS.len()).filter(is_guessed).collect());
        // An asset that fits no way goes with the rest of its layer, unless its guess fits some of those.
        let is_in_use = |rest: Rest| (0..WAYS.len()).any(|way| WAYS[way] == rest && passed(&trials, way) > 0);
        let fallback = ways.first().copied().filter(|&way| is_in_use(WAYS[way]));
        for (uses, trial) in assets.iter().zip(&trials) {
            let fitting = ways.iter().copied().filter(|&way| trial.passed[way] > 0);
            let best = fitting.min_by_key(|&way| Reverse(trial.passed[way]));
            let Some(best) = best.or(fallback.filter(|_| !is_in_use(props[uses[0]].rest))).map(|way| WAYS[way]) else {
                continue;
            };
            corrected.extend(uses.iter().filter(|&&index| props[index].rest != best).map(|&index| (index, best)));
        }
    }
    corrected
}

fn passed(trials: &[Trial], way: usize) -> usize {
    trials.iter().map(|trial| trial.passed[way]).sum()
}

fn has_fallen(trials: &[Trial]) -> bool {
    trials.iter().map(|trial| trial.overturned).sum::<usize>() >= FEWEST_GAINED
}

/// Adds to the `ways` that were guessed for a layer those that it shows (greedy set cover). The commonest comes first.
fn ways_in_use(trials: &[Trial], mut ways: Vec<usize>) -> Vec<usize> {
    let in_layer = trials.iter().map(|trial| trial.tried).sum::<usize>() as f64;
    let gain = |way: usize, known: &[usize]| {
        let (mut gained, mut of_assets) = (0, 0);
        for trial in trials {
            let more = trial.passed[way].saturating_sub(known.iter().map(|&it| trial.passed[it]).max().unwrap_or(0));
            (gained, of_assets) = (gained + more, of_assets + if more > 0 { trial.tried } else { 0 });
        }
        let least = match WAYS[way] {
            Rest::Attached => STYLE_SHARE * in_layer,
            Rest::Fallen if has_fallen(trials) => 0.0,
            _ => (STYLE_SHARE * of_assets as f64).max(LEAST_SHARE * in_layer),
        };
        (gained >= FEWEST_GAINED && gained as f64 >= least).then_some((way, gained))
    };
    // Nearly anything that touches the level passes for attached, so that is tried last.
    let order = |&(way, gained): &(usize, usize)| (WAYS[way] == Rest::Attached, Reverse(gained));
    while let Some((way, _)) = (0..WAYS.len()).filter_map(|way| gain(way, &ways)).min_by_key(order) {
        ways.push(way);
    }
    ways.sort_by_key(|&way| Reverse(passed(trials, way)));
    ways
}
