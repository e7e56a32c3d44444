//! The ways to set one faulty prop down where it is, the least change first.

use glam::{DQuat, DVec3, Vec3};
use strew_geometry::{Hit, Rect, lift, plan};
use strew_model::{
    Address, Attitude, Catalogue, Check, Draw, GatedSpots, Measure, Pick, Pose, Prop, Reason, Spot, StableFace,
    Terrain, picked,
    settings::{Rest, Site},
};
use strew_seat::Surroundings;

/// A surface this far over a planted prop's foot is overhead, however tall the prop.
const FOOT_ROOM: f64 = 1.5;
/// Surfaces this near a prop, in metres, touch it.
const TOUCH: f64 = 0.01;
/// A turn or a sideways move smaller than this, in radians or metres, is only rounding.
const NOTHING: f64 = 1e-5;
const MOST_FACES: usize = 6;

/// A faulty prop.
pub(super) struct Patient<'a> {
    pub name: &'a str,
    pub prop: Prop,
    pub rest: Rest,
    /// Holds its one asset.
    pub catalogue: &'a Catalogue,
    pub faults: &'a [Check],
}

/// A patient over some ground.
pub(super) struct Attempts<'a> {
    patient: &'a Patient<'a>,
    asset: &'a Measure,
    terrain: &'a Terrain,
    rules: strew_seat::Rules,
    spot: Spot,
}

impl<'a> Attempts<'a> {
    /// There are none if nothing that `on` picks is over or under the prop.
    pub fn new(patient: &'a Patient<'a>, terrain: &'a Terrain, on: Vec<Pick>) -> Option<Self> {
        let (asset, transform) = (&patient.catalogue.assets[0], patient.prop.transform());
        let footprint =
            asset.footprint_points(patient.rest).iter().map(|&point| plan(transform.transform_point3(point)));
        let centre = Rect::of(footprint).centre();
        let (mut hits, is_ground) = (Vec::new(), picked(&on, &terrain.surfaces));
        terrain.ground.column(centre, &mut hits);
        hits.retain(|hit| is_ground[hit.surface as usize]);
        let floor = floor_among(hits, patient)?;
        let spot = Spot {
            id: Address::of(patient.name).0,
            at: lift(centre, floor.y),
            normal: floor.up().as_vec3(),
            rank: 0.0,
            group: None,
            home: None,
            yaw: None,
        };
        // The audit of the result decides what may be overhead.
        let site =
            Site { on, open_sky: false, headroom: 0.0, within: Vec::new(), without: Vec::new(), avoid: Vec::new() };
        let rules = strew_seat::Rules { rest: patient.rest, settle: true, sink: None, site };
        Some(Self { patient, asset, terrain, rules, spot })
    }

    /// Each is worked out only when it is asked for.
    pub fn all(&self) -> impl Iterator<Item = Result<Prop, Reason>> {
        let is_wrong_way_up = self.patient.faults.iter().any(|fault| matches!(fault, Check::Propped | Check::OnEdge));
        let kept = std::iter::once_with(|| self.seated(Some(self.present_attitude())));
        let kept = kept.chain(std::iter::once_with(|| self.dropped())).take(if is_wrong_way_up { 0 } else { 2 });
        kept.chain(self.turned(!is_wrong_way_up).into_iter().map(|attitude| self.seated(attitude)))
    }

    fn present_attitude(&self) -> Attitude {
        let up = self.patient.prop.turn().conjugate() * self.spot.normal.as_dvec3();
        let pose = match self.patient.rest {
            Rest::Planted => Pose::Planted,
            Rest::Placed => Pose::Placed,
            Rest::Fallen if self.asset.short_axes.iter().any(|axis| axis.dot(up).abs() > 0.7) => Pose::Resting,
            Rest::Fallen => Pose::Standing,
        };
        Attitude { rotation: self.patient.prop.rotation, pose, margin: 0.0 }
    }

    /// Other ways up, each by the shortest turn so that the prop keeps its heading.
    fn turned(&self, may_stand: bool) -> Vec<Option<Attitude>> {
        let (asset, now) = (self.asset, self.patient.prop.turn());
        if self.patient.rest == Rest::Planted {
            let yaw = Some(yaw_of(DQuat::from_rotation_arc(now * DVec3::Y, DVec3::Y) * now));
            return [0.0, 1.0].map(|align| self.oriented(Measure::default(), yaw, align)).into();
        }
        let mut faces: Vec<&StableFace> = match self.patient.rest {
            Rest::Placed => asset.base.iter().collect(),
            _ => asset
                .resting
                .iter()
                .chain(asset.standing.iter().filter(|_| may_stand || asset.resting.is_empty()))
                .collect(),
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
        // On a slope, a round prop stays only with its length downhill. A placed prop's heading was someone's choice.
        let ways: &[bool] = if self.patient.rest == Rest::Fallen { &[true, false] } else { &[true] };
        ways.iter().flat_map(|&keeps_yaw| faces.iter().map(move |face| on_face(face, keeps_yaw))).collect()
    }

    fn offer(&self, yaw: Option<f32>) -> (GatedSpots, Vec<Option<Draw>>) {
        let draw = Draw { asset: 0, scale: self.patient.prop.scale, group: None };
        (GatedSpots { spots: vec![Spot { yaw, ..self.spot }], ..GatedSpots::default() }, vec![Some(draw)])
    }

    /// `asset` holds only the faces that the orient stage may choose from.
    fn oriented(&self, asset: Measure, yaw: Option<f32>, align: f64) -> Option<Attitude> {
        let (gated, draws) = self.offer(yaw);
        let rules =
            strew_orient::Rules { rest: self.patient.rest, upright_share: 0.0, settle: true, lean: [0.0; 2], align };
        strew_orient::orient(&gated, &draws, &Catalogue { assets: vec![asset] }, &rules).pop().flatten()
    }

    fn seated(&self, attitude: Option<Attitude>) -> Result<Prop, Reason> {
        let (gated, draws) = self.offer(None);
        let around = Surroundings { terrain: self.terrain, avoid: None };
        let seats = strew_seat::seat(
            strew_seat::OrientedProps {
                gated: &gated,
                draws: &draws,
                attitudes: &vec![attitude],
                catalogue: self.patient.catalogue,
            },
            &self.rules,
            around,
        );
        let refusal = || seats.refused.first().map_or(Reason::Unstable, |refusal| refusal.reason);
        let new =
            strew_seat::bed(seats.seated.iter(), self.patient.rest.usual_bed_in()).props.pop().ok_or_else(refusal)?;
        let old = self.patient.prop;
        let is_unturned = (new.turn() * old.turn().conjugate()).xyz().length() < NOTHING;
        let stays = is_unturned && plan(new.position() - old.position()).length() < NOTHING;
        Ok(if stays {
            self.raised(new.position().y - old.position().y)
        } else {
            Prop { spot: new.position(), offset: Vec3::ZERO, rotation: new.rotation, ..old }
        })
    }

    /// Straight up or down. The seat stage wants the whole footprint clear, but by hand a prop may well touch a wall or
    /// jut over an edge.
    fn dropped(&self) -> Result<Prop, Reason> {
        let (asset, prop) = (self.asset, self.patient.prop);
        let gap = |&point: &DVec3| {
            let point = prop.transform().transform_point3(point);
            let ceiling = self.spot.at.y + TOUCH + plan(point - self.spot.at).length();
            Some(point.y - self.terrain.ground.below(plan(point), ceiling)?.y)
        };
        let (gap, bed) = if self.patient.rest == Rest::Planted {
            let soles = asset.pieces.iter().flat_map(|piece| &piece.sole);
            (soles.filter_map(gap).reduce(f64::max), asset.foot_size.min(asset.size().y))
        } else {
            let up = prop.turn().conjugate() * self.spot.normal.as_dvec3();
            (asset.hull.vertices.iter().filter_map(gap).reduce(f64::min), asset.hull.width(up))
        };
        Ok(self.raised(-gap.ok_or(Reason::OffEdge)? - self.patient.rest.usual_bed_in() * bed * f64::from(prop.scale)))
    }

    fn raised(&self, by: f64) -> Prop {
        Prop { spot: self.patient.prop.spot + DVec3::Y * by, ..self.patient.prop }
    }
}

/// The surface that a prop missed, among `hits` from the top down.
fn floor_among(mut hits: Vec<Hit>, patient: &Patient) -> Option<Hit> {
    if hits.iter().any(|hit| hit.cross.y > 0.0) {
        hits.retain(|hit| hit.cross.y > 0.0);
    }
    let [bottom, top] = heights(&patient.prop, &patient.catalogue.assets[0].hull.vertices);
    let top = if patient.rest == Rest::Planted { top.min(bottom + FOOT_ROOM) } else { top };
    let (over, under) = hits.split_at(hits.partition_point(|hit| hit.y > top + TOUCH));
    let (Some(over), Some(under)) = (over.last(), under.first()) else { return under.first().or(over.last()).copied() };
    let has_sunk = if patient.faults.contains(&Check::Buried) {
        under.y < bottom
    } else {
        !patient.faults.contains(&Check::Floating) && over.y - top < bottom - under.y
    };
    Some(if has_sunk { *over } else { *under })
}

/// The heights of the lowest and highest of a prop's `points`.
pub(super) fn heights(prop: &Prop, points: &[DVec3]) -> [f64; 2] {
    let transform = prop.transform();
    let heights = points.iter().map(|&point| transform.transform_point3(point).y);
    heights.fold([f64::MAX, f64::MIN], |[low, high], y| [low.min(y), high.max(y)])
}

/// The angle of a turn about +Y.
fn yaw_of(turn: DQuat) -> f32 {
    (2.0 * libm::atan2(turn.y, turn.w)) as f32
}
