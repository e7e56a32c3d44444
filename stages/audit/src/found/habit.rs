//! What is usual for each kind of prop in one scene. A prop is held against the others of its kind, never itself or
//! another part of the same thing.

use super::{
    FoundScene, checks,
    meeting::{Link, Other, Touch},
};
use glam::DVec2;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use strew_geometry::{DisjointSets, floor, plan};
use strew_model::{Prop, settings::Rest};

/// Fewer others than this show no habit.
const FEWEST_OTHERS: usize = 3;
/// What this share of a kind does is a habit.
const HABIT_SHARE: f64 = 0.25;
/// A kind has a rule if it has this many props, and this share of them keep it.
const FEWEST_FOR_A_RULE: usize = 12;
const NEARLY_ALL: f64 = 0.9;
/// A kind that is sunk by this share of its height is bedded in on purpose.
const BEDDED: f64 = 0.1;
/// Fewer unnamed props than this may be the legs of a few things that have sunk.
const FEWEST_UNNAMED: usize = 20;
/// Fewer than this may be the parts of a few things that have tipped.
const FEWEST_TILTED: usize = 60;
/// More props of one kind than this, all joined, are a heap and not the parts of one thing.
const MOST_PARTS: usize = 12;
/// Values that differ by less than this were given by a grid or by copying.
const SAME_VALUE: f64 = 5e-4;
/// Grounds nearer in height than this many metres are one level.
const LEVEL: f64 = 0.005;
/// A height that was typed and stored as f32 is off by less than this many metres, and this share of itself.
const ROUNDING: f64 = 1e-6;
const RELATIVE_ROUNDING: f64 = 2e-7;

/// What a kind does as a rule, and is not faulted for.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Style {
    /// The median share of its height that is in the ground, if it is bedded in.
    pub sunk: Option<f64>,
    pub overlaps: bool,
}

/// A quantity that is measured of every prop.
#[derive(Clone, Copy)]
pub(super) enum Trait {
    /// As a share of its height.
    Sinking,
    /// In degrees.
    Askew,
    /// Under its foot, as a share of its height.
    Daylight,
    /// In metres: how deep it is in the side of anything, and the height of its lowest point.
    Cut,
    Height,
    /// This and those below are 1 or 0.
    InWall,
    InProp,
    OnEdge,
    Covered,
    Hangs,
    Hovers,
    /// Either of those two.
    Aloft,
    Groundless,
}

const TRAITS: [Trait; 13] = [
    Trait::Sinking,
    Trait::Askew,
    Trait::Daylight,
    Trait::Cut,
    Trait::Height,
    Trait::InWall,
    Trait::InProp,
    Trait::OnEdge,
    Trait::Covered,
    Trait::Hangs,
    Trait::Hovers,
    Trait::Aloft,
    Trait::Groundless,
];

/// How many props share a pivot height, and over how many levels of ground.
#[derive(Clone, Copy)]
pub(super) struct SharedHeight {
    pub height: f64,
    pub props: usize,
    pub levels: usize,
}

#[derive(Default)]
pub(super) struct Habits {
    /// For each prop, as it was at first.
    own: Vec<[f64; TRAITS.len()]>,
    /// For each kind and trait, in rising order.
    kinds: Vec<[Vec<f64>; TRAITS.len()]>,
    /// For each prop that is a part of something, all the parts that are of its kind.
    parts: BTreeMap<usize, Vec<usize>>,
    /// The same, with those that are joined only through other parts. They sink as one, but may each be tilted.
    framed_parts: BTreeMap<usize, Vec<usize>>,
    /// The props that have no name, and so no kind to go by, and whose like are mostly bedded in.
    bedded_unnamed: BTreeSet<usize>,
    /// Whether many of those are tilted, as in a model that is made of loose leaves and planks.
    pub are_unnamed_any_way_up: bool,
    /// By whole centimetres.
    heights: BTreeMap<i64, SharedHeight>,
}

impl Habits {
    pub fn of(scene: &FoundScene) -> Self {
        let own = Vec::from_iter((0..scene.props.len()).map(|index| TRAITS.map(|it| measure(scene, index, it))));
        let count = scene.props.iter().map(|found| found.kind + 1).max().unwrap_or(0);
        let mut kinds: Vec<[Vec<f64>; TRAITS.len()]> = vec![Default::default(); count];
        let mut grounds = BTreeMap::<i64, Vec<f64>>::new();
        for (((found, values), seating), size) in scene.props.iter().zip(&own).zip(&scene.seatings).zip(&scene.sizes) {
            kinds[found.kind].iter_mut().zip(values).for_each(|(all, &value)| all.push(value));
            // Where transforms have been applied, every pivot is at the origin or its group's, and nobody typed that.
            let pivot = found.prop.position();
            let has_own_pivot =
                plan(pivot) != DVec2::ZERO && pivot.distance(size.bounds.centre()) <= size.bounds.diagonal();
            if let Some((height, ground)) = whole_centimetres(&found.prop).zip(seating.ground).filter(|_| has_own_pivot)
            {
                grounds.entry(height).or_default().push(ground.y);
            }
        }
        kinds.iter_mut().flatten().for_each(|all| all.sort_by(f64::total_cmp));
        let shared = |(height, mut levels): (i64, Vec<f64>)| {
            let props = levels.len();
            levels.sort_by(f64::total_cmp);
            levels.dedup_by(|next, kept| *next - *kept < LEVEL);
            (height, SharedHeight { height: height as f64 / 100.0, props, levels: levels.len() })
        };
        let unnamed = scene.props.iter().zip(&scene.seatings).filter(|(found, _)| found.is_unnamed);
        let tilted = unnamed.clone().filter(|(_, seating)| seating.askew > checks::PLACED_TILT).count();
        Self {
            are_unnamed_any_way_up: tilted > FEWEST_TILTED && tilted as f64 > HABIT_SHARE * unnamed.count() as f64,
            bedded_unnamed: bedded_unnamed(scene, &own),
            own,
            kinds,
            parts: parts_of_one_kind(scene, false),
            framed_parts: parts_of_one_kind(scene, true),
            heights: grounds.into_iter().map(shared).collect(),
        }
    }

    /// The value that `share` of the others of a prop's kind are under. None if there are too few to tell.
    fn quantile(&self, scene: &FoundScene, index: usize, apart: &[usize], of: Trait, share: f64) -> Option<f64> {
        let kind = scene.props[index].kind;
        // While the habits are being measured, there are none to go by.
        let all = &self.kinds.get(kind)?[of as usize];
        // That parts are in each other is a habit which they do show.
        let parts = if matches!(of, Trait::Sinking) { &self.framed_parts } else { &self.parts };
        let parts = parts.get(&index).filter(|_| !matches!(of, Trait::InProp)).into_iter().flatten();
        let left_out =
            BTreeSet::from_iter(parts.chain(apart).chain([&index]).filter(|&&it| scene.props[it].kind == kind));
        let mut own = Vec::from_iter(left_out.into_iter().map(|&it| self.own[it][of as usize]));
        own.sort_by(f64::total_cmp);
        let others = Some(all.len() - own.len()).filter(|&others| others >= FEWEST_OTHERS)?;
        let rank = floor(share * (others - 1) as f64 + 0.5) as usize;
        Some(all[own.into_iter().fold(rank, |rank, own| if all[rank] < own { rank } else { rank + 1 })])
    }

    /// The upper quartile among the others of its kind.
    pub fn usual(&self, scene: &FoundScene, index: usize, of: Trait) -> Option<f64> {
        self.quantile(scene, index, &[], of, 1.0 - HABIT_SHARE)
    }

    /// The same of how far they are askew. Things that are set down lean as a style only if most of them do.
    pub fn usual_tilt(&self, scene: &FoundScene, index: usize, apart: &[usize]) -> Option<f64> {
        let is_set_down = scene.props[index].rest == Rest::Placed && !self.is_bedded(scene, index);
        let share = if is_set_down { 0.5 } else { 1.0 - HABIT_SHARE };
        self.quantile(scene, index, apart, Trait::Askew, share)
    }

    /// Whether it has many others of its kind, and nearly all of them stand straight.
    pub fn is_plumb(&self, scene: &FoundScene, index: usize) -> bool {
        self.are_nearly_all_under(scene, index, Trait::Askew, checks::PLACED_TILT)
    }

    /// Whether it is a placed prop with many others of its kind, and nearly none of them is sunk in or cuts anything.
    pub fn is_kind_clear(&self, scene: &FoundScene, index: usize) -> bool {
        let found = &scene.props[index];
        found.rest == Rest::Placed
            && !found.is_natural
            && [(Trait::Sinking, BEDDED), (Trait::InProp, 1.0), (Trait::InWall, 1.0), (Trait::Aloft, 1.0)]
                .into_iter()
                .all(|(of, limit)| self.are_nearly_all_under(scene, index, of, limit))
    }

    /// Whether the others of its kind stand on something.
    pub fn is_kind_standing(&self, scene: &FoundScene, index: usize) -> bool {
        self.usual(scene, index, Trait::Aloft) == Some(0.0)
    }

    pub fn is_kind_loose(&self, scene: &FoundScene, index: usize) -> bool {
        let found = &scene.props[index];
        found.rest == Rest::Placed
            && !found.is_natural
            && !found.is_unnamed
            && self.usual(scene, index, Trait::Sinking).is_some_and(|usual| usual < BEDDED)
            && self.is_kind_standing(scene, index)
    }

    fn are_nearly_all_under(&self, scene: &FoundScene, index: usize, of: Trait, limit: f64) -> bool {
        self.kinds.get(scene.props[index].kind).is_some_and(|all| all[0].len() >= FEWEST_FOR_A_RULE)
            && self.quantile(scene, index, &[], of, NEARLY_ALL).is_some_and(|it| it < limit)
    }

    pub fn is_habit(&self, scene: &FoundScene, index: usize, of: Trait) -> bool {
        // Things that are set down are in something as a style only if most of them are.
        let is_set_in = scene.props[index].rest == Rest::Placed && matches!(of, Trait::InWall);
        let share = if is_set_in { 0.5 } else { 1.0 - HABIT_SHARE };
        self.quantile(scene, index, &[], of, share).is_some_and(|usual| usual > 0.0)
    }

    /// Whether another of its kind, which is no part of the same thing, has the very same value, other than zero.
    pub fn is_repeated(&self, scene: &FoundScene, index: usize, of: Trait) -> bool {
        let (all, own) = (&self.kinds[scene.props[index].kind][of as usize], self.own[index][of as usize]);
        let same = all.partition_point(|&it| it <= own + SAME_VALUE) - all.partition_point(|&it| it < own - SAME_VALUE);
        let is_same = |part: &&usize| (self.own[**part][of as usize] - own).abs() <= SAME_VALUE;
        own != 0.0 && same > self.framed_parts.get(&index).map_or(1, |parts| parts.iter().filter(is_same).count())
    }

    /// Whether the others of its kind are bedded in on purpose.
    pub fn is_bedded(&self, scene: &FoundScene, index: usize) -> bool {
        // Of rocks, some lie on others or on the surface, and the rest are still meant to be deep.
        let found = &scene.props[index];
        let share = if found.is_natural && found.rest == Rest::Fallen { 1.0 - HABIT_SHARE } else { 0.5 };
        self.quantile(scene, index, &[], Trait::Sinking, share).is_some_and(|usual| usual > BEDDED)
    }

    pub fn is_bedded_as_other_unnamed(&self, index: usize) -> bool {
        self.bedded_unnamed.contains(&index)
    }

    /// Whether a kind has just two or three props, none a part of another, and each is bedded in.
    pub fn are_few_and_all_bedded(&self, scene: &FoundScene, index: usize) -> bool {
        let all = &self.kinds[scene.props[index].kind][Trait::Sinking as usize];
        let is_alone = scene.linked(index).all(|other| other == Other::Level);
        (2..=FEWEST_OTHERS).contains(&all.len()) && all[0] > BEDDED && is_alone && !self.parts.contains_key(&index)
    }

    /// Whether most of the others of its kind touch nothing.
    pub fn hovers(&self, scene: &FoundScene, index: usize) -> bool {
        self.quantile(scene, index, &[], Trait::Hovers, 0.5) == Some(1.0)
    }

    /// The lower quartile of the sinking of the others of its kind.
    pub fn least_sinking(&self, scene: &FoundScene, index: usize) -> f64 {
        self.quantile(scene, index, &[], Trait::Sinking, HABIT_SHARE).unwrap_or(0.0).min(0.5)
    }

    pub fn shared_height(&self, prop: &Prop) -> Option<SharedHeight> {
        self.heights.get(&whole_centimetres(prop)?).copied()
    }

    pub fn style(&self, kind: usize) -> Style {
        let at = |of: Trait, share: f64| {
            let all = &self.kinds.get(kind).filter(|all| all[0].len() > FEWEST_OTHERS)?[of as usize];
            Some(all[(share * (all.len() - 1) as f64) as usize])
        };
        Style {
            sunk: at(Trait::Sinking, 0.5).filter(|&share| share > BEDDED),
            overlaps: [Trait::InWall, Trait::InProp].into_iter().any(|of| at(of, 1.0 - HABIT_SHARE) == Some(1.0)),
        }
    }
}

/// Unnamed props on the level are held against all the rest. Those that touch nothing else, such as stepping stones, are
/// also held against the others of about their size.
fn bedded_unnamed(scene: &FoundScene, traits: &[[f64; TRAITS.len()]]) -> BTreeSet<usize> {
    let is_on_level = |index: usize| scene.bedding(index).is_some_and(|(link, _)| link.other == Other::Level);
    let is_bedded = |index: usize| traits[index][Trait::Sinking as usize] > BEDDED;
    let unnamed = || (0..traits.len()).filter(|&index| scene.props[index].is_unnamed);
    let (bedded, others): (Vec<_>, Vec<_>) = unnamed().filter(|&it| is_on_level(it)).partition(|&it| is_bedded(it));
    if bedded.len() > others.len().max(FEWEST_UNNAMED) {
        return unnamed().collect();
    }
    let is_alone = |index: &usize| scene.linked(*index).all(|other| other == Other::Level);
    let octave = |index: usize| floor(libm::log2(scene.sizes[index].sides[2]));
    let mut counts = BTreeMap::<i64, [usize; 2]>::new();
    for index in bedded.iter().chain(&others).copied().filter(is_alone) {
        counts.entry(octave(index)).or_default()[usize::from(is_bedded(index))] += 1;
    }
    let is_like_most = |&index: &usize| {
        let near = counts.range(octave(index) - 1..=octave(index) + 1);
        let [standing, bedded] = near.fold([0; 2], |[a, b], (_, [standing, bedded])| [a + standing, b + bedded]);
        bedded > standing.max(FEWEST_OTHERS - 1)
    };
    bedded.into_iter().filter(is_alone).filter(is_like_most).collect()
}

/// `Chair.001` to `Chair.004` are one chair if they are different shapes that touch, and a stack is one thing too.
/// A build's props are always whole.
fn parts_of_one_kind(scene: &FoundScene, is_through_frames: bool) -> BTreeMap<usize, Vec<usize>> {
    let (mut sets, mut frames) = (DisjointSets::new(scene.props.len()), Vec::new());
    for (index, found) in scene.props.iter().enumerate().filter(|(_, found)| !found.is_from_a_build) {
        let is_stacked_on = |other: usize| scene.sizes[other].bounds.centre().y < scene.sizes[index].bounds.low.y;
        for link in &scene.seatings[index].links {
            // The uprights of a bookcase are joined by its shelves.
            if let Other::Prop(other) = link.other
                && link.is_crossing()
                && is_through_frames
                && found.is_unnamed
                && scene.props[other].is_unnamed
                && scene.props[other].kind != found.kind
            {
                frames.push([other, index]);
                frames.push([index, other]);
            }
            if let Other::Prop(other) = link.other
                && scene.props[other].kind == found.kind
                && (scene.props[other].shape != found.shape || is_stacked_on(other))
                && !(found.is_natural && scene.props[other].is_natural)
            {
                sets.join(index, other);
            }
        }
    }
    let mut first_on_frame = BTreeMap::new();
    for [frame, part] in frames {
        sets.join(*first_on_frame.entry((frame, scene.props[part].kind)).or_insert(part), part);
    }
    let things = sets.groups().into_iter().filter(|parts| (2..=MOST_PARTS).contains(&parts.len()));
    things.flat_map(|parts| Vec::from_iter(parts.iter().map(|&part| (part, parts.to_vec())))).collect()
}

fn measure(scene: &FoundScene, index: usize, of: Trait) -> f64 {
    let (seating, height) = (&scene.seatings[index], scene.sizes[index].height().max(f64::MIN_POSITIVE));
    match of {
        Trait::Sinking => (scene.sinking(index) / height).min(1.0),
        Trait::Askew => seating.askew,
        Trait::Daylight => seating.daylight.map_or(0.0, |probe| probe.gap.max(0.0) / height),
        Trait::Cut => {
            let depth = |link: &Link| if let Touch::Cuts { way_out, .. } = link.touch { way_out.length() } else { 0.0 };
            seating.links.iter().map(depth).fold(0.0, f64::max)
        }
        Trait::Height => scene.sizes[index].bounds.low.y,
        Trait::InWall => f64::from(checks::overlaps(scene, index, true)),
        Trait::InProp => f64::from(checks::overlaps(scene, index, false)),
        Trait::OnEdge => f64::from(checks::is_on_edge(scene, index)),
        Trait::Covered => f64::from(seating.cover.or(seating.roof).is_some()),
        Trait::Hangs => f64::from(seating.rest().is_none() && !seating.links.is_empty()),
        Trait::Hovers => f64::from(seating.links.is_empty()),
        Trait::Aloft => f64::from(seating.rest().is_none()),
        Trait::Groundless => f64::from(seating.ground.is_none()),
    }
}

/// The pivot's height, if it is a whole number of centimetres to single precision.
fn whole_centimetres(prop: &Prop) -> Option<i64> {
    let height = prop.position().y;
    let whole = floor(100.0 * height + 0.5);
    ((height - whole as f64 / 100.0).abs() <= ROUNDING + RELATIVE_ROUNDING * height.abs()).then_some(whole)
}
