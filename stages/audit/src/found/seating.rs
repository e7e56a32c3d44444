//! All that is measured of one prop, before anything is judged.

use super::{
    FoundScene, SceneProp,
    meeting::{Link, Meeting, Other, Touch, WaysOut},
    size::Size,
};
use crate::{
    attitude::{Stance, roundness},
    body::Body,
    checks::{Checks, LEAST_ROUNDNESS},
    contact::{Obstacle, Pair, PosedMesh, Triangles},
    ground_contact::{GroundContact, MOST_SLOPE_DOUBT, Probe},
    ground_finder::GroundFinder,
    solid::Solid,
    tolerance::VISIBLE,
};
use glam::DVec3;
use strew_geometry::{Facet, Hit, angle_between, plan};
use strew_model::{
    Check, Pose, Reading,
    settings::{Audit, Rest},
};

/// A plant is held by the lowest part of it: this share of its height.
const FOOT_SHARE: f64 = 0.25;
/// Its soles are taken to be this many metres wider each way.
const LEAST_FOOT: f64 = 0.002;
/// A plant bears only what is under this share of its size, such as a nest. Anything larger merely stands in its crown.
const BORNE_BY_PLANT: f64 = 0.15;

#[derive(Clone)]
pub(super) struct Seating {
    pub links: Vec<Link>,
    /// How much of its depth in the level is owed to uneven ground under its foot.
    pub relief: f64,
    /// The highest point of a planted foot over the level, or the lowest of a separate piece.
    pub daylight: Option<Probe>,
    /// The level under its centre, and whether that is ground that it belongs on.
    pub ground: Option<Hit>,
    pub is_on_own_ground: bool,
    /// The lowest surface of the level over its centre. It is looked for only if the user has said where props belong.
    pub cover: Option<Hit>,
    /// The roof that it grows through.
    pub roof: Option<Hit>,
    pub normal: DVec3,
    /// In degrees, from where its up should be; or if it is fallen, from the ground's normal to its shortest axis.
    pub tilt: f64,
    /// In degrees, from the nearest pose that it may have.
    pub askew: f64,
    /// Of the footprint of a fallen prop that is upright.
    pub roundness: Option<f64>,
    /// Whether it is alone on plain ground, and surely balanced there.
    pub lies_well: bool,
}

impl Seating {
    pub fn of(scene: &FoundScene, index: usize, body: &Body) -> Self {
        let (found, size) = (&scene.props[index], &scene.sizes[index]);
        let (contact, finder) = (GroundContact::of(body), GroundFinder::of(body));
        let mut near = scene.in_column(index);
        near.retain(|&other| {
            let (own, other) = (size.bounds, scene.sizes[other].bounds);
            own.low.y - size.visible_gap() <= other.high.y && other.low.y <= own.high.y + size.visible_gap()
        });
        let lies_well = near.is_empty()
            && !body.is_planted()
            && contact.gap().abs() <= VISIBLE
            && contact.shows_it_lies_well(body, Checks::new(&Audit::default()).limits());
        let links = match contact.lowest.filter(|_| lies_well) {
            Some(Probe { at, gap, surface }) => {
                vec![Link { other: Other::Level, surface, at, touch: Touch::Rests { gap }, is_wholly_under: false }]
            }
            None => links(scene, index, body, &near),
        };
        let is_on_prop = |link: &Link| link.other != Other::Level && link.gap().is_some();
        let (stance, is_on_prop) = (Stance::of(body, &contact), links.iter().any(is_on_prop));
        let ground = finder.under(size.bounds.centre().with_y(size.bounds.low.y));
        let [tilt, askew] = if found.rest == Rest::Fallen {
            [stance.tilt, stance.askew - libm::atan(contact.slope_doubt.min(MOST_SLOPE_DOUBT)).to_degrees()]
        } else {
            let up = body.transform.matrix3.y_axis;
            let normals = [DVec3::Y, stance.normal].into_iter().chain(ground.map(|hit| hit.up()));
            [normals.map(|normal| angle_between(up, normal).to_degrees()).fold(f64::MAX, f64::min); 2]
        };
        let least_roundness = scene.threshold(Check::OnEdge).unwrap_or(LEAST_ROUNDNESS);
        let is_upright = found.rest == Rest::Fallen && stance.stands();
        let under_lowest = links.iter().find(|link| link.other == Other::Level && link.gap().is_some());
        let under_lowest = under_lowest.map(|link| link.surface).into_iter();
        let mut surfaces =
            under_lowest.chain(contact.lowest.map(|probe| probe.surface)).chain(ground.map(|hit| hit.surface));
        let is_sited = !scene.demands.on.is_empty() || scene.demands.headroom.is_some();
        let (relief, daylight) = foot(body, &finder, size, is_on_prop);
        Self {
            relief,
            daylight,
            ground,
            is_on_own_ground: surfaces.any(|surface| body.context.belongs_on(surface)),
            cover: ground.filter(|_| is_sited).and_then(|ground| cover(scene, size, ground)),
            roof: scene.roof_pierced_by(index),
            normal: if is_on_prop { DVec3::Y } else { stance.normal },
            tilt,
            askew,
            roundness: is_upright.then(|| roundness(body, stance.normal, least_roundness)),
            lies_well,
            links,
        }
    }

    /// The link by which it is deepest in what bears it, or nearest to that.
    pub fn rest(&self) -> Option<(&Link, f64)> {
        self.links.iter().filter_map(|link| Some((link, link.gap()?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether the level is one of the things that it rests on.
    pub fn is_on_level(&self) -> bool {
        self.links.iter().any(|link| link.other == Other::Level && link.gap().is_some())
    }

    /// Whether no part of it comes out of the level.
    pub fn is_underground(&self, size: &Size) -> bool {
        let is_covered =
            |(link, gap): (&Link, f64)| link.other == Other::Level && link.is_wholly_under && -gap >= size.height();
        self.rest().is_some_and(is_covered)
    }

    pub fn reading(&self, found: &SceneProp) -> Reading {
        let pose = match found.rest {
            Rest::Planted => Pose::Planted,
            Rest::Leaning => Pose::Leaning,
            Rest::Attached => Pose::Attached,
            Rest::Placed => Pose::Placed,
            Rest::Fallen if self.roundness.is_some() => Pose::Standing,
            Rest::Fallen => Pose::Resting,
        };
        Reading { id: found.prop.id, pose, gap: self.rest().map(|(_, gap)| gap as f32), tilt: self.tilt as f32 }
    }
}

/// Calls `query` with the part of a prop that must bear it: all of it, or if it is planted the column over its soles.
pub(super) fn with_footing<T>(body: &Body, query: impl FnOnce(PosedMesh) -> T) -> T {
    if body.is_planted() {
        // A trunk may end in a point, whose column would have no faces.
        let spare = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|way| way * LEAST_FOOT / body.scale());
        let widened =
            |solid: Solid| Vec::from_iter(solid.points.iter().flat_map(|&point| spare.map(|way| point + way)));
        let soles = Vec::from_iter(body.solids().map(widened));
        let columns = body.solids().zip(&soles).map(|(solid, points)| Solid { points, ..solid });
        query(PosedMesh::in_place(&Triangles::new(Solid::mesh_of(columns))))
    } else {
        query(body.mesh())
    }
}

fn links(scene: &FoundScene, index: usize, body: &Body, near: &[usize]) -> Vec<Link> {
    let (found, size) = (&scene.props[index], &scene.sizes[index]);
    let reach = size.visible_gap().max(scene.threshold(Check::Floating).unwrap_or(0.0));
    // A trunk is meant to go through its ground, so the edge of a floor is a wall to it at any depth.
    let shallow = if body.is_planted() { 0.0 } else { size.visible_sinking() };
    let mut links = Vec::new();
    with_footing(body, |own| {
        let mut crossed = Vec::new();
        for other in [Other::Level].into_iter().chain(near.iter().map(|&other| Other::Prop(other))) {
            let (meeting, whole) = (Meeting { scene, own, other }, Meeting { scene, own: scene.mesh(index), other });
            if let Other::Prop(other) = other {
                let theirs = &scene.props[other];
                if scene.is_copy(index, other) {
                    links.push(meeting.link(size.bounds.centre(), 0, Touch::Copy));
                    continue;
                }
                if scene.is_only_leaves(other, index) {
                    continue;
                }
                if theirs.rest == Rest::Planted || (found.is_natural && theirs.is_natural) {
                    links.extend(bedded(&whole, body, reach));
                    continue;
                }
            }
            if found.is_natural && !body.is_planted() {
                let up = meeting.way_up(DVec3::ZERO).filter(|_| other == Other::Level);
                links.extend(up.map(|up| meeting.rest_after(up)).or_else(|| bedded(&whole, body, reach)));
            } else if let Some(ways) = meeting.ways_out(reach, shallow) {
                crossed.push((meeting, ways));
            } else if body.is_planted() {
                links.extend(meeting.rest_within(DVec3::ZERO, reach).or_else(|| bedded(&whole, body, 0.0)));
            } else {
                let rest = meeting.hidden().or_else(|| meeting.rest_within(DVec3::ZERO, reach));
                let rest = rest.or_else(|| meeting.is_potted().then(|| meeting.landing(DVec3::ZERO)).flatten());
                // The level may both bear a prop and be the wall that it leans on, which `Balance` sees.
                links.extend(rest.or_else(|| meeting.beside(reach)));
            }
        }
        let is_floor = |other: Other, gap: f64, at: DVec3| {
            let is_broad = !matches!(other, Other::Prop(other) if !scene.sizes[other].is_surface_for(size));
            is_broad && gap.abs() <= reach && at.y <= own.bounds.low.y + reach
        };
        let mut stands = links.iter().any(|link| link.gap().is_some_and(|gap| is_floor(link.other, gap, link.at)));
        // A long, low thing is visibly sunk at a depth that would not show as a gap.
        let mut shallow = crossed.iter().filter(|(_, ways)| ways.up.distance <= size.visible_sinking());
        stands |= shallow.any(|(meeting, ways)| is_floor(meeting.other, ways.up.distance, ways.up.at));
        let mut has_floor_at_foot = false;
        scene.terrain.ground.visit_column(plan(own.bounds.centre()), |hit| {
            let depth = hit.y - own.bounds.low.y;
            stands |= hit.cross.y > 0.0 && depth.abs() <= VISIBLE / 2.0;
            has_floor_at_foot |= hit.cross.y > 0.0 && (-reach..=size.visible_sinking()).contains(&depth);
        });
        for (meeting, ways) in crossed {
            // A ladder that is a little way into its floor has not sunk into the one that it passes through.
            let stands = stands || (has_floor_at_foot && ways.up.distance > size.height() / 2.0);
            links.extend(crossing_links(&meeting, ways, stands, size));
        }
        if let Some(link) = underground(scene, own, index, &links).or_else(|| trunk_underground(scene, own, index)) {
            links.retain(|link| link.other != Other::Level);
            links.push(link);
        }
    });
    if links.is_empty() {
        links.extend(afloat(scene, index, reach));
    }
    links
}

/// The link of a prop that may be as deep in the other as it likes. A plant must be in it by its foot.
fn bedded(whole: &Meeting, body: &Body, reach: f64) -> Option<Link> {
    let bounds = whole.own.bounds;
    let top = if body.is_planted() { bounds.low.y + FOOT_SHARE * bounds.size().y } else { f64::MAX };
    let seam = whole.with(|_| true, |pair| pair.seam());
    match seam.iter().min_by(|a, b| a.at.y.total_cmp(&b.at.y)) {
        Some(point) => (point.at.y <= top).then(|| whole.link(point.at, point.surface, Touch::Rests { gap: 0.0 })),
        None => whole.hidden().or_else(|| whole.rest_within(DVec3::ZERO, reach)),
    }
}

/// Tells sinking into something from cutting into its side, by the shorter way out. What `stands` on a floor has not sunk.
fn crossing_links(meeting: &Meeting, WaysOut { up, sinking, aside }: WaysOut, stands: bool, size: &Size) -> Vec<Link> {
    // No floor that it crosses can be higher than its top.
    let is_through = up.distance > if stands { size.visible_sinking() } else { size.height() + size.bounds.diagonal() };
    if let Some(aside) = aside {
        let depth_left = aside.rest.and_then(|link| link.gap()).map_or(0.0, |gap| (-gap).max(0.0));
        if aside.parting.distance + depth_left < up.distance || (is_through && depth_left <= size.visible_sinking()) {
            let touch = Touch::Cuts { way_out: aside.parting.clear_move(), is_out_of_front: aside.is_out_of_front };
            return [meeting.link(aside.parting.at, aside.parting.surface, touch)]
                .into_iter()
                .chain(aside.rest)
                .collect();
        }
    }
    if !is_through && up.distance > sinking.map_or(0.0, |way| way.distance) + size.visible_sinking() {
        let rest = sinking.map(|way| meeting.rest_after(way));
        return [meeting.link(up.at, up.surface, Touch::Beside { is_joined: true })].into_iter().chain(rest).collect();
    }
    if !is_through {
        return vec![meeting.rest_after(up)];
    }
    // Its top may only just come through.
    let is_above = |facet: &Facet| facet.span()[0] > meeting.own.bounds.low.y + VISIBLE;
    let down = meeting.with(is_above, |pair| pair.way_out(DVec3::ZERO, DVec3::NEG_Y, VISIBLE, up.distance));
    let way = down.filter(|down| down.distance < up.distance).unwrap_or(up);
    let cut = meeting.link(way.at, way.surface, Touch::Cuts { way_out: way.clear_move(), is_out_of_front: false });
    let floors = || {
        let (bounds, mut hits) = (meeting.own.bounds, Vec::new());
        meeting.scene.terrain.ground.column(plan(bounds.centre()), &mut hits);
        hits.into_iter().find(|hit| (hit.y - bounds.low.y).abs() <= size.visible_sinking().max(size.visible_gap()))
    };
    let floor = (meeting.other == Other::Level).then(floors).flatten();
    let floor = floor.map(|floor| meeting.link(up.at, floor.surface, Touch::Rests { gap: 0.0 }));
    [cut].into_iter().chain(floor).collect()
}

/// The link of a prop that is wholly under the level: it sees the back of a floor, which is nearer than any floor below.
fn underground(scene: &FoundScene, own: PosedMesh, index: usize, links: &[Link]) -> Option<Link> {
    // The rest of a stack, or of the same thing, has sunk with it.
    let is_peer = |other: usize| {
        let is_natural = scene.props[index].is_natural || scene.props[other].is_natural;
        !is_natural && !scene.sizes[other].is_surface_for(&scene.sizes[index])
    };
    let is_part = |link: &Link| matches!(link.other, Other::Prop(other) if is_peer(other));
    if links.iter().any(|link| matches!(link.touch, Touch::Rests { .. } | Touch::Cuts { .. }) && !is_part(link)) {
        return None;
    }
    // A blind is in the opening with its window, though the lintel may have been modelled facing up.
    if links.iter().any(|link| matches!(link.other, Other::Prop(other) if scene.props[other].rest == Rest::Attached)) {
        return None;
    }
    let (bounds, rest, mut hits) = (own.bounds, scene.props[index].rest, Vec::new());
    scene.terrain.ground.column(plan(bounds.centre()), &mut hits);
    hits.retain(|hit| !scene.is_water[hit.surface as usize]);
    let (over, under) = hits.split_at(hits.partition_point(|hit| hit.y > bounds.low.y));
    let over = over.last().filter(|over| over.cross.y > 0.0)?;
    let floor = under.first().filter(|under| under.cross.y > 0.0);
    // On a slope, the ground under the middle of a prop may be higher than its lowest point.
    let is_deep = over.y >= if floor.is_some() { bounds.high.y - VISIBLE } else { bounds.centre().y };
    // A floor may pass between its pieces and cross none, as between the base of a chair and the seat.
    let (meeting, depth) = (Meeting { scene, own, other: Other::Level }, over.y - bounds.low.y);
    let has_piece_under = || meeting.with(|_| true, |pair| pair.way_to(DVec3::ZERO, DVec3::Y, depth)).is_some();
    if !(is_deep || (floor.is_none() && rest == Rest::Placed && has_piece_under())) {
        return None;
    }
    // Furniture with a floor under it is in a room, whichever way the ceiling faces.
    let is_outdoors = matches!(rest, Rest::Fallen | Rest::Planted);
    floor.is_none_or(|floor| is_outdoors && over.y - bounds.high.y < bounds.low.y - floor.y).then(|| Link {
        other: Other::Level,
        surface: over.surface,
        at: bounds.centre().with_y(bounds.low.y),
        touch: Touch::Rests { gap: bounds.low.y - over.y },
        is_wholly_under: true,
    })
}

/// The link of a plant whose footing is wholly under the ground that its crown comes out of.
fn trunk_underground(scene: &FoundScene, footing: PosedMesh, index: usize) -> Option<Link> {
    let (found, bounds, mut hits) = (&scene.props[index], footing.bounds, Vec::new());
    (found.rest == Rest::Planted && found.is_natural && scene.roof_pierced_by(index).is_none()).then_some(())?;
    scene.terrain.ground.column(plan(bounds.centre()), &mut hits);
    hits.retain(|hit| !scene.is_water[hit.surface as usize]);
    // With no floor under it, it has gone right through a slab, whose underside is no ceiling.
    let has_floor = hits.last().is_some_and(|hit| hit.y <= bounds.high.y);
    let over = hits.iter().rfind(|hit| hit.y > bounds.high.y && (has_floor || hit.cross.y > 0.0))?;
    let meeting = Meeting { scene, own: footing, other: Other::Level };
    (over.cross.y > 0.0 && over.y < scene.sizes[index].bounds.high.y).then(|| {
        meeting.link(bounds.centre().with_y(bounds.low.y), over.surface, Touch::Rests { gap: bounds.low.y - over.y })
    })
}

/// The link of a boat or a lily.
fn afloat(scene: &FoundScene, index: usize, reach: f64) -> Option<Link> {
    let is_water = |facet: &Facet| scene.is_water[facet.surface as usize];
    let surface =
        Pair::new(scene.mesh(index), Obstacle::Level(&scene.terrain.ground, &is_water)).surface_within(reach)?;
    Some(Link {
        other: Other::Level,
        surface,
        at: scene.sizes[index].bounds.centre(),
        touch: Touch::Rests { gap: 0.0 },
        is_wholly_under: false,
    })
}

/// A seating's `relief` and `daylight`.
fn foot(body: &Body, finder: &GroundFinder, size: &Size, is_on_prop: bool) -> (f64, Option<Probe>) {
    if body.rules().rest == Rest::Fallen || is_on_prop {
        return (0.0, None);
    }
    let probes = |points: &[DVec3]| {
        let points = points.iter().map(|&point| body.transform.transform_point3(point));
        Vec::from_iter(points.filter_map(|at| finder.under(at).map(|hit| Probe::over(at, hit))))
    };
    let by_gap = |a: &Probe, b: &Probe| a.gap.total_cmp(&b.gap);
    let soles = probes(&body.shape.foot);
    let deepest = soles.iter().map(|probe| probe.gap).fold(0.0, f64::min);
    // A sole that juts over an edge says nothing of the ground that the prop is in.
    let is_near = |gap: &f64| *gap < size.height() / 2.0;
    let shallowest = soles.iter().map(|probe| probe.gap).filter(is_near).fold(deepest, f64::max);
    let daylight = if body.is_planted() {
        soles.into_iter().max_by(by_gap)
    } else {
        body.shape.pieces.iter().filter_map(|piece| probes(&piece.corners).into_iter().min_by(by_gap)).max_by(by_gap)
    };
    (shallowest.min(0.0) - deepest, daylight)
}

fn cover(scene: &FoundScene, size: &Size, ground: Hit) -> Option<Hit> {
    let mut hits = Vec::new();
    scene.terrain.ground.column(plan(size.bounds.centre()), &mut hits);
    hits.into_iter().rfind(|hit| hit.y > ground.y + VISIBLE)
}

impl FoundScene<'_> {
    /// What bears a prop, but for its load and other parts of the same thing, and how deep all of its foot is in that.
    pub(super) fn bedding(&self, index: usize) -> Option<(&Link, f64)> {
        let seating = &self.seatings[index];
        // A cabinet has not sunk into the screen whose foot is in its top.
        let is_load = |other: usize| {
            let [own, theirs] = [index, other].map(|it| &self.sizes[it]);
            theirs.bounds.low.y > own.bounds.low.y + VISIBLE
                && !theirs.is_surface_for(own)
                && !theirs.is_far_larger_than(own)
        };
        let is_own =
            |link: &Link| matches!(link.other, Other::Prop(other) if self.is_part_of(index, other) || is_load(other));
        let gaps = seating.links.iter().filter(|link| !is_own(link)).filter_map(|link| Some((link, link.gap()?)));
        let (link, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((link, (-gap - if link.other == Other::Level { seating.relief } else { 0.0 }).max(0.0)))
    }

    pub(super) fn sinking(&self, index: usize) -> f64 {
        self.bedding(index).map_or(0.0, |(_, depth)| depth)
    }

    /// Whether a prop is a plant that could not bear another.
    pub(super) fn is_only_leaves(&self, plant: usize, other: usize) -> bool {
        let is_plant = self.props[plant].rest == Rest::Planted && self.props[plant].is_natural;
        is_plant && self.sizes[other].sides[2] > BORNE_BY_PLANT * self.sizes[plant].sides[2]
    }
}
