//! A pile under construction, and the two places to add to it: beside the others, or on top of them.

use super::{Member, Pile, balance, pile_reach};
use crate::{
    Misfit, Rules, Surroundings,
    body::Body,
    contacts::Contact,
    local_ground::LocalGround,
    settle::Settler,
    stability,
    ways::{self, Way},
};
use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{Hull, lift, plan};
use strew_model::{
    Catalogue, Occupants, Pose, Reason, Seated, Spot, StableFace,
    settings::{PileKind, Rest},
};

/// The gap left between members that touch side by side.
pub(super) const TOUCHING_GAP: f64 = 0.002;
/// A contact this close carries load.
const BEARING: f64 = 3e-4;
/// Settling moves a member after it has slid, so the two are done this many times in turn.
const SLIDES: usize = 3;
/// A slide stops within this share of the gap that was asked for.
const SLIDE_PRECISION: f64 = 1.0 / 8.0;
/// After its last settling, a member must still have this share of that gap.
const LEAST_GAP_SHARE: f64 = 1.0 / 4.0;
/// A member that starts too near backs off in strides this much shorter, since it has less far to go.
const BACKING_STRIDE: f64 = 0.25;
/// A member on the ground needs this gradient (4 degrees) in hand, more than a lone prop, since others may load it...
const GROUND_MARGIN: f64 = 0.07;
/// ...or, if it is too round for that, this share of what it has on the level.
const ROUND_MARGIN: f64 = 0.55;
/// The weight of a member on top must be this share of its height inside its support, or it would look perched.
const TOP_CLEARANCE: f64 = 0.03;
/// The structure is looked for this many metres beyond the band, so that a member outside it is seen to be.
const BEYOND_BAND: f64 = 1.0;

/// How a member slides up to the others.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub direction: DVec2,
    /// How far short of them it stops.
    pub gap: f64,
}

/// A member at rest.
pub(super) struct LaidMember<'a> {
    pub body: Body<'a>,
    pub hull: Hull,
    pub supports: Vec<Contact>,
    pub seated: Seated,
}

impl LaidMember<'_> {
    pub fn is_on_ground(&self) -> bool {
        self.supports.iter().all(|contact| contact.member.is_none())
    }
}

pub(super) struct PileBuilder<'a> {
    pub pile: &'a Pile<'a>,
    pub laid: Vec<LaidMember<'a>>,
    catalogue: &'a Catalogue,
    rest: Rest,
    way: Box<dyn Way>,
    /// No member may go farther from the spot.
    reach: f64,
    /// The bare ground, and the ground with the members on it.
    ground: LocalGround<'a>,
    surface: LocalGround<'a>,
    settler: Settler,
}

/// Whether an edge of either hull comes within `margin` of the other.
fn touch(a: &Hull, b: &Hull, margin: f64) -> bool {
    let enters =
        |edges: &Hull, solid: &Hull| edges.segments().any(|[from, to]| solid.clip_segment(from, to, margin).is_some());
    enters(a, b) || enters(b, a)
}

impl<'a> PileBuilder<'a> {
    pub fn new(pile: &'a Pile<'a>, catalogue: &'a Catalogue, rules: &'a Rules, around: Surroundings<'a>) -> Self {
        let [mut ground, mut surface] = [(); 2].map(|()| LocalGround::new(around, &rules.site));
        ground.move_to(&pile.spot.frame());
        surface.move_to(&pile.spot.frame());
        let size = |m: &Member| catalogue.assets[usize::from(m.draw.asset)].size().length() * f64::from(m.draw.scale);
        let reach = pile_reach(pile.members.len(), pile.members.iter().map(size).fold(0.0, f64::max));
        Self {
            pile,
            laid: Vec::new(),
            catalogue,
            rest: rules.rest,
            way: ways::of(rules, &ground),
            reach,
            ground,
            surface,
            settler: Settler::default(),
        }
    }

    /// The faces that a member may lie on.
    pub fn faces(&self, member: &Member) -> &'a [StableFace] {
        self.way.pile_faces(&self.catalogue.assets[usize::from(member.draw.asset)])
    }

    pub fn volume(&self, member: &Member) -> f64 {
        let scale = f64::from(member.draw.scale);
        self.catalogue.assets[usize::from(member.draw.asset)].volume * scale * scale * scale
    }

    /// A member lying on `face` with its length toward `along` and its centre of mass over `at`.
    pub fn body(&self, member: &Member, face: &StableFace, along: DVec2, at: DVec2) -> Body<'a> {
        let tilt = DQuat::from_rotation_arc(DVec3::Y, lift(-self.ground.rise, 1.0).normalize());
        let rotation = tilt * DQuat::from_rotation_y(libm::atan2(-along.y, along.x)) * face.rotation;
        let asset = &self.catalogue.assets[usize::from(member.draw.asset)];
        let mut body = Body::new(asset, member.draw.scale, rotation, Vec::new());
        body.shift(lift(at, 0.0));
        body
    }

    fn touches_any(&self, body: &Body, margin: f64) -> bool {
        let mut near = self.laid.iter().filter(|laid| laid.body.bounds.grown(margin).overlaps(body.bounds)).peekable();
        let hull = near.peek().map(|_| body.hull());
        hull.is_some_and(|hull| near.any(|laid| touch(&hull, &laid.hull, margin)))
    }

    /// Slides a member along the ground from where it is, up to the others.
    pub fn lay_beside(
        &mut self,
        member: &Member,
        face: &StableFace,
        mut body: Body<'a>,
        approach: Approach,
    ) -> Result<LaidMember<'a>, Misfit> {
        let up_on_plane = face.rotation.conjugate() * DVec3::Y;
        let slides = if self.laid.is_empty() { 0 } else { SLIDES };
        for _ in 0..slides {
            // It may start over a hole or a wall, where only the spot's plane can guide it.
            if self.settler.settle(&mut body, &mut self.ground, None).is_err() {
                let normal = lift(-self.ground.rise, 1.0);
                body.shift(DVec3::NEG_Y * body.span(normal)[0]);
            }
            self.slide(&mut body, approach)?;
        }
        self.settler.settle(&mut body, &mut self.ground, None)?;
        if self.touches_any(&body, approach.gap * LEAST_GAP_SHARE) {
            return Err(Reason::Overlap.into());
        }
        let normal = stability::ground_normal(&self.settler.contacts[..body.points.len()], body.reach())?;
        stability::check_attitude(&body, face.pose, normal, up_on_plane)?;
        stability::check_balance(&self.settler, &body, normal, (ROUND_MARGIN * face.margin).min(GROUND_MARGIN))?;
        self.admit(member, body, face.pose)
    }

    /// Strides until the body starts or stops touching the others, then finds the place by bisection.
    fn slide(&self, body: &mut Body, Approach { direction, gap }: Approach) -> Result<(), Misfit> {
        let [low, high] = body.span(lift(direction, 0.0));
        let mut stride = lift(direction, self.ground.rise.dot(direction)) * (high - low) / 2.0;
        let start = body.centre;
        let starts_touching = self.touches_any(body, gap);
        stride *= if starts_touching { -BACKING_STRIDE } else { 1.0 };
        while self.touches_any(body, gap) == starts_touching {
            body.shift(stride);
            if body.centre.distance(start) > 2.0 * self.reach {
                return Err(Reason::Spacing.into());
            }
        }
        let mut is_past = true;
        while stride.length() > gap * SLIDE_PRECISION {
            stride /= 2.0;
            body.shift(if is_past { -stride } else { stride });
            is_past = self.touches_any(body, gap) != starts_touching;
        }
        Ok(())
    }

    /// Sets a member down on whatever is beneath it.
    pub fn lay_on_top(&mut self, member: &Member, mut body: Body<'a>) -> Result<LaidMember<'a>, Misfit> {
        self.settler.settle(&mut body, &mut self.surface, None)?;
        let [bottom, top] = body.span(DVec3::Y);
        if self.settler.clearance(body.centre) < TOP_CLEARANCE * (top - bottom) {
            return Err(Reason::Unstable.into());
        }
        let laid = self.admit(member, body, Pose::Piled)?;
        if laid.is_on_ground() || !balance::holds(&self.laid, &laid) { Err(Reason::Unstable.into()) } else { Ok(laid) }
    }

    /// Holds a member that has just settled to the rules that any prop keeps.
    fn admit(&mut self, member: &Member, body: Body<'a>, pose: Pose) -> Result<LaidMember<'a>, Misfit> {
        let supports = self.settler.contacts.iter().filter(|contact| contact.gap <= BEARING).copied().collect();
        let (pile_spot, centre) = (self.pile.spot, body.bounds.centre());
        let [near, far] = self.pile.rules.band;
        let distance = self.distance_to_structure(centre);
        if distance < near || distance > far || centre.length() + body.reach() > self.reach {
            return Err(Reason::OutsideBand.into());
        }
        self.ground.gather_under(body.bounds);
        let footprint = body.footprint();
        footprint.check_level(&self.ground)?;
        footprint.check_regions(&self.ground)?;
        let ground = lift(centre, self.ground.height(centre).ok_or(Reason::OffEdge)?);
        let spot = Spot { id: member.id, group: Some(pile_spot.id), ..*pile_spot };
        let normal = lift(-self.ground.rise, 1.0).normalize();
        let seated = body.seating(spot.at, pose, ground, normal).seated(&spot, &member.draw);
        let own = Occupants { seated: &[], catalogue: self.catalogue, rest: self.rest, spacing: 0.0 };
        for others in self.pile.neighbours {
            if others
                .seated
                .iter()
                .any(|other| seated.crowds(other, others.spacing) || own.overlaps(&seated, others, other))
            {
                return Err(Reason::Occupied.into());
            }
        }
        Ok(LaidMember { hull: body.hull(), body, supports, seated })
    }

    pub fn distance_to_structure(&self, point: DVec2) -> f64 {
        let origin = self.pile.spot.at;
        self.pile.structure.distance(plan(origin) + point, self.ground.site.storey(origin.y), self.search_distance())
    }

    /// The direction in which the nearest wall runs.
    pub fn along_structure(&self) -> DVec2 {
        self.pile.structure.nearest_direction(plan(self.pile.spot.at), self.search_distance()).unwrap_or(DVec2::X)
    }

    fn search_distance(&self) -> f64 {
        self.pile.rules.band[1] + BEYOND_BAND
    }

    pub fn keep(&mut self, laid: LaidMember<'a>) {
        self.surface.add_member(laid.hull.clone());
        self.laid.push(laid);
    }

    /// A stack or heap beds in as one body, by its thinnest member, so that its contacts stay as they are.
    pub fn finish(self) -> Vec<Seated> {
        let seated = self.laid.iter().map(|laid| laid.seated);
        if self.pile.rules.kind == PileKind::Loose || self.laid.len() < 2 {
            return seated.collect();
        }
        let bed = seated.clone().map(|seated| seated.bed).fold(f32::MAX, f32::min);
        seated
            .map(|seated| Seated { bed, prop: strew_model::Prop { pose: Pose::Piled, ..seated.prop }, ..seated })
            .collect()
    }
}
