//! The ways to set one faulty prop down where it is, the least change first.

use crate::rest_policy::{Contact, RestPolicy, Turning};
use glam::{DQuat, DVec3, Vec3};
use strew_geometry::{Hit, Rect, lift, plan};
use strew_model::{
    Address, Attitude, Catalogue, Check, Draw, GatedSpots, Measure, Pick, Prop, Reason, Spot, StableFace, Terrain,
    picked,
    settings::{Rest, Site},
};
use strew_seat::Surroundings;

/// Surfaces this near a prop, in metres, touch it.
const CONTACT_DISTANCE: f64 = 0.01;
/// A turn or a sideways move smaller than this, in radians or metres, is only rounding.
const ROUNDING: f64 = 1e-5;
/// Each face costs a seating and an audit, so only those nearest to the present pose are tried.
const MOST_FACES: usize = 6;

/// A prop that has failed some checks.
pub(super) struct FaultyProp<'a> {
    pub name: &'a str,
    pub prop: Prop,
    pub rest: Rest,
    /// Holds its one asset.
    pub catalogue: &'a Catalogue,
    pub faults: &'a [Check],
}

impl FaultyProp<'_> {
    fn policy(&self) -> RestPolicy {
        RestPolicy::of(self.rest)
    }
}

/// A faulty prop over some ground.
pub(super) struct PoseSearch<'a> {
    faulty_prop: &'a FaultyProp<'a>,
    asset: &'a Measure,
    terrain: &'a Terrain,
    rules: strew_seat::Rules,
    spot: Spot,
}

impl<'a> PoseSearch<'a> {
    /// There is none if nothing that `on` picks is over or under the prop.
    pub fn new(faulty_prop: &'a FaultyProp<'a>, terrain: &'a Terrain, on: Vec<Pick>) -> Option<Self> {
        let (asset, transform) = (&faulty_prop.catalogue.assets[0], faulty_prop.prop.transform());
        let footprint =
            asset.footprint_points(faulty_prop.rest).iter().map(|&point| plan(transform.transform_point3(point)));
        let centre = Rect::of(footprint).centre();
        let (mut hits, is_ground) = (Vec::new(), picked(&on, &terrain.surfaces));
        terrain.ground.column(centre, &mut hits);
        hits.retain(|hit| is_ground[hit.surface as usize]);
        let floor = floor_among(hits, faulty_prop)?;
        let spot = Spot {
            id: Address::of(faulty_prop.name).0,
            at: lift(centre, floor.y),
            normal: floor.up().as_vec3(),
            rank: 0.0,
            group: None,
            home: None,
            yaw: None,
        };
        // The audit of the result decides what may be overhead.
        let site = Site { on, open_sky: false, ..Site::default() };
        let rules = strew_seat::Rules { rest: faulty_prop.rest, settle: true, sink: None, least_bed_in: 0.0, site };
        Some(Self { faulty_prop, asset, terrain, rules, spot })
    }

    /// Each is worked out only when it is asked for.
    pub fn all(&self) -> impl Iterator<Item = Result<Prop, Reason>> {
        let is_wrong_way_up =
            self.faulty_prop.faults.iter().any(|fault| matches!(fault, Check::Propped | Check::OnEdge));
        let kept = std::iter::once_with(|| self.seated(Some(self.present_attitude())));
        let kept = kept.chain(std::iter::once_with(|| self.dropped())).take(if is_wrong_way_up { 0 } else { 2 });
        kept.chain(self.turned(!is_wrong_way_up).into_iter().map(|attitude| self.seated(attitude)))
    }

    fn present_attitude(&self) -> Attitude {
        let up = self.faulty_prop.prop.turn().conjugate() * self.spot.normal.as_dvec3();
        let pose = (self.faulty_prop.policy().pose)(self.asset, up);
        Attitude { rotation: self.faulty_prop.prop.rotation, pose, margin: 0.0 }
    }

    /// Other ways up, each by the shortest turn so that the prop keeps its heading.
    fn turned(&self, may_stand: bool) -> Vec<Option<Attitude>> {
        let (asset, now) = (self.asset, self.faulty_prop.prop.turn());
        let (mut faces, may_change_heading) = match self.faulty_prop.policy().turning {
            Turning::Upright => {
                let yaw = Some(yaw_of(DQuat::from_rotation_arc(now * DVec3::Y, DVec3::Y) * now));
                return [0.0, 1.0].map(|align| self.oriented(Measure::default(), yaw, align)).into();
            }
            Turning::OntoFace { faces, may_change_heading } => (faces(asset, may_stand), may_change_heading),
        };
        let normal = self.spot.normal.as_dvec3().normalize();
        let up_of = |face: &StableFace| now * face.rotation.conjugate() * DVec3::Y;
        faces.sort_by(|a, b| up_of(b).dot(normal).total_cmp(&up_of(a).dot(normal)));
        faces.truncate(MOST_FACES);
        let on_face = |face: &StableFace, keeps_yaw: bool| {
            let lying = DQuat::from_rotation_arc(up_of(face).normalize(), normal) * now;
            let yaw = yaw_of(DQuat::from_rotation_arc(normal, DVec3::Y) * lying * face.rotation.conjugate());
            let only = Measure { resting: vec![face.clone()], base: Some(face.clone()), ..Measure::default() };
            self.oriented(only, keeps_yaw.then_some(yaw), 0.0)
        };
        let ways: &[bool] = if may_change_heading { &[true, false] } else { &[true] };
        ways.iter().flat_map(|&keeps_yaw| faces.iter().map(move |face| on_face(face, keeps_yaw))).collect()
    }

    /// The prop as the only candidate of a tile, which is the form that the stages take.
    fn stage_inputs(&self, yaw: Option<f32>) -> (GatedSpots, Vec<Option<Draw>>) {
        let draw = Draw { asset: 0, scale: self.faulty_prop.prop.scale, stretch: 1.0, group: None };
        (GatedSpots { spots: vec![Spot { yaw, ..self.spot }], ..GatedSpots::default() }, vec![Some(draw)])
    }

    /// `asset` holds only the faces that the orient stage may choose from.
    fn oriented(&self, asset: Measure, yaw: Option<f32>, align: f64) -> Option<Attitude> {
        let (gated, draws) = self.stage_inputs(yaw);
        let rules = strew_orient::Rules {
            rest: self.faulty_prop.rest,
            upright_share: 0.0,
            settle: true,
            lean: [0.0; 2],
            align,
        };
        strew_orient::orient(&gated, &draws, &Catalogue { assets: vec![asset] }, &rules).pop().flatten()
    }

    fn seated(&self, attitude: Option<Attitude>) -> Result<Prop, Reason> {
        let (gated, draws) = self.stage_inputs(None);
        let around = Surroundings { terrain: self.terrain, avoid: None };
        let seats = strew_seat::seat(
            strew_seat::OrientedProps {
                gated: &gated,
                draws: &draws,
                attitudes: &vec![attitude],
                catalogue: self.faulty_prop.catalogue,
            },
            &self.rules,
            around,
        );
        let refusal = || seats.refused.first().map_or(Reason::Unstable, |refusal| refusal.reason);
        let new = strew_seat::bed(seats.seated.iter(), self.faulty_prop.rest.usual_bed_in())
            .props
            .pop()
            .ok_or_else(refusal)?;
        let old = self.faulty_prop.prop;
        let is_unturned = (new.turn() * old.turn().conjugate()).xyz().length() < ROUNDING;
        let stays = is_unturned && plan(new.position() - old.position()).length() < ROUNDING;
        Ok(if stays {
            self.raised(new.position().y - old.position().y)
        } else {
            Prop { spot: new.position(), offset: Vec3::ZERO, rotation: new.rotation, ..old }
        })
    }

    /// Straight up or down. The seat stage wants the whole footprint clear, but by hand a prop may well touch a wall or
    /// jut over an edge.
    fn dropped(&self) -> Result<Prop, Reason> {
        let (asset, prop) = (self.asset, self.faulty_prop.prop);
        let gap = |&point: &DVec3| {
            let point = prop.transform().transform_point3(point);
            let ceiling = self.spot.at.y + CONTACT_DISTANCE + plan(point - self.spot.at).length();
            Some(point.y - self.terrain.ground.below(plan(point), ceiling)?.y)
        };
        let (gap, bed) = match self.faulty_prop.policy().contact {
            Contact::Soles => {
                let soles = asset.pieces.iter().flat_map(|piece| &piece.sole);
                (soles.filter_map(gap).reduce(f64::max), asset.foot_size.min(asset.size().y))
            }
            Contact::Hull => {
                let up = prop.turn().conjugate() * self.spot.normal.as_dvec3();
                (asset.hull.vertices.iter().filter_map(gap).reduce(f64::min), asset.hull.width(up))
            }
        };
        Ok(self
            .raised(-gap.ok_or(Reason::OffEdge)? - self.faulty_prop.rest.usual_bed_in() * bed * f64::from(prop.scale)))
    }

    fn raised(&self, by: f64) -> Prop {
        Prop { spot: self.faulty_prop.prop.spot + DVec3::Y * by, ..self.faulty_prop.prop }
    }
}

/// The surface that a prop missed, among `hits` from the top down.
fn floor_among(mut hits: Vec<Hit>, faulty_prop: &FaultyProp) -> Option<Hit> {
    if hits.iter().any(|hit| hit.cross.y > 0.0) {
        hits.retain(|hit| hit.cross.y > 0.0);
    }
    let HeightRange { bottom, top } = heights(&faulty_prop.prop, &faulty_prop.catalogue.assets[0].hull.vertices);
    let top = top.min(bottom + faulty_prop.policy().overhead_from);
    let (over, under) = hits.split_at(hits.partition_point(|hit| hit.y > top + CONTACT_DISTANCE));
    let (Some(over), Some(under)) = (over.last(), under.first()) else { return under.first().or(over.last()).copied() };
    let has_sunk = if faulty_prop.faults.contains(&Check::Buried) {
        under.y < bottom
    } else {
        !faulty_prop.faults.contains(&Check::Floating) && over.y - top < bottom - under.y
    };
    Some(if has_sunk { *over } else { *under })
}

pub(super) struct HeightRange {
    pub bottom: f64,
    pub top: f64,
}

/// The heights of the lowest and highest of a prop's `points`.
pub(super) fn heights(prop: &Prop, points: &[DVec3]) -> HeightRange {
    let transform = prop.transform();
    let heights = points.iter().map(|&point| transform.transform_point3(point).y);
    let [bottom, top] = heights.fold([f64::MAX, f64::MIN], |[low, high], y| [low.min(y), high.max(y)]);
    HeightRange { bottom, top }
}

/// The angle of a turn about +Y.
fn yaw_of(turn: DQuat) -> f32 {
    (2.0 * libm::atan2(turn.y, turn.w)) as f32
}
