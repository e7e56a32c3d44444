//! How a prop's real triangles meet the level: its gap or depth, the wall that it cuts, and its contacts.

use crate::{
    batch_context::is_steep,
    body::Body,
    checks::Limits,
    contact::{Contact, Obstacle, Pair, Parting},
    ground_contact::{GroundContact, Probe},
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use strew_geometry::{Facet, plan};

/// A way out that rises by more than this, the sine of 30 degrees, is a way out of the ground and not of a wall.
const MOST_SIDEWAYS_RISE: f64 = 0.5;

pub(crate) struct LevelMeeting {
    /// Its least gap, which is how far it could drop; or else, less than zero, how far it must rise. None over nothing.
    pub lowest: Option<Probe>,
    /// The move, sideways or down, that takes it out of a wall or a ceiling.
    pub cut: Option<Parting>,
    /// Whether it is deeper in the level than the checks allow. It then has no contacts.
    pub is_stuck: bool,
    /// A member of a pile has those within `BEARING`, and any other prop has `loose_contacts`.
    pub contacts: Vec<Contact>,
    /// A move after which no triangles cross.
    parted: DVec3,
}

impl LevelMeeting {
    /// `probes` are those of the same body.
    pub fn of(body: &Body, probes: &GroundContact, limits: Limits) -> Self {
        let (ground, mesh, middle) = (&body.context.terrain.ground, body.mesh(), (body.bottom + body.top) / 2.0);
        let is_ceiling = |facet: &Facet| facet.cross().y < 0.0 && !is_steep(facet) && facet.span()[0] > middle;
        let is_beneath = |facet: &Facet| !is_ceiling(facet);
        let pair = Pair::new(mesh, Obstacle::Level(ground, &is_beneath));
        let allowed = limits.depth_in_ground(body, probes.normal());
        let way_up = |start: DVec3| pair.way_out(start, DVec3::Y, allowed, f64::MAX);

        let mut rise = way_up(DVec3::ZERO);
        let mut cut =
            rise.filter(|rise| rise.distance > allowed).and_then(|rise| way_aside(body, &pair, rise, allowed));
        let aside = cut.map_or(DVec3::ZERO, |cut| cut.clear_move());
        if cut.is_some() {
            rise = way_up(aside);
        }
        let lowest = match rise {
            Some(Parting { at, distance, surface, .. }) => Some(Probe { at, gap: -distance, surface }),
            None => wholly_underground(body, probes).or_else(|| way_down(body, &pair, aside, probes)),
        };
        let under_ceiling = Pair::new(mesh, Obstacle::Level(ground, &is_ceiling));
        let out_of_ceiling = under_ceiling.way_out(DVec3::ZERO, DVec3::NEG_Y, limits.overlap, f64::MAX);
        cut = cut.into_iter().chain(out_of_ceiling).max_by(|a, b| a.distance.total_cmp(&b.distance));

        let is_stuck =
            lowest.is_some_and(|lowest| -lowest.gap > allowed) || cut.is_some_and(|cut| cut.distance > limits.overlap);
        let parted = aside + rise.map_or(DVec3::ZERO, |rise| rise.clear_move());
        let mut meeting = Self { lowest, cut, is_stuck, contacts: Vec::new(), parted };
        meeting.contacts = if body.is_member() {
            meeting.contacts_within(body, BEARING)
        } else {
            meeting.loose_contacts(body, limits)
        };
        meeting
    }

    /// The contacts that it would have after dropping, if it is near enough to the ground not to float.
    pub fn loose_contacts(&self, body: &Body, limits: Limits) -> Vec<Contact> {
        let gap = self.lowest.map(|lowest| lowest.gap).filter(|&gap| gap > 0.0 && gap <= limits.floating);
        self.contacts_within(body, BEARING + gap.unwrap_or(0.0))
    }

    fn contacts_within(&self, body: &Body, margin: f64) -> Vec<Contact> {
        if self.is_stuck {
            return Vec::new();
        }
        let pair = Pair::new(body.mesh(), Obstacle::Level(&body.context.terrain.ground, &|_| true));
        let mut contacts = pair.contacts(self.parted, margin);
        // Ground that a prop is bedded into has shaped itself to the prop, which cannot then slide off it.
        for contact in contacts.iter_mut().filter(|contact| contact.is_sunk() && contact.normal.y > MOST_SIDEWAYS_RISE)
        {
            contact.normal = DVec3::Y;
        }
        Contact::outlines(contacts)
    }
}

/// The move out of a wall, if that is shorter than `rise`. The prop may first be lifted out of its bed.
fn way_aside(body: &Body, pair: &Pair, rise: Parting, allowed: f64) -> Option<Parting> {
    let is_floor = |facet: &Facet| !is_steep(facet);
    let floors = Pair::new(body.mesh(), Obstacle::Level(&body.context.terrain.ground, &is_floor));
    let bed = floors.way_out(DVec3::ZERO, DVec3::Y, allowed, rise.distance).map_or(0.0, |bed| bed.clear_move().y);
    let mut lifts = vec![0.0, bed.min(allowed), bed];
    lifts.dedup();
    let mut best: Option<(f64, Parting)> = None;
    for lift in lifts {
        let mut directions = pair.directions_out(DVec3::Y * lift);
        directions.retain(|direction| direction.y.abs() < MOST_SIDEWAYS_RISE);
        directions.iter_mut().for_each(|direction| *direction = direction.with_y(0.0).normalize());
        // The way out of a corner is along neither of its walls' normals.
        let walls = Vec::from_iter(directions.iter().copied().take(4));
        let diagonals =
            walls.iter().take(2).flat_map(|&a| walls.iter().skip(2).filter_map(move |&b| (a + b).try_normalize()));
        directions.extend(diagonals);
        let too_deep = (lift - allowed).max(0.0);
        let most = best.map_or(rise.distance - lift, |best| best.0 - too_deep);
        if most > 0.0
            && let Some(aside) = pair.shortest_way_out(DVec3::Y * lift, &directions, [VISIBLE, most], |_| true)
        {
            best = Some((too_deep + aside.distance, aside));
        }
    }
    best.map(|(_, aside)| aside)
}

/// The deepest vertex of a prop that crosses nothing because all of it is under its ground.
fn wholly_underground(body: &Body, probes: &GroundContact) -> Option<Probe> {
    let vertices = probes.vertex_probes();
    // A member of a pile is rightly far above its floor, so a lid over it is not its ground.
    let has_floor = || body.is_member() && body.context.terrain.ground.below(body.centre(), body.top).is_some();
    let is_under = vertices.iter().all(|probe| probe.at.y - probe.gap > body.top || probe.gap < -VISIBLE)
        && vertices.iter().any(|probe| probe.at.y - probe.gap > body.top - VISIBLE);
    vertices.iter().min_by(|a, b| a.gap.total_cmp(&b.gap)).copied().filter(|_| is_under && !has_floor())
}

/// How far it could drop, once moved by `start`.
fn way_down(body: &Body, pair: &Pair, start: DVec3, probes: &GroundContact) -> Option<Probe> {
    let ground = &body.context.terrain.ground;
    // A short sweep meets few triangles, so the shortest drop of a vertex is tried first. Between the slats of a crate
    // that can meet nothing, so the longest is tried next.
    let vertices = probes.vertex_probes().iter().map(|probe| probe.at + start);
    let drops = vertices.filter_map(|at| Some(at.y - ground.below(plan(at), at.y + BEARING)?.y));
    let found = [drops.clone().reduce(f64::min), drops.reduce(f64::max)]
        .into_iter()
        .find_map(|drop| pair.way_to(start, DVec3::NEG_Y, drop.unwrap_or(body.top - body.bottom).max(0.0) + BEARING))?;
    Some(Probe { at: found.at, gap: found.distance, surface: found.surface })
}
