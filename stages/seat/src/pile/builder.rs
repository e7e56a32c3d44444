//! A pile or a fill under construction: what is in place, and the rules that each newcomer must keep.

use super::Member;
use crate::{
    Gate, Misfit, Surroundings,
    balance::{Addition, Balance, Weight},
    body::Body,
    fixed::{FixedShapes, Source, Touch},
    local_ground::LocalGround,
    simulate, stability,
};
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_1_SQRT_2;
use strew_geometry::{lift, plan};
use strew_model::{
    Catalogue, Measure, Occupants, Pose, Prop, Reason, SHAPE_CLEARANCE, Seated, Spot, StableFace,
    settings::{Rest, Site},
};

/// Every member must stay with gravity tilted by this gradient (4 degrees)...
const TILT: f64 = 0.07;
/// ...or, if it rests on no other and is too round for that, by this share of what it could take on the level.
const ROUND_MARGIN: f64 = 0.55;
/// A surface that is not the layer's ground may hold a member only as a wall does, with a normal that rises less than this.
const MOST_WALL_NORMAL_Y: f64 = 0.35;

/// A member that is yet to be laid.
#[derive(Clone, Copy)]
pub(crate) struct Newcomer<'a> {
    pub member: Member,
    pub asset: &'a Measure,
    /// Those that it may be set down on. There is at least one, the steadiest first.
    pub faces: &'a [StableFace],
    /// Whether its modelled up must stay within 45 degrees of upward.
    pub keeps_up: bool,
}

impl<'a> Newcomer<'a> {
    pub fn new(member: Member, catalogue: &'a Catalogue, rest: Rest, keep_up: bool) -> Self {
        let asset = &catalogue.assets[usize::from(member.draw.asset)];
        let faces = match rest {
            Rest::Placed => asset.base.as_slice(),
            _ if asset.resting.is_empty() => asset.standing.as_slice(),
            // The settings refuse piles of any other props.
            Rest::Fallen | Rest::Planted | Rest::Leaning | Rest::Attached => &asset.resting,
        };
        Self { member, asset, faces, keeps_up: keep_up || rest == Rest::Placed }
    }

    pub fn radius(&self) -> f64 {
        self.asset.size().length() * f64::from(self.member.draw.scale) / 2.0
    }

    pub fn volume(&self) -> f64 {
        let scale = f64::from(self.member.draw.scale);
        self.asset.volume * scale * scale * scale
    }

    pub fn any_face(&self, stream: &mut strew_model::Stream) -> Result<&'a StableFace, Misfit> {
        Ok(self.faces.get(stream.below(self.faces.len())).ok_or(Reason::NoAsset)?)
    }
}

/// A member at rest.
pub(crate) struct Laid<'a> {
    pub body: Body<'a>,
    /// The contacts that bear it.
    pub supports: Vec<Touch>,
    pub seated: Seated,
}

impl Laid<'_> {
    pub fn touches_level(&self) -> bool {
        self.supports.iter().any(|touch| matches!(touch.source, Source::Level(_)))
    }

    pub fn rests_on(&self, member: usize) -> bool {
        self.supports.iter().any(|touch| touch.source == Source::Member(member))
    }
}

/// A member that would balance with the others as they now are.
pub(crate) struct Balanced<'a> {
    pub laid: Laid<'a>,
    addition: Addition,
}

/// Everything is measured from `spot`.
pub(crate) struct PileBuilder<'a> {
    pub spot: Spot,
    pub laid: Vec<Laid<'a>>,
    pub fixed: FixedShapes<'a>,
    pub ground: LocalGround<'a>,
    /// The first refusal by each of the gate's rules.
    pub gate_misfits: Vec<Misfit>,
    /// No member may go farther from the spot.
    pub reach: f64,
    balance: Balance,
    neighbours: &'a [Occupants<'a>],
    gate: Gate<'a>,
}

impl<'a> PileBuilder<'a> {
    /// Its balance may rely on this much `friction`.
    pub fn new(
        spot: Spot,
        reach: f64,
        friction: f64,
        site: &'a Site,
        around: Surroundings<'a>,
        neighbours: &'a [Occupants<'a>],
        gate: Gate<'a>,
    ) -> Self {
        let (mut ground, mut fixed) =
            (LocalGround::new(around, site), FixedShapes::new(around.terrain, spot.at, 2.0 * reach));
        ground.move_to(&spot.frame());
        fixed.add_props(neighbours);
        let (laid, gate_misfits, balance) = (Vec::new(), Vec::new(), Balance::new(friction));
        Self { spot, laid, fixed, ground, gate_misfits, reach, balance, neighbours, gate }
    }

    /// The ground's normal at the spot.
    pub fn normal(&self) -> DVec3 {
        lift(-self.ground.rise, 1.0).normalize()
    }

    /// A member on `face`, on the plane of the ground, with its length toward `along` and its centre of mass over `at`.
    pub fn body(&self, newcomer: &Newcomer<'a>, face: &StableFace, along: DVec2, at: DVec2) -> Body<'a> {
        let (normal, yaw) = (self.normal(), DQuat::from_rotation_y(libm::atan2(-along.y, along.x)));
        let rotation = DQuat::from_rotation_arc(DVec3::Y, normal) * yaw * face.rotation;
        let mut body = Body::new(newcomer.asset, newcomer.member.draw.scale, rotation, Vec::new());
        body.shift(lift(at, 0.0));
        body.shift(DVec3::NEG_Y * body.span(normal)[0] / normal.y);
        body
    }

    /// The mean of the members' centres, in plan.
    pub fn middle(&self) -> DVec2 {
        self.laid.iter().map(|laid| plan(laid.body.centre)).sum::<DVec2>() / self.laid.len().max(1) as f64
    }

    /// The height of the highest member under a body.
    pub fn top_under(&self, body: &Body) -> Option<f64> {
        let under = self.laid.iter().filter(|laid| laid.body.bounds.overlaps(body.bounds));
        under.map(|laid| laid.seated.prop.spot.y + f64::from(laid.seated.height) - self.spot.at.y).reduce(f64::max)
    }

    /// Lets a body down from just over the members, and says whether it lands on one.
    pub fn drop_on_members(&mut self, body: &mut Body) -> Result<bool, Misfit> {
        /// In radii of the body.
        const START_GAP: f64 = 0.02;
        let Some(top) = self.top_under(body) else { return Ok(false) };
        let lift = top - body.span(DVec3::Y)[0] + START_GAP * body.radius();
        // It was posed on the plane of the pile's spot, which may be far over the members if that is on a bevel.
        let depth = if lift + body.radius() < 0.0 { body.radius() - lift } else { body.radius() };
        Ok(matches!(self.fixed.lower(body, &[lift], depth)?, Some(Source::Member(_))))
    }

    /// Sets a body down on the ground, which may have left the spot's plane by there.
    pub fn set_on_ground(&mut self, body: &mut Body) -> Result<(), Misfit> {
        self.ground.gather_under(body.bounds);
        let gaps = body.points.iter().filter_map(|&point| Some(point.y - self.ground.height(plan(point))?));
        body.shift(DVec3::NEG_Y * gaps.reduce(f64::min).ok_or(Reason::OffEdge)?);
        self.fixed.set_on_ground(body).map(drop)
    }

    /// Lets a body come to rest, and gives the contacts that bear it.
    pub fn settle(
        &mut self,
        newcomer: &Newcomer,
        body: &mut Body,
        friction: f64,
        is_lost: &dyn Fn(DVec3, &[Touch]) -> bool,
    ) -> Result<Vec<Touch>, Misfit> {
        // Its weight is between the two places where it must be able to be.
        let mass_centre = body.asset.centre_of_mass.midpoint(body.asset.shell_centre);
        simulate::settle(body, mass_centre, friction, &mut self.fixed, is_lost)?;
        if newcomer.keeps_up && (body.rotation * DVec3::Y).y < FRAC_1_SQRT_2 {
            return Err(Reason::Unstable.into());
        }
        if body.bounds.centre().length() + body.reach() > self.reach {
            return Err(Reason::Overlap.into());
        }
        simulate::contacts_at_rest(body, &mut self.fixed, simulate::bearing_gap(body))
    }

    /// The gate's answer for a point of the ground.
    pub fn gate(&mut self, at: DVec3) -> Result<Spot, Misfit> {
        (self.gate)(self.spot.at + at).map_err(|refusal| self.noted(refusal.into()))
    }

    fn noted(&mut self, misfit: Misfit) -> Misfit {
        if misfit.reason.is_from_gate() && self.gate_misfits.iter().all(|known| known.reason != misfit.reason) {
            self.gate_misfits.push(misfit);
        }
        misfit
    }

    /// Holds a footprint to the layer's regions, and to its spacing from props outside the pile.
    pub fn check_room(&mut self, body: &Body, seated: &Seated) -> Result<(), Misfit> {
        body.footprint().check_regions(&self.ground).map_err(|misfit| self.noted(misfit))?;
        let crowds = |others: &Occupants| others.seated.iter().any(|other| seated.crowds(other, others.spacing));
        if self.neighbours.iter().any(crowds) { Err(Reason::Spacing.into()) } else { Ok(()) }
    }

    pub fn seated(&self, newcomer: &Newcomer, body: &Body, pose: Pose, ground: DVec3) -> Seated {
        let spot = Spot { id: newcomer.member.id, group: Some(self.spot.id), ..self.spot };
        body.seating(spot.at, pose, ground, self.normal()).seated(&spot, &newcomer.member.draw)
    }

    /// Holds a member that has settled on the ground, or on others, to the rules that any prop keeps.
    pub fn admit(&mut self, newcomer: &Newcomer, body: Body<'a>, supports: Vec<Touch>) -> Result<Laid<'a>, Misfit> {
        for Touch { contact, source } in &supports {
            if let Source::Level(surface) = *source
                && !self.ground.is_ground[surface as usize]
                && contact.normal.y > MOST_WALL_NORMAL_Y
            {
                return Err(Misfit { surface: Some(surface), ..Reason::Obstructed.into() });
            }
        }
        body.footprint().check_by_walls(&mut self.ground)?;
        let centre = body.bounds.centre();
        let ground = self.gate(lift(centre, self.ground.height(centre).ok_or(Reason::OffEdge)?))?.at - self.spot.at;
        let seated = self.seated(newcomer, &body, Pose::Piled, ground);
        self.check_room(&body, &seated)?;
        self.fixed.check_props(&body, SHAPE_CLEARANCE)?;
        Ok(Laid { body, supports, seated })
    }

    /// Lays a member on the ground, on the face that it was posed on.
    pub fn lay_flat(
        &mut self,
        newcomer: &Newcomer,
        face: &StableFace,
        mut body: Body<'a>,
    ) -> Result<Balanced<'a>, Misfit> {
        /// It is set down, and not thrown.
        const FRICTION: f64 = 0.45;
        let supports = self.settle(newcomer, &mut body, FRICTION, &|_, _| false)?;
        let mut laid = self.admit(newcomer, body, supports)?;
        let normal = stability::normal_over_cracks(&laid.body, &self.ground)?;
        stability::check_attitude(&laid.body, face.pose, normal, face.rotation.conjugate() * DVec3::Y)?;
        laid.seated.prop.pose = face.pose;
        self.balanced(newcomer, laid)
    }

    pub fn balanced(&self, newcomer: &Newcomer, laid: Laid<'a>) -> Result<Balanced<'a>, Misfit> {
        let is_on_others = laid.supports.iter().any(|touch| matches!(touch.source, Source::Member(_)));
        let on_the_level = newcomer.faces.first().filter(|_| !is_on_others).map_or(f64::MAX, |face| face.margin);
        let weight = Weight::new(&laid.body, &laid.supports, TILT.min(ROUND_MARGIN * on_the_level));
        Ok(Balanced { addition: self.balance.with(weight).ok_or(Reason::Unstable)?, laid })
    }

    pub fn keep(&mut self, Balanced { laid, addition }: Balanced<'a>) {
        self.balance.add(addition);
        self.keep_apart(laid);
    }

    /// For a pile whose members do not touch, and so need no balance together.
    pub fn keep_apart(&mut self, laid: Laid<'a>) {
        self.fixed.add_member(&laid.body, self.laid.len());
        self.laid.push(laid);
    }

    /// For each member, whether it stays once those that are `deleted` have gone.
    pub fn left_without(&self, deleted: &[u64]) -> Vec<bool> {
        let is_deleted = |member: usize| deleted.binary_search(&self.laid[member].seated.prop.id).is_ok();
        let fallen = if deleted.is_empty() { Vec::new() } else { self.balance.fallen_without(is_deleted) };
        (0..self.laid.len()).map(|member| !is_deleted(member) && fallen.get(member) != Some(&true)).collect()
    }

    pub fn as_laid(&self) -> Vec<Seated> {
        self.laid.iter().map(|laid| laid.seated).collect()
    }

    /// The members bed in as one body, by the thinnest, so that their contacts stay as they are.
    pub fn as_one_body(&self) -> Vec<Seated> {
        let (seated, is_pile) = (self.as_laid(), self.laid.len() >= 2);
        let bed = seated.iter().map(|seated| seated.bed).fold(f32::MAX, f32::min);
        let piled = |it: Seated| Seated { bed, prop: Prop { pose: Pose::Piled, ..it.prop }, ..it };
        seated.into_iter().map(|seated| if is_pile { piled(seated) } else { seated }).collect()
    }
}
