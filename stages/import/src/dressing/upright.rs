//! Which way up each prop is meant to be. That is how it stands in the world, unless there is evidence against it.

use super::{assignment::PropNodes, kinds::Kinds, tree::Tree, words};
use glam::{DMat3, DVec3};
use std::collections::BTreeMap;
use strew_geometry::Bounds;
use strew_model::{Scene, settings::Rest};

/// The ways that a mesh can be modelled up, the usual two first.
const AXES: [DVec3; 6] = [DVec3::Y, DVec3::Z, DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z, DVec3::NEG_X];
/// The cosine of 15 degrees. An axis that is nearer to up than this stands square.
const SQUARE: f64 = 0.966;
/// The cosine of 70 degrees. A prop whose usual up is further over than this lies on another side.
const ON_ITS_SIDE: f64 = 0.342;
/// The cosine of 65 degrees. Few props that nothing holds are tipped further than this, short of lying down.
const FAR_OVER: f64 = 0.423;
/// A pivot is at the foot of a mesh if it is within this share of its height of the lowest point.
const AT_FOOT: f64 = 0.05;
/// This many props that lean the same way were meant to. The cosine of 5 degrees is the same way.
const FEWEST_SLANTED: usize = 3;
const SAME_SLANT: f64 = 0.996;
/// Fewer props than this show nothing of their kind.
const FEWEST_ALIKE: usize = 4;

pub(super) struct Up {
    /// In the prop's own space.
    pub axis: DVec3,
    pub is_sure: bool,
    pub is_knocked_over: bool,
}

impl Up {
    /// Of a build's prop, once it is turned as its export states.
    pub fn stated(rest: Rest) -> Self {
        Self { axis: DVec3::Y, is_sure: rest != Rest::Fallen, is_knocked_over: false }
    }
}

/// The cosine of the angle from each of `AXES` to the world's up.
fn rises(prop: &PropNodes) -> [f64; 6] {
    AXES.map(|axis| (prop.frame.matrix3 * axis).normalize_or_zero().y)
}

fn square_axis(prop: &PropNodes) -> Option<usize> {
    rises(prop).iter().position(|&rise| rise > SQUARE)
}

/// Of the axes that are not on their side, the only one that has the pivot at its foot. Kits are modelled so.
fn axis_over_pivot(scene: &Scene, tree: &Tree, prop: &PropNodes) -> Option<usize> {
    let (to_own, rises) = (prop.frame.inverse(), rises(prop));
    let parts = prop.uses.iter().map(|&used| &scene.nodes[used]);
    let boxes = parts.map(|part| tree.mesh_bounds[part.mesh as usize].transformed(to_own * part.transform));
    let own = boxes.fold(Bounds::EMPTY, Bounds::union);
    let is_over_pivot = |&axis: &usize| {
        let [a, b] = [own.low, own.high].map(|corner| corner.dot(AXES[axis]));
        rises[axis] > ON_ITS_SIDE && a.min(b).abs() < AT_FOOT * (a - b).abs()
    };
    let mut axes = (0..AXES.len()).filter(is_over_pivot);
    axes.next().filter(|_| axes.next().is_none())
}

/// For each kind, the way up that most of it shares if that is along no axis, as when a mesh is modelled at an angle.
fn shared_slants(tree: &Tree, props: &[PropNodes], kinds: &Kinds) -> Vec<Option<DVec3>> {
    let mut turns = vec![Vec::new(); kinds.names.len()];
    for (prop, &kind) in props.iter().zip(&kinds.of_props) {
        if prop.rest != Rest::Fallen && !tree.nodes[prop.slots[0].node].is_from_a_build {
            turns[kind].push(prop.frame.matrix3.inverse());
        }
    }
    let shared = |to_own: Vec<DMat3>| {
        let own = |to_own: &DMat3, way: DVec3| (*to_own * way).normalize_or_zero();
        let mut ups = Vec::from_iter(to_own.iter().map(|it| own(it, DVec3::Y)));
        let middle = (ups.len() >= FEWEST_SLANTED).then_some(ups.len() / 2)?;
        let median = |axis: usize| ups.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
        let usual = DVec3::from([0, 1, 2].map(median)).try_normalize().filter(|it| it.abs().max_element() < SQUARE)?;
        let alike = Vec::from_iter(to_own.iter().filter(|it| own(it, DVec3::Y).dot(usual) > SAME_SLANT));
        // The parts of one thing that is tipped lean alike too, but they all have one heading.
        let has_headings = || alike.iter().any(|it| own(it, DVec3::X).dot(own(alike[0], DVec3::X)) < SQUARE);
        (alike.len() >= FEWEST_SLANTED && 2 * alike.len() > ups.len() && has_headings()).then_some(usual)
    };
    turns.into_iter().map(shared).collect()
}

/// The first of the commonest.
fn commonest(counts: &[usize; 6]) -> usize {
    (0..6).rev().max_by_key(|&axis| counts[axis]).unwrap_or(0)
}

/// How many of some props there are, and how many have each of `AXES` nearly up.
#[derive(Clone, Copy, Default)]
struct UpCounts {
    all: usize,
    by_axis: [usize; 6],
}

impl UpCounts {
    fn add(&mut self, prop: &PropNodes) {
        self.all += 1;
        let nearly_up = rises(prop).iter().position(|&rise| rise > std::f64::consts::FRAC_1_SQRT_2);
        nearly_up.into_iter().for_each(|axis| self.by_axis[axis] += 1);
    }

    /// None if there are too few to tell.
    fn are_all_ways_up(&self) -> Option<bool> {
        (self.all >= FEWEST_ALIKE).then(|| 3 * self.by_axis[commonest(&self.by_axis)] < 2 * self.all)
    }
}

/// A kind whose names say nothing has fallen if its props lie all ways up, and is otherwise placed.
pub(super) fn settle_rests(tree: &Tree, props: &mut [PropNodes], kinds: &Kinds, meshes: &[usize]) {
    let (mut of_kinds, mut of_meshes) = (vec![UpCounts::default(); kinds.names.len()], BTreeMap::new());
    for ((prop, &kind), &mesh) in props.iter().zip(&kinds.of_props).zip(meshes) {
        of_kinds[kind].add(prop);
        of_meshes.entry(mesh).or_insert_with(UpCounts::default).add(prop);
    }
    for ((prop, &kind), mesh) in props.iter_mut().zip(&kinds.of_props).zip(meshes) {
        // Each mesh of a kind may be modelled with another axis up.
        let of_mesh = of_meshes[mesh];
        let has_one_way_up = of_mesh.by_axis[0] == of_mesh.all || of_mesh.are_all_ways_up() == Some(false);
        // One board may be a shelf, a side and a back.
        let is_named = !words::telling(&tree.nodes[prop.slots[0].node].name).is_empty();
        if prop.is_rest_open && is_named && !has_one_way_up && of_kinds[kind].are_all_ways_up() == Some(true) {
            prop.rest = Rest::Fallen;
        }
    }
}

/// `meshes` has a number for each prop's first mesh.
pub(super) fn ups(scene: &Scene, tree: &Tree, props: &[PropNodes], kinds: &Kinds, meshes: &[usize]) -> Vec<Up> {
    let (mut of_scene, mut of_meshes) = ([0; 6], BTreeMap::<(usize, usize), [usize; 6]>::new());
    for (index, prop) in props.iter().enumerate().filter(|(_, prop)| prop.rest != Rest::Fallen) {
        let of_mesh = of_meshes.entry((kinds.of_props[index], meshes[index])).or_default();
        if let Some(axis) = square_axis(prop) {
            of_scene[axis] += 1;
            of_mesh[axis] += 1;
        }
    }
    let slants = shared_slants(tree, props, kinds);
    let up = |(index, prop): (usize, &PropNodes)| {
        // One of them that stands square may have had its mesh set straight.
        let is_up = |slant: &DVec3| {
            let rise = (prop.frame.matrix3 * *slant).normalize_or_zero().y;
            rise > FAR_OVER && rises(prop).iter().all(|&along_axis| along_axis < SAME_SLANT)
        };
        if let Some(axis) = slants[kinds.of_props[index]].filter(is_up) {
            return Up { axis, is_sure: true, is_knocked_over: false };
        }
        let Some(of_mesh) = of_meshes.get(&(kinds.of_props[index], meshes[index])) else {
            return Up { axis: DVec3::Y, is_sure: false, is_knocked_over: false };
        };
        let (rises, usual) = (rises(prop), commonest(of_mesh));
        let up = |axis: usize, is_sure| Up { axis: AXES[axis], is_sure, is_knocked_over: false };
        if of_mesh[usual] > 0 && rises[usual] > ON_ITS_SIDE {
            return up(usual, true);
        }
        if let Some(axis) = square_axis(prop) {
            let is_odd = of_mesh[axis] == 1 && of_mesh[usual] + 1 >= FEWEST_ALIKE;
            // A build may stand a few of a fallen family on end.
            return Up { is_knocked_over: is_odd && !tree.nodes[prop.slots[0].node].is_from_a_build, ..up(axis, true) };
        }
        let (nearest, of_most) =
            ((0..6).max_by(|&a, &b| rises[a].total_cmp(&rises[b])).unwrap_or(0), commonest(&of_scene));
        let is_known_way = nearest < 2 || of_scene[nearest] > 0;
        match () {
            () if nearest == of_most => up(nearest, true),
            () if rises[of_most] < FAR_OVER && is_known_way => up(nearest, true),
            () => match axis_over_pivot(scene, tree, prop).filter(|&axis| axis == nearest || axis == of_most) {
                Some(axis) => up(axis, true),
                None => up(if is_known_way || rises[of_most] < ON_ITS_SIDE { nearest } else { of_most }, false),
            },
        }
    };
    props.iter().enumerate().map(up).collect()
}
