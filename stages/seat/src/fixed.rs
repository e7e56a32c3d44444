//! What a moving body can meet by its real triangles: the level, earlier props, and the members of its own pile.

use crate::{Misfit, body::Body};
use glam::DVec3;
use strew_geometry::{Collider, Contact, PosedCollider, Rect, plan};
use strew_model::{Occupants, Reason, Terrain};

/// A body stops this share of its radius short of what it is swept against, so that there is a gap to measure.
const SWEEP_GAP: f64 = 0.004;
/// The level is gathered this share of a body's radius beyond it, so that a small move needs no new search.
const SPARE_SHARE: f64 = 0.5;

/// What a contact is with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// A surface of the terrain.
    Level(u32),
    /// An earlier prop, which must bear no load: nothing has shown that it could.
    Prop,
    Member(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub contact: Contact,
    pub source: Source,
}

/// A mesh with a sphere around it.
#[derive(Clone, Copy)]
pub(crate) struct Bounded<'a> {
    pub shape: PosedCollider<'a>,
    pub centre: DVec3,
    pub radius: f64,
    pub is_rough: bool,
}

impl<'a> Bounded<'a> {
    /// Its mesh, in the detail in which `moving` meets it.
    fn shape_for(&self, moving: &Bounded) -> PosedCollider<'a> {
        if moving.is_rough { self.shape.rough() } else { self.shape }
    }

    fn is_within(&self, other: &Bounded, distance: f64) -> bool {
        self.centre.distance(other.centre) <= self.radius + other.radius + distance
    }

    /// Whether their spheres meet when this one goes `reach` along `direction`.
    fn passes(&self, other: &Bounded, direction: DVec3, reach: f64) -> bool {
        let nearest = self.centre + direction * (other.centre - self.centre).dot(direction).clamp(0.0, reach);
        Bounded { centre: nearest, ..*self }.is_within(other, 0.0)
    }
}

/// Everything is measured from `origin`.
pub(crate) struct FixedShapes<'a> {
    terrain: &'a Terrain,
    origin: DVec3,
    /// Whatever the tile, the terrain is known to be whole inside this.
    limit: Rect,
    /// The part of the level that has been gathered, and the surface of each of its triangles.
    window: Rect,
    level: Collider,
    surfaces: Vec<u32>,
    props: Vec<(Bounded<'a>, Source)>,
}

impl<'a> FixedShapes<'a> {
    /// Nothing farther than `reach` from `origin`, in plan, is looked at.
    pub fn new(terrain: &'a Terrain, origin: DVec3, reach: f64) -> Self {
        let (limit, window) = (Rect::around(glam::DVec2::ZERO, reach), Rect::EMPTY);
        Self { terrain, origin, limit, window, level: Collider::default(), surfaces: Vec::new(), props: Vec::new() }
    }

    pub fn add_props(&mut self, neighbours: &[Occupants<'a>]) {
        let mut all: Vec<_> =
            neighbours.iter().flat_map(|group| group.seated.iter().map(move |it| (it, group))).collect();
        // The order of contacts shows in a result's last bits, so it must not follow the tiles.
        all.sort_by_key(|(seated, _)| seated.prop.id);
        for (seated, group) in all {
            let (centre, radius) = seated.sphere(group.catalogue, self.origin);
            if self.limit.grown(radius).contains(plan(centre)) {
                self.props.push((
                    Bounded { shape: seated.shape(group.catalogue, self.origin), centre, radius, is_rough: false },
                    Source::Prop,
                ));
            }
        }
    }

    pub fn add_member(&mut self, body: &Body<'a>, number: usize) {
        self.props.push((body.bounded(), Source::Member(number)));
    }

    /// Makes sure that the level under `rect` has been gathered.
    fn gather(&mut self, rect: Rect, spare: f64) {
        let needed = rect.intersection(self.limit);
        if self.window.contains(needed.min) && self.window.contains(needed.max) {
            return;
        }
        // The window grows by a share of itself, so that a large pile gathers only a few times.
        let spare =
            spare.max(if self.window.is_empty() { 0.0 } else { SPARE_SHARE * self.window.size().min_element() });
        self.window = self.window.union(needed.grown(spare)).intersection(self.limit);
        let in_world = Rect { min: self.window.min + plan(self.origin), max: self.window.max + plan(self.origin) };
        let mut triangles = Vec::new();
        self.surfaces.clear();
        self.terrain.ground.visit_facets(in_world, |facet| {
            if facet.meets(in_world) {
                triangles.push(facet.corners.map(|corner| corner - self.origin));
                self.surfaces.push(facet.surface);
            }
        });
        self.level = Collider::welded(&triangles);
    }

    /// Replaces `touches` with the contacts within `margin`. It fails if the triangles cross.
    pub fn touches(
        &mut self,
        own: &Bounded,
        margin: f64,
        tolerance: f64,
        touches: &mut Vec<Touch>,
    ) -> Result<(), Misfit> {
        touches.clear();
        self.gather(Rect::around(plan(own.centre), own.radius + margin), SPARE_SHARE * own.radius);
        let of_level =
            |contact: Contact| Touch { contact, source: Source::Level(self.surfaces[contact.triangle as usize]) };
        if !own.shape.contacts(&self.level.in_place(), margin, tolerance, |contact| touches.push(of_level(contact))) {
            return Err(Reason::Obstructed.into());
        }
        for &(other, source) in self.props.iter().filter(|(other, _)| own.is_within(other, margin)) {
            if !own
                .shape
                .contacts(&other.shape_for(own), margin, tolerance, |contact| touches.push(Touch { contact, source }))
            {
                return Err(if source == Source::Prop { Reason::Occupied } else { Reason::Overlap }.into());
            }
        }
        Ok(())
    }

    /// Whether a body comes within `distance` of a member of its pile.
    pub fn meets_member(&self, body: &Body, distance: f64) -> bool {
        let own = body.bounded();
        let mut members =
            self.props.iter().filter(|(other, source)| *source != Source::Prop && own.is_within(other, distance));
        members.any(|(other, _)| own.shape.meets(&other.shape, distance))
    }

    /// Refuses a body that comes within `distance` of an earlier prop, shuts one in or is shut in by one.
    pub fn check_props(&self, body: &Body, distance: f64) -> Result<(), Misfit> {
        let own = body.bounded();
        let mut near =
            self.props.iter().filter(|(other, source)| *source == Source::Prop && own.is_within(other, distance));
        if near.any(|(other, _)| own.shape.clashes(&other.shape, distance)) {
            Err(Reason::Occupied.into())
        } else {
            Ok(())
        }
    }

    /// How far a body can go along `direction` before it touches one of the props that `counts`. See `sweep_beyond`.
    fn sweep_props(
        &self,
        own: &Bounded,
        direction: DVec3,
        [least, reach]: [f64; 2],
        counts: impl Fn(Source) -> bool,
    ) -> Option<(f64, Source)> {
        let mut nearest = None;
        // The last members are on top, and a near touch spares the search of those beneath.
        for &(other, source) in self.props.iter().rev().filter(|it| counts(it.1)) {
            let reach = nearest.map_or(reach, |(distance, _)| distance);
            if (nearest.is_none() || reach >= least) && own.passes(&other, direction, reach) {
                nearest = own
                    .shape
                    .sweep_beyond(&other.shape_for(own), direction, least, reach)
                    .map(|distance| (distance, source))
                    .or(nearest);
            }
        }
        nearest
    }

    /// Moves a body along `direction` until it is `gap` short of a member, if there is one within `reach`.
    pub fn slide_to_member(&self, body: &mut Body, direction: DVec3, reach: f64, gap: f64) -> bool {
        let found = self.sweep_props(&body.bounded(), direction, [0.0, reach], |source| source != Source::Prop);
        found.map(|(distance, _)| body.shift(direction * (distance - gap))).is_some()
    }

    /// Moves a body along `direction` until it all but touches something within `reach`. The answer is that, unless it
    /// is the level.
    pub fn advance(&mut self, body: &mut Body, direction: DVec3, reach: f64) -> Result<Option<Source>, Misfit> {
        self.advance_to(body, direction, reach, SWEEP_GAP * body.radius())
    }

    /// The same, stopping `gap` short.
    pub fn advance_to(
        &mut self,
        body: &mut Body,
        direction: DVec3,
        reach: f64,
        gap: f64,
    ) -> Result<Option<Source>, Misfit> {
        self.advance_beyond(body, direction, [0.0, reach], gap)
    }

    /// The same if that is at least `least` away. Otherwise it stops somewhere short of `least`.
    fn advance_beyond(
        &mut self,
        body: &mut Body,
        direction: DVec3,
        [least, reach]: [f64; 2],
        gap: f64,
    ) -> Result<Option<Source>, Misfit> {
        let own = body.bounded();
        let path = Rect::of([own.centre, own.centre + direction * reach].map(plan)).grown(own.radius);
        self.gather(path, SPARE_SHARE * own.radius);
        let to_prop = self.sweep_props(&own, direction, [least, reach], |_| true);
        let reach = Some(to_prop.map_or(reach, |found| found.0)).filter(|&reach| to_prop.is_none() || reach >= least);
        let to_level = reach.and_then(|reach| own.shape.sweep_beyond(&self.level.in_place(), direction, least, reach));
        let distance = to_level.or(to_prop.map(|found| found.0)).ok_or(Reason::OffEdge)?;
        body.shift(direction * (distance - gap).max(0.0));
        Ok(to_prop.filter(|_| to_level.is_none()).map(|found| found.1))
    }

    /// Lifts a body by the first of `lifts` that leaves it clear, which is the answer.
    pub fn lift_clear(&mut self, body: &mut Body, lifts: &[f64]) -> Result<f64, Misfit> {
        let (mut lifted, mut misfit) = (0.0, Reason::Obstructed.into());
        for &lift in lifts {
            body.shift(DVec3::Y * (lift - lifted));
            lifted = lift;
            match self.touches(&body.bounded(), 0.0, 0.0, &mut Vec::new()) {
                Ok(()) => return Ok(lift),
                Err(crossing) => misfit = crossing,
            }
        }
        Err(misfit)
    }

    /// Lifts a body clear, and lets it down by that much and at most `depth` more.
    pub fn lower(&mut self, body: &mut Body, lifts: &[f64], depth: f64) -> Result<Option<Source>, Misfit> {
        let lift = self.lift_clear(body, lifts)?;
        self.advance(body, DVec3::NEG_Y, lift + depth)
    }

    /// The same if that takes its centre below `height`. Otherwise it is left somewhere over that height.
    pub fn lower_past(&mut self, body: &mut Body, lifts: &[f64], depth: f64, height: f64) -> Result<(), Misfit> {
        let lift = self.lift_clear(body, lifts)?;
        let distances = [body.centre.y - height, lift + depth];
        self.advance_beyond(body, DVec3::NEG_Y, distances, SWEEP_GAP * body.radius()).map(drop)
    }

    /// Sets down a body whose underside is about at the ground's height, clear of any bumps.
    pub fn set_on_ground(&mut self, body: &mut Body) -> Result<Option<Source>, Misfit> {
        /// In radii of the body. The least is tried first, so that it can go under a shelf.
        const LIFTS: [f64; 4] = [0.02, 0.1, 0.3, 0.6];
        let radius = body.radius();
        self.lower(body, &LIFTS.map(|lift| lift * radius), radius)
    }
}
