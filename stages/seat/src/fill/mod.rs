//! Fills a container: each prop is dropped where it will lie lowest, until none stays below the level.

mod hollow;
pub mod pattern;

use crate::{
    Gate, Member, Misfit, Surroundings,
    body::Body,
    fixed::{Source, Touch},
    local_ground::LocalGround,
    pile::builder::{Balanced, Laid, Newcomer, PileBuilder},
};
use glam::{DQuat, DVec2, DVec3, Vec3};
use hollow::Hollow;
use serde::{Deserialize, Serialize};
use strew_geometry::{Rect, heading, lift, plan};
use strew_model::{
    Address, Catalogue, Code, Diagnostic, Occupants, Pick, Pose, Reason, Seats, Spot, Stream, Terrain, picked,
    settings::{Rest, Site},
};

/// Each newcomer's load is followed down through those beneath it, so the work grows faster than their number.
const MOST_PROPS: usize = 1000;
/// Thrown things fill about this share of a space.
const PACKING: f64 = 0.45;
/// A container is full when this many props in a row find no place in it.
const MOST_MISSES: usize = 8;
/// A first prop can lie so that no other can rest against it. A fill that stalls is laid afresh, up to this many times.
const MOST_ATTEMPTS: u64 = 3;
/// Each prop is dropped at this many places, and the lowest few are settled.
const DROPS: usize = 48;
const SETTLED: usize = 3;
/// A prop is up to this many radians off its face as it lands.
const TUMBLE: f64 = 0.35;
/// A prop longer than this share of the hollow's width is dropped end first half of the time, as a spoon into a mug.
const LONG_SHARE: f64 = 1.2;
/// The friction that a prop lands with, and that the fill may rely on. Both are low, as if the container had been
/// shaken down, so that nothing hangs wedged between its walls.
const FRICTION: f64 = 0.2;
const HOLDING_FRICTION: f64 = 0.35;
/// Surfaces this near each other are one, as a thin bowl's floor and the table under it are.
const FLUSH: f64 = 0.002;

/// A node of the level or an earlier prop, to be filled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Container {
    pub name: std::sync::Arc<str>,
    /// The address that its surfaces give as their home.
    pub home: u64,
    /// Holds all of it, in plan.
    pub bounds: Rect,
    /// What its props share as their `group`.
    pub group: u64,
    /// The rotation and the position of an earlier prop.
    pub transform: Option<(DQuat, DVec3)>,
}

/// One of the families that fill it.
#[derive(Clone, Copy)]
pub struct FillFamily<'a> {
    pub catalogue: &'a Catalogue,
    pub rest: Rest,
    pub keep_up: bool,
}

pub struct Fill<'a> {
    pub container: &'a Container,
    /// The share of its depth that the props' centres stay below.
    pub share: f64,
    pub families: &'a [FillFamily<'a>],
    /// The prop of each number, with the place of its family in `families`.
    pub member: &'a dyn Fn(u64) -> Option<(usize, Member)>,
    /// No prop reaches farther than this from its own centre.
    pub member_reach: f64,
    /// Props that it must keep out of.
    pub neighbours: &'a [Occupants<'a>],
    /// The sorted ids of props that are taken out once it is full, along with those that they held up.
    pub deleted: &'a [u64],
}

impl Container {
    /// The one prop that is all of `terrain`.
    pub fn alone(terrain: &Terrain, group: u64) -> Self {
        let (name, home) = terrain.surfaces.first().map_or(("", 0), |surface| surface.home(&[]));
        let bounds = terrain.ground.facets().fold(Rect::EMPTY, |all, facet| all.union(facet.bounds()));
        Self { name: name.into(), home, bounds, group, transform: None }
    }

    /// For each surface, whether it is this container's.
    fn surfaces(&self, site: &Site, terrain: &Terrain) -> Vec<bool> {
        let surfaces = terrain.surfaces.iter().zip(picked(&site.on, &terrain.surfaces));
        surfaces.map(|(it, is_on)| is_on && it.home(&site.on).1 == self.home).collect()
    }

    /// How far from the middle of `bounds` its fill looks.
    pub fn reach(&self, member_reach: f64) -> f64 {
        self.bounds.size().length() + 4.0 * member_reach
    }
}

struct Filler<'a> {
    builder: PileBuilder<'a>,
    hollow: Hollow,
    /// For each surface, whether it is the container's.
    is_container: Vec<bool>,
    /// The height that centres stay below.
    level: f64,
    attempt: u64,
}

/// As [`fill`], for a prop that is all of `terrain`, under no rules.
pub fn fill_alone(contents: &Fill, terrain: &Terrain) -> Result<Vec<Seats>, Diagnostic> {
    let site = Site { on: vec![Pick::Layer("*".into())], ..Site::default() };
    let mut anywhere = |at| Ok(Spot { id: 0, at, normal: Vec3::Y, rank: 0.0, group: None, home: None, yaw: None });
    fill(contents, &site, Surroundings { terrain, avoid: None }, &mut anywhere)
}

/// The props of each family. The first also has the reason, if the container got none.
pub fn fill(fill: &Fill, site: &Site, around: Surroundings, gate: Gate) -> Result<Vec<Seats>, Diagnostic> {
    let mut best = lay(fill, site, around, &mut *gate, 0)?;
    for attempt in 1..MOST_ATTEMPTS {
        if best.has_stalled {
            let other = lay(fill, site, around, &mut *gate, attempt)?;
            best = if other.laid > best.laid { other } else { best };
        }
    }
    Ok(best.seats)
}

/// One attempt at a fill.
struct Filling {
    seats: Vec<Seats>,
    /// How many props it has before any is deleted.
    laid: usize,
    /// Whether it has props, but none reached half of its level.
    has_stalled: bool,
}

fn lay<'a>(
    fill: &Fill<'a>,
    site: &'a Site,
    around: Surroundings<'a>,
    gate: Gate<'a>,
    attempt: u64,
) -> Result<Filling, Diagnostic> {
    let (container, terrain) = (fill.container, around.terrain);
    let is_container = container.surfaces(site, terrain);
    let (at, mut triangles) = (lift(container.bounds.centre(), 0.0), Vec::new());
    terrain.ground.visit_facets(container.bounds, |facet| {
        triangles.extend(is_container[facet.surface as usize].then(|| facet.corners.map(|corner| corner - at)));
    });
    let (id, home) = (container.group, Some(container.home));
    let spot = Spot { id, at, normal: Vec3::Y, rank: 0.0, group: None, home, yaw: None };
    let mut all = vec![Seats::default(); fill.families.len()];
    let refusal = |misfit: Misfit| misfit.refusal(&spot, terrain);
    let Some(hollow) = Hollow::of(&triangles) else {
        all[0].refused.push(refusal(Reason::NoHollow.into()));
        return Ok(Filling { seats: all, laid: 0, has_stalled: false });
    };
    let builder = PileBuilder::new(
        spot,
        container.reach(fill.member_reach) / 2.0,
        HOLDING_FRICTION,
        site,
        around,
        fill.neighbours,
        gate,
    );
    let level = hollow.floor + fill.share * (hollow.rim - hollow.floor);
    let mut filler = Filler { builder, hollow, is_container, level, attempt };
    let (mut families, mut misses, mut misfit) = (Vec::new(), 0, Reason::NoAsset.into());
    for (family, member) in (0..).map_while(fill.member) {
        let FillFamily { catalogue, rest, keep_up } = fill.families[family];
        let newcomer = Newcomer::new(member, catalogue, rest, keep_up);
        filler.check_number(fill)?;
        match filler.place(&newcomer) {
            Ok(balanced) => {
                filler.builder.keep(balanced);
                families.push(family);
                misses = 0;
            }
            Err(cause) => (misses, misfit) = (misses + 1, cause),
        }
        if misses == MOST_MISSES {
            break;
        }
    }
    let misfits = if families.is_empty() { vec![misfit] } else { filler.builder.gate_misfits.clone() };
    all[0].refused.extend(misfits.into_iter().map(refusal));
    let (laid, half_level) = (families.len(), (filler.hollow.floor + level) / 2.0);
    let has_stalled = laid > 0 && filler.builder.laid.iter().all(|it| it.body.centre.y < half_level);
    let is_left = filler.builder.left_without(fill.deleted);
    for ((seated, family), _) in filler.builder.as_laid().into_iter().zip(families).zip(is_left).filter(|it| it.1) {
        // Nothing sinks into a container.
        all[family].seated.push(strew_model::Seated { bed: 0.0, ..seated });
    }
    Ok(Filling { seats: all, laid, has_stalled })
}

impl<'a> Filler<'a> {
    /// Refuses a container that has too many props, or by the size of its first few would have.
    fn check_number(&self, fill: &Fill) -> Result<(), Diagnostic> {
        const SAMPLE: usize = 8;
        let (laid, area) = (&self.builder.laid, self.hollow.cell_size * self.hollow.cell_size);
        let expected = || {
            let room: f64 =
                self.hollow.cells.iter().map(|cell| (self.level.min(self.hollow.rim) - cell.y).max(0.0) * area).sum();
            let volume = |Laid { body, .. }: &Laid| body.asset.volume * body.scale * body.scale * body.scale;
            PACKING * room * SAMPLE as f64 / laid.iter().map(volume).sum::<f64>()
        };
        if laid.len() <= MOST_PROPS && (laid.len() != SAMPLE || expected() <= MOST_PROPS as f64) {
            return Ok(());
        }
        let message = format!(
            "`{}` would hold over {MOST_PROPS} props, which is the most for one container",
            fill.container.name
        );
        Err(Code::PastLimit.error(message).help("lower `fill`, or raise the family's `scale` or `size`"))
    }

    fn place(&mut self, newcomer: &Newcomer<'a>) -> Result<Balanced<'a>, Misfit> {
        let own = Address(newcomer.member.id);
        let mut stream = if self.attempt == 0 { own } else { own.with(self.attempt) }.stream();
        let (mut drops, mut misfit) = (Vec::new(), Reason::Obstructed.into());
        for _ in 0..DROPS {
            let to_beat = drops.get(SETTLED - 1).map_or(f64::MAX, |body: &Body| body.centre.y);
            match self.dropped(newcomer, &mut stream, to_beat) {
                Ok(body) => drops.insert(drops.partition_point(|it| it.centre.y <= body.centre.y), body),
                Err(cause) => misfit = cause,
            }
            drops.truncate(SETTLED);
        }
        for body in drops {
            // Settling lowers a centre by less than the body's radius.
            let is_too_high = body.centre.y - body.radius() > self.level;
            match if is_too_high { Err(Reason::TooLarge.into()) } else { self.rest(newcomer, body) } {
                Ok(balanced) => return Ok(balanced),
                Err(cause) => misfit = cause,
            }
        }
        Err(misfit)
    }

    /// A prop where it first meets something, after falling from over the rim, if its centre is then below `to_beat`.
    fn dropped(&mut self, newcomer: &Newcomer<'a>, stream: &mut Stream, to_beat: f64) -> Result<Body<'a>, Misfit> {
        let Hollow { cells, cell_size, floor, rim, .. } = &self.hollow;
        let at = plan(cells[stream.below(cells.len())]) + (DVec2::new(stream.unit(), stream.unit()) - 0.5) * *cell_size;
        let mut body = self.builder.body(newcomer, newcomer.any_face(stream)?, heading(stream.angle()), at);
        let is_long = body.asset.size().max_element() * body.scale > LONG_SHARE * self.hollow.width();
        if is_long && !newcomer.keeps_up && stream.below(2) == 0 {
            let end_first = DQuat::from_rotation_y(stream.angle()) * body.asset.upright;
            body.turn(end_first * body.rotation.conjugate(), body.centre);
        }
        let tumble = if newcomer.keeps_up { 0.0 } else { TUMBLE * stream.unit() };
        body.turn(DQuat::from_axis_angle(lift(heading(stream.angle()), 0.0), tumble), body.centre);
        body.is_rough = true;
        let start = self.builder.top_under(&body).map_or(*rim, |top| top.max(*rim));
        body.shift(DVec3::Y * (start - body.span(DVec3::Y)[0]));
        let lifts = [0.02, 0.5].map(|share| share * body.radius());
        let depth = start - floor + body.radius();
        self.builder.fixed.lower_past(&mut body, &lifts, depth, to_beat)?;
        Ok(body)
    }

    fn rest(&mut self, newcomer: &Newcomer<'a>, mut body: Body<'a>) -> Result<Balanced<'a>, Misfit> {
        // One that rolls over the rim is not followed to the ground.
        let is_spilt =
            |centre: DVec3, _: &[Touch]| centre.y > self.hollow.rim && self.hollow.height(plan(centre)).is_none();
        let mut supports = self.builder.settle(newcomer, &mut body, FRICTION, &is_spilt)?;
        let centre = body.bounds.centre();
        let (Some(height), true) = (self.hollow.height(centre), body.centre.y <= self.level) else {
            return Err(Reason::TooLarge.into());
        };
        let is_own = |touch: &Touch| match touch.source {
            Source::Level(surface) => self.is_container[surface as usize],
            Source::Member(_) => true,
            // An earlier fill of the same container.
            Source::Prop => self.hollow.height(plan(touch.contact.point)).is_some(),
        };
        let is_flush = |other: &Touch| {
            supports.iter().any(|it| is_own(it) && it.contact.point.distance(other.contact.point) < FLUSH)
        };
        match supports.iter().find(|touch| !is_flush(touch)).map(|touch| touch.source) {
            Some(Source::Level(_)) => return Err(Reason::NoHollow.into()),
            Some(_) => return Err(Reason::Occupied.into()),
            None => supports.retain(is_own),
        }
        let ground = lift(centre, height.min(body.span(DVec3::Y)[0]));
        check_overhead(&body, ground, &self.builder.ground, &self.is_container)?;
        self.builder.gate(ground)?;
        let seated = self.builder.seated(newcomer, &body, Pose::Piled, ground);
        self.builder.check_room(&body, &seated)?;
        self.builder.balanced(newcomer, Laid { body, supports, seated })
    }
}

/// Refuses a prop with too little room over it. Neither a prop nor the container's own lid counts.
fn check_overhead(body: &Body, ground: DVec3, local: &LocalGround, is_container: &[bool]) -> Result<(), Misfit> {
    let mut misfit = None;
    let ceiling = if local.site.open_sky { f64::MAX } else { ground.y + local.site.headroom };
    local.around.terrain.ground.visit_column(plan(local.origin + ground), |hit| {
        let is_level = local.around.terrain.surfaces[hit.surface as usize].layer.is_none();
        let is_in_the_way = hit.y > body.centre.y && hit.y < ceiling && is_level && !is_container[hit.surface as usize];
        if is_in_the_way && misfit.is_none() {
            misfit = Some(Misfit { reason: Reason::UnderCover, by: hit.y - ground.y, surface: Some(hit.surface) });
        }
    });
    misfit.map_or(Ok(()), Err)
}
