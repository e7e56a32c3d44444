//! Notices the assets that are out of scale or modelled on their sides, and finds the key that mends each.

use crate::{MeasuredFamily, family::scales, kinds, names_asset};
use glam::DVec3;
use std::collections::BTreeMap;
use strew_model::{
    Code, Diagnostic, Measure, last_step,
    settings::{Axes, Range, Rest, Sizing},
};

/// In metres, the sizes that a prop is likely to have when its name does not tell.
const SMALLEST: f64 = 0.005;
const LARGEST_LOOSE: f64 = 10.0;
const LARGEST: f64 = 60.0;
/// The commonest slip is a factor of 100, so such a prop is suspect at any size if it is this far from the median.
const OUTLIER_RATIO: f64 = 50.0;
/// A kit of likely sizes may have pieces this many times its median.
const USUAL_RATIO: f64 = 8.0;
/// A tall thing lies if it is this many times as long as it is high or wide...
const LYING_RATIO: f64 = 1.5;
/// ...or if its pivot is within this share of one end of its box, and at least this share up the box's side.
const AT_END: f64 = 0.1;
const UP_THE_SIDE: f64 = 0.3;
/// Keeps a warning to a line or two.
const MOST_NAMED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    OutOfScale,
    OnItsSide,
}

pub struct Suspect {
    /// Indexes the family's assets.
    pub asset: usize,
    pub fault: Fault,
    /// Its name, with what was measured.
    shown: String,
    mend: &'static str,
}

/// The family's assets that look wrong, but for those that are `intended`. `rest` is none for a pack with no pipeline.
pub fn of(family: &MeasuredFamily, rest: Option<Rest>) -> Vec<Suspect> {
    let is_intended = |path: &str| family.settings.intended.iter().any(|pattern| names_asset(pattern, path));
    let (usual, mut found) = (usual_sizes(family, rest), Vec::new());
    for choice in family.pool.choices.iter().filter(|choice| !is_intended(&family.asset(choice.asset).path)) {
        let (path, measure, asset) =
            (&family.asset(choice.asset).path, family.measure(choice.asset), choice.asset.into());
        if let Some(mend) = mend_of_scale(family, measure, kinds::likely_sizes(path).unwrap_or(usual)) {
            let shown = format!("{} ({:.3} m)", last_step(path), scaled_size(family, measure));
            found.push(Suspect { asset, fault: Fault::OutOfScale, shown, mend });
        }
        if let Some(tips) = lying_tips(path, measure, rest) {
            let mend = mend_of_side(family.settings.axes, &tips);
            found.push(Suspect { asset, fault: Fault::OnItsSide, shown: last_step(path).into(), mend });
        }
    }
    found
}

/// One for each mend.
pub fn warnings(family: &MeasuredFamily, suspects: &[Suspect]) -> Vec<Diagnostic> {
    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    suspects.iter().for_each(|it| groups.entry((it.fault, it.mend)).or_default().push(&it.shown));
    let warning = |((fault, mend), names): ((Fault, &str), Vec<&str>)| {
        let what = match fault {
            Fault::OutOfScale => "out of scale, so likely in the wrong unit",
            Fault::OnItsSide => "likely modelled on its side",
        };
        let mut message = format!("{what}: {}", names[..names.len().min(MOST_NAMED)].join(", "));
        message.extend((names.len() > MOST_NAMED).then(|| format!(" and {} more", names.len() - MOST_NAMED)));
        let own = if names.len() < family.pool.choices.len() { "in a family for just these, " } else { "" };
        Code::SuspectAsset.warning(message).help(format!("{own}{mend}; or if it is meant, list them in `intended`"))
    };
    groups.into_iter().map(warning).collect()
}

/// Its longest side, at the middle of its scales.
fn scaled_size(family: &MeasuredFamily, asset: &Measure) -> f64 {
    let [low, high] = scales(&family.settings, asset);
    asset.size().max_element() * low.midpoint(high)
}

/// The sizes that are likely in this family.
fn usual_sizes(family: &MeasuredFamily, rest: Option<Rest>) -> Range {
    let largest = match rest {
        None | Some(Rest::Planted | Rest::Attached) => LARGEST,
        Some(Rest::Fallen | Rest::Placed | Rest::Leaning) => LARGEST_LOOSE,
    };
    let mut sizes = Vec::from_iter(family.measures.assets.iter().map(|asset| scaled_size(family, asset)));
    sizes.sort_by(f64::total_cmp);
    match sizes.get(sizes.len() / 2) {
        Some(median) if sizes.len() > 2 && (SMALLEST..=largest).contains(median) => {
            [SMALLEST.max(median / OUTLIER_RATIO), largest.max(median * USUAL_RATIO).min(median * OUTLIER_RATIO)]
        }
        _ => [SMALLEST, largest],
    }
}

/// None if its size is among the `likely`, or was given in metres.
fn mend_of_scale(family: &MeasuredFamily, asset: &Measure, [least, most]: Range) -> Option<&'static str> {
    let (settings, is_likely) = (&family.settings, |size: f64| (least..=most).contains(&size));
    let (size, modelled) = (scaled_size(family, asset), asset.size().max_element());
    // Nobody shrinks a sound prop by mistake, and a model of a place needs it.
    let is_miniature = size < least && modelled >= least;
    if is_likely(size) || is_miniature || matches!(settings.sizing, Sizing::Size(_)) {
        return None;
    }
    let in_file = size / settings.axes.unit;
    Some(match () {
        () if is_likely(in_file) => "remove `unit`",
        () if is_likely(modelled) => "lower `scale`",
        () if is_likely(in_file / 100.0) => r#"set `unit = "cm"`, or a `size` in metres"#,
        () if is_likely(in_file / 1000.0) => r#"set `unit = "mm"`, or a `size` in metres"#,
        () => "set a `size` in metres",
    })
}

/// The ways that its top may point, if it should stand and does not.
fn lying_tips(path: &str, asset: &Measure, rest: Option<Rest>) -> Option<Vec<DVec3>> {
    // The other ways of resting choose a side for themselves.
    if !matches!(rest, None | Some(Rest::Planted | Rest::Placed)) {
        return None;
    }
    let (size, pivot) = (asset.size(), -asset.low / asset.size());
    let is_midway = |share: f64| (UP_THE_SIDE..=1.0 - UP_THE_SIDE).contains(&share);
    [(DVec3::Z, DVec3::X), (DVec3::X, DVec3::Z)].into_iter().find_map(|(along, across)| {
        let is_long = size.dot(along) > LYING_RATIO * size.y.max(size.dot(across));
        // Modellers put a pivot under a thing's foot.
        let from_middle = pivot.dot(along) - 0.5;
        let has_foot_at_end =
            (from_middle.abs() - 0.5).abs() < AT_END && is_midway(pivot.y) && is_midway(pivot.dot(across));
        let lies = match kinds::is_tall(path) {
            Some(is_tall) => is_tall && (is_long || has_foot_at_end),
            None => rest == Some(Rest::Planted) && is_long && has_foot_at_end,
        };
        lies.then_some(if has_foot_at_end { vec![-along * from_middle.signum()] } else { vec![along, -along] })
    })
}

/// The `up` that turns one of `tips` upward.
fn mend_of_side(axes: Axes, tips: &[DVec3]) -> &'static str {
    let is_up = |axis: DVec3| tips.iter().any(|tip| tip.distance(axes.rotation() * axis) < 0.5);
    let mends = [(DVec3::Y, "remove `up`"), (DVec3::Z, r#"set `up = "z"`"#), (DVec3::X, r#"set `up = "x"`"#)];
    let found = mends.into_iter().find(|(axis, _)| is_up(*axis));
    found.map_or("use copies that are exported with their tops along +Y", |(_, mend)| mend)
}
