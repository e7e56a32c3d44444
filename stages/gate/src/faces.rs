//! Spots for attached props, which may be on any face of the ground: a wall, a ceiling or a top.

use crate::{
    Passed, Storeys, candidates, column,
    controls::GroundPoint,
    gate::{Gate, Outcome},
};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use strew_geometry::{Facet, Ground, Hit, Rect, floor, lift, plan};
use strew_model::{
    Address, CandidateRequest, FACE_REACH, Proposal, Purpose, Reason, Refusal, SizedTile, Spot, is_wall,
};

/// Parallel faces this many metres apart draw from different lists, so that no wall repeats the one opposite.
const LIST_DEPTH: f64 = 0.25;
/// Keeps the borders between lists off the round numbers where modellers put walls.
const LIST_OFFSET: f64 = 0.37;
/// A face has at most this many times the area of its shadow along its nearest axis: the root of three.
const MOST_FORESHORTENING: f64 = 1.733;
/// A spot's surroundings are tested this many metres in front of its face...
const IN_FRONT: f64 = 0.02;
/// ...and the sky over a wall's spot this far, so that eaves are no cover.
const PAST_EAVES: f64 = 1.0;

/// A narrower `height` than this many metres takes the candidates of a strip this tall, since few would fall in it.
const LEAST_STRIP: f64 = 0.3;
/// A place by a wall also looks for its floors this far aside, since it may be over a gap between boards.
const ACROSS_CRACK: DVec2 = DVec2::new(0.03, 0.02);

/// A point of a face.
#[derive(Clone, Copy)]
struct FacePoint {
    at: DVec3,
    normal: DVec3,
    surface: u32,
}

/// Swaps an axis with Y, so that faces across it can be treated as ground. Doing so twice changes nothing.
fn swapped(point: DVec3, axis: usize) -> DVec3 {
    [point.yxz(), point, point.xzy()][axis]
}

impl Gate<'_> {
    /// Offers the candidates on the faces in `window`. Each face takes those that fall in its shadow along its nearest axis.
    pub(crate) fn scatter_on_faces(&mut self, square: SizedTile, window: Rect, request: &CandidateRequest) {
        let mut lists: BTreeMap<(usize, bool, i64), Vec<Facet>> = BTreeMap::new();
        self.around.terrain.ground.visit_facets_of(window, &|surface| self.is_ground[surface as usize], |facet| {
            let normal = facet.normal();
            let (axis, depth) =
                (normal.abs().max_position(), floor(normal.dot(facet.corners[0]) / LIST_DEPTH + LIST_OFFSET));
            let corners = facet.corners.map(|corner| swapped(corner, axis));
            lists.entry((axis, normal[axis] > 0.0, depth)).or_default().push(Facet { corners, ..facet });
        });
        for ((axis, is_forward, depth), facets) in lists {
            let corner = |corner: DVec2, y: f64| plan(swapped(lift(corner, y), axis));
            let tile = Rect::of([corner(window.min, f64::MIN), corner(window.max, f64::MAX)]);
            let shadow = facets.iter().fold(Rect::EMPTY, |all, facet| all.union(facet.bounds())).intersection(tile);
            let (address, faces) =
                (request.address.cell(axis as i64, depth).with(is_forward.into()), Ground::new(facets, Vec::new()));
            let mut hits = Vec::new();
            candidates::visit(
                address,
                shadow,
                request.tries * MOST_FORESHORTENING,
                Some(faces.baked_facets()),
                &mut |candidate| {
                    faces.column(candidate.at, &mut hits);
                    for &Hit { y, cross, surface } in &hits {
                        // Swapping two axes is a reflection, which turns a triangle's normal round.
                        let normal = swapped(cross.normalize(), axis) * if axis == 1 { 1.0 } else { -1.0 };
                        let (at, time) = (swapped(lift(candidate.at, y), axis), candidate.time * normal[axis].abs());
                        if time < request.tries && square.owns(plan(at)) {
                            let (id, rank) =
                                (candidate.id.with(floor(y * 1e3 + LIST_OFFSET) as u64), request.rate.delivered(time));
                            let outcome =
                                self.examine_face(id.0, self.at_height(FacePoint { at, normal, surface }), rank as f32);
                            self.offer(request, rank, outcome);
                        }
                    }
                },
            );
        }
    }

    /// A candidate on a wall, slid up or down into a narrow `height` if it is near enough.
    fn at_height(&self, point @ FacePoint { at, normal, .. }: FacePoint) -> FacePoint {
        let narrow = self.rules.site.height.filter(|[least, most]| is_wall(normal) && most - least < LEAST_STRIP);
        let slid = narrow.and_then(|[least, most]| {
            let above = at.y - self.around.terrain.floor_below(at, normal)? - least.midpoint(most);
            let (rise, uphill) = (above * ((most - least) / LEAST_STRIP - 1.0), DVec3::Y.reject_from(normal));
            (above.abs() <= LEAST_STRIP / 2.0).then(|| at + uphill * rise / uphill.y)
        });
        FacePoint { at: slid.unwrap_or(at), ..point }
    }

    /// The heights of the upward faces at a point, from the bottom up.
    fn floors(&self, at: DVec2) -> Vec<f64> {
        let mut floors = Vec::new();
        for at in [at, at + ACROSS_CRACK] {
            self.around.terrain.ground.visit_column(at, |hit| floors.extend((hit.cross.y > 0.0).then_some(hit.y)));
        }
        floors.sort_by(f64::total_cmp);
        floors.chunk_by(|a, b| b - a < column::THICKEST_PAVING).map(|same| same[same.len() - 1]).collect()
    }

    fn examine_face(&self, id: u64, FacePoint { at, normal, surface }: FacePoint, rank: f32) -> Outcome {
        let (terrain, site, home) = (self.around.terrain, &self.rules.site, self.homes.get(surface as usize).copied());
        let spot = Spot { id, at, normal: normal.as_vec3(), rank, group: None, home, yaw: None };
        let (front, floor) = (at + normal * IN_FRONT, terrain.floor_below(at, normal));
        // The controls see the room from its floor, as they do for any other prop.
        let point = GroundPoint { at: plan(front), y: floor.unwrap_or(at.y), up: normal * normal.y.signum() };
        let passed = self.weigh(spot, &point)?;
        if let Some([least, most]) = site.height {
            // Off a wall, the middle of the prop is still to be found, and lies in front of the face.
            let misses = |height: f64| match normal.y {
                _ if is_wall(normal) => (least - height).max(height - most),
                ..0.0 => least - height,
                _ => height - most,
            };
            match floor.map(|floor| misses(at.y - floor)) {
                Some(..=column::COINCIDENT) => {}
                by => return Err(Refusal { by: by.unwrap_or_default() as f32, ..Refusal::of(&spot, Reason::Height) }),
            }
        }
        let blocked = |reason, hit: &Hit| Refusal {
            node: Some(self.surface(hit.surface).name().into()),
            ..Refusal::of(&spot, reason)
        };
        let mut hits = Vec::new();
        terrain.ground.column(plan(front), &mut hits);
        if let Some(solid) = column::solid_around(terrain, plan(front), &hits, front.y, false) {
            return Err(blocked(Reason::InsideSolid, solid));
        }
        if is_wall(normal) {
            terrain.ground.column(plan(at + normal * PAST_EAVES), &mut hits);
        }
        let is_under_ceiling = !is_wall(normal) && normal.y < 0.0;
        match column::ceiling_over(&hits, front.y).filter(|_| site.open_sky && !is_under_ceiling) {
            Some(cover) => Err(blocked(Reason::UnderCover, cover)),
            None => Ok(passed),
        }
    }

    /// The faces that a proposal stands for: those over or under it, or else the nearest wall on each of its floors.
    pub(crate) fn examine_faces(&self, &Proposal { id, at, rank, height, .. }: &Proposal) -> Vec<Outcome> {
        let (terrain, storeys, mut hits) = (self.around.terrain, self.rules.storeys, Vec::new());
        let numbered = |number: usize| if number == 0 { id } else { Address(id).with(number as u64).0 };
        let nowhere = Refusal {
            id,
            at: lift(at, height.unwrap_or_default()),
            rank,
            reason: Reason::WrongGround,
            by: 0.0,
            node: None,
        };
        if let (Some(y), None, Storeys::Nearest) = (height, self.rules.site.height, storeys) {
            return vec![
                self.nearest_face(lift(at, y), |_| true).map_or(Err(nowhere), |face| self.examine_face(id, face, rank)),
            ];
        }
        terrain.ground.column(at, &mut hits);
        hits.dedup_by(|a, b| b.y - a.y < column::COINCIDENT && a.cross.y * b.cross.y > 0.0 && a.surface == b.surface);
        // From the bottom up, so that adding a storey leaves those below alone.
        hits.reverse();
        let in_column = hits
            .iter()
            .filter(|hit| self.is_ground[hit.surface as usize] && height.is_none_or(|y| hit.y > y - IN_FRONT));
        let mut faces = Vec::from_iter(in_column.map(|hit| FacePoint {
            at: lift(at, hit.y),
            normal: hit.cross.normalize(),
            surface: hit.surface,
        }));
        if let Some(range) = self.rules.site.height.filter(|_| storeys != Storeys::EachFromBottom) {
            let up = Address(id).purpose(Purpose::Height).stream().between(range);
            let floors = self
                .floors(at)
                .into_iter()
                .filter(|floor| height.is_none_or(|y| (floor - y).abs() < column::OWN_STOREY));
            faces.extend(
                floors.filter_map(|floor| Some(self.at_height(self.nearest_face(lift(at, floor + up), is_wall)?))),
            );
        }
        let outcomes = (0..).zip(faces).map(|(number, face)| self.examine_face(numbered(number), face, rank));
        let (passed, refused): (Vec<Outcome>, Vec<Outcome>) = outcomes.partition(Result::is_ok);
        match passed.first() {
            None => vec![Err(Refusal {
                id,
                ..refused
                    .into_iter()
                    .filter_map(Result::err)
                    .min_by_key(|it| it.reason == Reason::Height)
                    .unwrap_or(nowhere)
            })],
            Some(&Ok(first)) if height.is_some() => vec![Ok(Passed { spot: Spot { id, ..first.spot }, ..first })],
            Some(_) => passed,
        }
    }

    /// The foot of the shortest perpendicular from `point` to a face of the ground whose normal `is_wanted`.
    fn nearest_face(&self, point: DVec3, is_wanted: impl Fn(DVec3) -> bool) -> Option<FacePoint> {
        let mut nearest: Option<(f64, FacePoint)> = None;
        self.around.terrain.ground.visit_facets(Rect::around(plan(point), FACE_REACH), |facet| {
            let normal = facet.normal();
            let (distance, axis) = (normal.dot(point - facet.corners[0]), normal.abs().max_position());
            let (at, flat) =
                (point - normal * distance, Facet { corners: facet.corners.map(|it| swapped(it, axis)), ..facet });
            if self.is_ground[facet.surface as usize]
                && is_wanted(normal)
                && distance.abs() < nearest.map_or(FACE_REACH, |it| it.0)
                && flat.height_at(plan(swapped(at, axis))).is_some()
            {
                nearest = Some((distance.abs(), FacePoint { at, normal, surface: facet.surface }));
            }
        });
        nearest.map(|(_, face)| face)
    }
}
