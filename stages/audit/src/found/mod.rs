//! The audit of a scene that someone has dressed by hand.
//!
//! A build's props are held to the rules that placed them. A scene states no rules, so each prop is first measured
//! against all that it touches (`seating`), then held against what is usual for its kind (`habit`), and only then
//! judged (`checks`).

mod balance;
mod built;
mod checks;
mod habit;
mod lean;
mod loads;
mod loose;
mod meeting;
mod neighbours;
mod parts;
mod roof;
mod seating;
mod shared_fault;
mod size;
mod steadiness;
mod support;
mod way_out;
mod whole;

pub use checks::{Fault, Remedy};
pub use habit::Style;

use crate::{AssetShape, Batch, Names, Role, Rules, Siting, batch_context::BatchContext, body::Body, enclosure};
use glam::DVec3;
use habit::Habits;
use meeting::Other;
use rayon::prelude::*;
use seating::Seating;
use size::Size;
use std::collections::BTreeSet;
use strew_geometry::{Bounds, PlanGrid, Rect};
use strew_model::{
    Pick, Prop, Reading, StatedRest, Terrain,
    settings::{Audit, Rest},
};

/// A prop's place in the grid is this share of its diagonal wider than it is, so that most mends leave it there.
const ROOM_TO_MOVE: f64 = 0.25;
/// The props are measured in this many batches, so that threads share slow ones.
const BATCHES: usize = 128;
/// In degrees.
const PLUMB: f64 = 1.0;

/// One prop of a scene.
#[derive(Clone, Debug)]
pub struct SceneProp {
    pub name: String,
    /// Props of one kind are judged against each other.
    pub kind: usize,
    /// The same for props whose names begin alike, as those of the parts of one thing do.
    pub stem: usize,
    pub rest: Rest,
    /// Whether it is named as a rock, a plant or a soft thing, which may be bedded in anything.
    pub is_natural: bool,
    /// Whether it has only an editor's default name, as the parts of one thing often have.
    pub is_unnamed: bool,
    /// Whether the user has said that it is a loose thing.
    pub is_vouched_for: bool,
    /// Whether strew placed it.
    pub is_from_a_build: bool,
    /// How that build said that it rests.
    pub stated: Option<StatedRest>,
    /// Whether most uses of its mesh stand another way up.
    pub is_knocked_over: bool,
    /// Whether the shape's +Y is surely the way up that its author meant.
    pub is_up_sure: bool,
    /// Whether a skeleton poses it.
    pub is_skinned: bool,
    /// Whether an animation moves it, so that the file gives only one of its places.
    pub is_moving: bool,
    /// The prop that it is a child of and hovers over, as a hat may over its head.
    pub may_be_part_of: Option<usize>,
    /// Indexes the scene's shapes, whose +Y is up.
    pub shape: usize,
    /// Its transform. Its `id` is its place among the scene's props.
    pub prop: Prop,
}

/// What the user asks of a scene's props.
pub struct Demands<'a> {
    /// Any surface will do when this is empty.
    pub on: &'a [Pick],
    pub headroom: Option<f64>,
    pub checks: &'a Audit,
    /// Whether the user has named every prop, so that none may be a part of the building instead.
    pub are_props_named: bool,
}

/// A scene with every prop measured.
pub struct FoundScene<'a> {
    terrain: &'a Terrain,
    shapes: &'a [AssetShape],
    demands: Demands<'a>,
    rules: [Rules; Rest::ALL.len()],
    /// For each surface of the level.
    is_water: Vec<bool>,
    props: Vec<SceneProp>,
    names: Vec<String>,
    sizes: Vec<Size>,
    /// Each prop's place in `grid`.
    rooms: Vec<Rect>,
    grid: PlanGrid,
    /// The props that have been moved out of that place.
    strays: BTreeSet<usize>,
    seatings: Vec<Seating>,
    habits: Habits,
}

/// What takes back a move.
pub struct Undo {
    props: Vec<(usize, Prop)>,
    seatings: Vec<(usize, Seating)>,
}

impl Undo {
    /// The props that moved, and all that are near them.
    pub fn affected(&self) -> Vec<usize> {
        self.seatings.iter().map(|(index, _)| *index).collect()
    }
}

impl<'a> FoundScene<'a> {
    pub fn new(terrain: &'a Terrain, shapes: &'a [AssetShape], props: Vec<SceneProp>, demands: Demands<'a>) -> Self {
        let sizes: Vec<Size> = props.par_iter().map(|found| Size::of(&shapes[found.shape], found)).collect();
        let room =
            |size: &Size| size.bounds.in_plan().grown(ROOM_TO_MOVE * size.bounds.diagonal() + size.visible_gap());
        let rooms: Vec<Rect> = sizes.iter().map(room).collect();
        let mut scene = Self {
            terrain,
            shapes,
            rules: Rest::ALL.map(|rest| rules(rest, demands.on, demands.headroom)),
            demands,
            is_water: terrain.surfaces.iter().map(|surface| surface.is_named_as_water()).collect(),
            grid: PlanGrid::new(rooms.len(), Rect::EVERYWHERE, |index| rooms[index]),
            names: props.iter().map(|found| found.name.clone()).collect(),
            props,
            sizes,
            rooms,
            strays: BTreeSet::new(),
            seatings: Vec::new(),
            habits: Habits::default(),
        };
        scene.seatings = scene.each_body(&scene.all(), |index, body| Seating::of(&scene, index, body));
        scene.name_whole_kinds();
        scene.habits = Habits::of(&scene);
        scene
    }

    pub fn props(&self) -> &[SceneProp] {
        &self.props
    }

    pub fn bounds(&self, index: usize) -> Bounds {
        self.sizes[index].bounds
    }

    /// Every fault, in no set order.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = self.faults_of(&self.all());
        checks::blame_missing_ground(self, &mut faults);
        if self.demands.headroom.is_some() {
            let roofed = self.each_body(&self.all(), |_, body| enclosure::Roofed::of(body));
            let roofed = Vec::from_iter(roofed.into_iter().flatten());
            let inside = enclosure::enclosed(self.terrain, &roofed, self.demands.checks).into_iter();
            faults.extend(inside.map(|(id, finding)| Fault { prop: id as usize, finding, remedy: Remedy::MISPLACED }));
        }
        faults
    }

    /// The faults of some props, but for `enclosed`. They are judged by the habits that the scene had at first.
    pub fn faults_of(&self, props: &[usize]) -> Vec<Fault> {
        checks::judge(self, props)
    }

    pub fn readings(&self) -> Vec<Reading> {
        let reading = |(index, seating): (usize, &Seating)| {
            let drop = seating.links.is_empty().then(|| self.landing(index, &BTreeSet::new())?.gap()).flatten();
            let reading = seating.reading(&self.props[index]);
            Reading { gap: reading.gap.or(drop.map(|drop| drop as f32)), ..reading }
        };
        self.seatings.iter().enumerate().map(reading).collect()
    }

    /// What is usual for a kind, and so is no fault.
    pub fn style(&self, kind: usize) -> Style {
        self.habits.style(kind)
    }

    /// Whether a prop is of a kind that mostly touches nothing, and so may be meant to hover.
    pub fn kind_hovers(&self, index: usize) -> bool {
        !self.props[index].is_from_a_build && self.habits.hovers(self, index)
    }

    /// Whether a prop has a name, and the others of its kind stand on top of something. It is then a loose thing
    /// too, and was not meant to hang or be built in.
    pub fn is_kind_loose(&self, index: usize) -> bool {
        self.habits.is_kind_loose(self, index)
    }

    /// Whether most of the others of a prop's kind stand with their up straight up.
    pub fn is_kind_upright(&self, index: usize) -> bool {
        self.habits.usual_tilt(self, index, &[]).is_some_and(|tilt| tilt < PLUMB)
    }

    /// Gives some props new transforms, and measures them and their neighbours again.
    pub fn put(&mut self, moved: &[(usize, Prop)]) -> Undo {
        let around = |scene: &Self| Vec::from_iter(moved.iter().flat_map(|&(index, _)| scene.in_column(index)));
        let mut affected = around(self);
        let props = moved.iter().map(|&(index, prop)| (index, self.set(index, prop))).collect();
        affected.extend(around(self).into_iter().chain(moved.iter().map(|(index, _)| *index)));
        affected.sort_unstable();
        affected.dedup();
        let measured = self.each_body(&affected, |index, body| Seating::of(self, index, body));
        let swap = |(index, new): (usize, Seating)| (index, std::mem::replace(&mut self.seatings[index], new));
        Undo { props, seatings: affected.into_iter().zip(measured).map(swap).collect() }
    }

    pub fn undo(&mut self, undo: Undo) {
        for (index, prop) in undo.props {
            self.set(index, prop);
        }
        undo.seatings.into_iter().for_each(|(index, seating)| self.seatings[index] = seating);
    }

    /// The normal of the level under a prop, or straight up if it rests on another.
    pub fn ground_normal(&self, index: usize) -> DVec3 {
        self.seatings[index].normal
    }

    fn set(&mut self, index: usize, prop: Prop) -> Prop {
        let old = std::mem::replace(&mut self.props[index].prop, prop);
        self.sizes[index] = Size::of(&self.shapes[self.props[index].shape], &self.props[index]);
        let reach = self.reach_in_plan(index);
        if self.rooms[index].contains(reach.min) && self.rooms[index].contains(reach.max) {
            self.strays.remove(&index);
        } else {
            self.strays.insert(index);
        }
        old
    }

    fn all(&self) -> Vec<usize> {
        (0..self.props.len()).collect()
    }

    fn reach_in_plan(&self, index: usize) -> Rect {
        self.sizes[index].bounds.in_plan().grown(self.sizes[index].visible_gap())
    }

    /// The other props that are over, under or beside one.
    fn in_column(&self, index: usize) -> Vec<usize> {
        self.within(index, 0.0)
    }

    /// The same, and those up to `reach` further off in plan.
    fn within(&self, index: usize, reach: f64) -> Vec<usize> {
        let own = self.reach_in_plan(index).grown(reach);
        let mut near = self.grid.near(own);
        near.retain(|other| !self.strays.contains(other));
        near.extend(&self.strays);
        near.retain(|&other| other != index && self.reach_in_plan(other).overlaps(own));
        near
    }

    fn name(&self, other: Other, surface: u32) -> &str {
        match other {
            Other::Level => self.terrain.surfaces[surface as usize].name(),
            Other::Prop(index) => &self.props[index].name,
        }
    }

    fn each_body<T: Send>(&self, props: &[usize], measure: impl Fn(usize, &Body) -> T + Sync) -> Vec<T> {
        let measure_batch = |props: &[usize]| {
            self.with_contexts(|all| Vec::from_iter(props.iter().map(|&index| measure(index, &self.body(all, index)))))
        };
        props.par_chunks(props.len().div_ceil(BATCHES).max(1)).flat_map_iter(measure_batch).collect()
    }

    fn with_bodies<T, const N: usize>(&self, props: [usize; N], measure: impl FnOnce([&Body; N]) -> T) -> T {
        self.with_contexts(|all| measure(props.map(|index| self.body(all, index)).each_ref()))
    }

    /// There is a context for each of `rules`.
    fn with_contexts<T>(&self, query: impl FnOnce(&[BatchContext]) -> T) -> T {
        let batch = |rules| Batch { layer: "", names: Names::Listed(&self.names), rules, shapes: &[], props: &[] };
        query(&BatchContext::all(self.terrain, self.rules.each_ref().map(batch).iter(), &[]))
    }

    fn body<'b>(&'b self, contexts: &'b [BatchContext<'b>], index: usize) -> Body<'b> {
        let found = &self.props[index];
        let context = &contexts[self.rules.iter().take_while(|rules| rules.rest != found.rest).count()];
        Body::with_shape(context, &found.prop, &self.shapes[found.shape])
    }
}

fn rules(rest: Rest, on: &[Pick], headroom: Option<f64>) -> Rules {
    Rules {
        rest,
        on: on.to_vec(),
        open_sky: headroom.is_none(),
        headroom: headroom.unwrap_or_default(),
        spacing: 0.0,
        settle: true,
        // A scene does not say how deep its props were meant to lie.
        bed_in: rest.usual_bed_in(),
        sink: None,
        role: Role::Found,
        may_overlap: false,
        collides_by_shape: false,
        lean: [0.0, 90.0],
        against: Vec::new(),
        siting: Siting::default(),
    }
}
