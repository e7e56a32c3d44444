//! A pile under construction, and the two ways to add to it: beside the others, or on top of them.

use super::{Member, Pile, balance, pile_reach};
use crate::{
    Misfit, Rules, Surroundings, body::Body, contacts::Contact, fit::Footprint, loose, patch::Patch, settle::Settler,
};
use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{Hull, lift, plan};
use strew_model::{
    Catalogue, Occupants, Pose, Reason, Seated, Spot, StableFace,
    settings::{PileKind, Rest},
};

/// The gap left between members that touch side by side.
pub(super) const SNUG: f64 = 0.002;
/// A contact this close carries load.
const BEARING: f64 = 3e-4;

/// A member at rest.
pub(super) struct Laid<'a> {
    pub body: Body<'a>,
    pub hull: Hull,
    pub supports: Vec<Contact>,
    pub seated: Seated,
}

impl Laid<'_> {
    pub fn is_on_ground(&self) -> bool {
        self.supports.iter().all(|contact| contact.owner.is_none())
    }
}

pub(super) struct Yard<'a> {
    pub pile: &'a Pile<'a>,
    pub laid: Vec<Laid<'a>>,
    catalogue: &'a Catalogue,
    rest: Rest,
    reach: f64,
    /// The bare ground, and the ground with the members on it.
    ground: Patch<'a>,
    surface: Patch<'a>,
    settler: Settler,
}

fn touch(a: &Hull, b: &Hull, margin: f64) -> bool {
    let enters =
        |edges: &Hull, solid: &Hull| edges.segments().any(|[from, to]| solid.clip_segment(from, to, margin).is_some());
    enters(a, b) || enters(b, a)
}

impl<'a> Yard<'a> {
    pub fn new(pile: &'a Pile<'a>, catalogue: &'a Catalogue, rules: &'a Rules, around: Surroundings<'a>) -> Self {
        let [mut ground, mut surface] = [(); 2].map(|()| Patch::new(around, &rules.site));
        ground.move_to(pile.site);
        surface.move_to(pile.site);
        let size = |m: &Member| catalogue.assets[usize::from(m.draw.asset)].size().length() * f64::from(m.draw.scale);
        let reach = pile_reach(pile.members.len(), pile.members.iter().map(size).fold(0.0, f64::max));
        Self {
            pile,
            laid: Vec::new(),
            catalogue,
            rest: rules.rest,
            reach,
            ground,
            surface,
            settler: Settler::default(),
        }
    }

    /// The faces that a member may lie on.
    pub fn faces(&self, member: &Member) -> &'a [StableFace] {
        let asset = &self.catalogue.assets[usize::from(member.draw.asset)];
        if self.rest == Rest::Placed { asset.base.as_slice() } else { &asset.resting }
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

    /// Slides a member along the ground from where it is, in direction `way`, until it is `gap` from the others.
    pub fn lay_beside(
        &mut self,
        member: &Member,
        face: &StableFace,
        mut body: Body<'a>,
        way: DVec2,
        gap: f64,
    ) -> Result<Laid<'a>, Misfit> {
        let up_on_plane = face.rotation.conjugate() * DVec3::Y;
        let slides = if self.laid.is_empty() { 0 } else { 3 };
        for _ in 0..slides {
            // It may start over a hole or a wall, where only the site's plane can guide it.
            if self.settler.settle(&mut body, &mut self.ground, None).is_err() {
                let normal = lift(-self.ground.rise, 1.0);
                body.shift(DVec3::NEG_Y * body.span(normal)[0]);
            }
            self.slide(&mut body, way, gap)?;
        }
        self.settler.settle(&mut body, &mut self.ground, None)?;
        if self.touches_any(&body, gap / 4.0) {
            return Err(Reason::Overlap.into());
        }
        let normal = loose::ground_normal(&self.settler.contacts[..body.points.len()], body.reach())?;
        loose::check_attitude(&body, face.pose, normal, up_on_plane)?;
        loose::check_balance(&self.settler, &body, normal, (0.55 * face.margin).min(0.07))?;
        self.admit(member, body, face.pose)
    }

    fn slide(&self, body: &mut Body, way: DVec2, gap: f64) -> Result<(), Misfit> {
        let [low, high] = body.span(lift(way, 0.0));
        let mut stride = lift(way, self.ground.rise.dot(way)) * (high - low) / 2.0;
        let start = body.centre;
        let starts_touching = self.touches_any(body, gap);
        stride *= if starts_touching { -0.25 } else { 1.0 };
        while self.touches_any(body, gap) == starts_touching {
            body.shift(stride);
            if body.centre.distance(start) > 2.0 * self.reach {
                return Err(Reason::Spacing.into());
            }
        }
        let mut is_past = true;
        while stride.length() > gap / 8.0 {
            stride /= 2.0;
            body.shift(if is_past { -stride } else { stride });
            is_past = self.touches_any(body, gap) != starts_touching;
        }
        Ok(())
    }

    /// Sets a member down on whatever is beneath it.
    pub fn lay_on_top(&mut self, member: &Member, mut body: Body<'a>) -> Result<Laid<'a>, Misfit> {
        self.settler.settle(&mut body, &mut self.surface, None)?;
        let [bottom, top] = body.span(DVec3::Y);
        if self.settler.clearance(body.centre) < 0.03 * (top - bottom) {
            return Err(Reason::Unstable.into());
        }
        let laid = self.admit(member, body, Pose::Piled)?;
        if laid.is_on_ground() || !balance::holds(&self.laid, &laid) { Err(Reason::Unstable.into()) } else { Ok(laid) }
    }

    /// Holds a member that has just settled to the rules that any prop keeps.
    fn admit(&mut self, member: &Member, body: Body<'a>, pose: Pose) -> Result<Laid<'a>, Misfit> {
        let supports = self.settler.contacts.iter().filter(|contact| contact.gap <= BEARING).copied().collect();
        let (site, centre) = (self.pile.site, body.bounds.centre());
        let [near, far] = self.pile.rules.band;
        let distance = self.distance_to_structure(centre);
        if distance < near || distance > far || centre.length() + body.reach() > self.reach {
            return Err(Reason::OutsideBand.into());
        }
        self.ground.cover(body.bounds);
        let footprint = Footprint { points: &body.points, bounds: body.bounds, top: body.span(DVec3::Y)[1] };
        footprint.check_level(&self.ground)?;
        footprint.check_regions(&self.ground)?;
        let ground = lift(centre, self.ground.height(centre).ok_or(Reason::OffEdge)?);
        let spot = Spot { id: member.id, group: Some(site.id), ..*site };
        let seated = body.seated(&spot, &member.draw, pose, ground, lift(-self.ground.rise, 1.0).normalize());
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
        Ok(Laid { hull: body.hull(), body, supports, seated })
    }

    pub fn distance_to_structure(&self, point: DVec2) -> f64 {
        let site = self.pile.site.at;
        self.pile.structure.distance(plan(site) + point, self.ground.site.storey(site.y), self.pile.rules.band[1] + 1.0)
    }

    pub fn keep(&mut self, laid: Laid<'a>) {
        self.surface.add_body(laid.hull.clone());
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
