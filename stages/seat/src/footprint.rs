//! Whether a whole footprint fits: on its ground, clear of everything else, and inside its region.

use crate::{
    Misfit,
    cracks::{self, HIGHEST_STEP, WIDEST_CRACK},
    local_ground::LocalGround,
};
use glam::{DVec2, DVec3};
use std::cell::LazyCell;
use strew_geometry::{Facet, Rect, plan, polygon};
use strew_model::Reason;

/// Footprints are tested this much larger than they are, so that rounding never leaves one over a line.
const SAFETY: f64 = 0.003;
/// Cracks between meshes narrower than twice this do not count.
const CRACK: f64 = 0.002;
/// Another surface must stand this far out of the ground to be in the way, so that one which coincides is not.
const COINCIDENT: f64 = 1e-4;
/// Where along an open edge the ground on its two sides is compared: just inside its start, and at its middle.
const EDGE_SAMPLES: [f64; 2] = [0.02, 0.5];

pub(crate) struct Footprint<'a> {
    /// From the spot.
    pub points: &'a [DVec3],
    pub bounds: Rect,
    /// The top of the prop.
    pub top: f64,
}

impl Footprint<'_> {
    fn outline(&self) -> Vec<DVec2> {
        let corners = polygon::convex_hull(self.points.iter().copied().map(plan));
        let around = |&corner: &DVec2| Rect::around(corner, SAFETY).corners();
        polygon::convex_hull(corners.iter().flat_map(around))
    }

    /// By how much its top is less than `height` over the plane at its spot, where that is highest.
    fn lacks_of(&self, height: f64, local: &LocalGround) -> f64 {
        let ground = self.points.iter().map(|&point| local.rise.dot(plan(point))).fold(f64::MIN, f64::max);
        (height - (self.top - ground)).clamp(0.0, height)
    }

    /// Over this height a triangle is not in its way.
    fn ceiling(&self, local: &LocalGround) -> f64 {
        if local.site.open_sky { f64::MAX } else { self.top.max(local.site.headroom) }
    }

    /// Whether a triangle is near enough to be worth clipping. Indoors, most in its column are on other storeys or shelves.
    #[inline]
    fn may_meet(&self, facet: &Facet, local: &LocalGround) -> bool {
        let [low, high] = facet.span();
        high > local.lowest
            && low <= self.ceiling(local) + COINCIDENT
            && facet.bounds().overlaps(self.bounds.grown(SAFETY))
    }

    /// Refuses a triangle that stands more than `allowed` out of the ground inside `outline`.
    #[inline]
    fn check_obstacle(
        &self,
        facet: &Facet,
        outline: &[DVec2],
        allowed: f64,
        local: &LocalGround,
    ) -> Result<(), Misfit> {
        let mut part = facet.corners.to_vec();
        let ceiling = self.ceiling(local);
        // A prop may be thinner than what is allowed, so a face that reaches down to it is followed further up.
        let ceiling = if facet.span()[0] <= ceiling + COINCIDENT {
            ceiling.max(self.top + self.lacks_of(2.0 * allowed, local))
        } else {
            ceiling
        };
        polygon::clip(&mut part, |point| ceiling - point.y);
        polygon::clip_to_plan(&mut part, outline);
        let protrusion =
            part.iter().filter_map(|&point| Some(point.y - local.height(plan(point))?)).fold(0.0, f64::max);
        if protrusion <= allowed {
            return Ok(());
        }
        let is_overhead = part.iter().all(|point| point.y > self.top);
        let reason = if is_overhead { Reason::UnderCover } else { Reason::Obstructed };
        Err(Misfit { reason, by: protrusion, surface: Some(facet.surface) })
    }

    /// Refuses a prop that juts far past its ground on two sides, before the cost of gathering that ground.
    ///
    /// The middle of its box is taken to be on the spot.
    pub fn check_ground_is_near(&self, local: &LocalGround) -> Result<(), Misfit> {
        /// A corner may be over a crack, though not this far from its sides.
        const REACH: f64 = 1.5 * WIDEST_CRACK;
        let (ground, is_ground) = (&local.around.terrain.ground, |surface: u32| local.is_ground[surface as usize]);
        if ground.has_no_mesh() || self.bounds.size().max_element() < 2.0 * REACH {
            return Ok(());
        }
        let Rect { min, max } = self.bounds;
        let juts = |&(axis, edge): &(usize, f64)| {
            let corner = self.points.iter().copied().map(plan).find(|corner| corner[axis] == edge);
            let corner = plan(local.origin) + corner.map_or(DVec2::ZERO, |corner| corner - self.bounds.centre());
            let mut has_ground = false;
            ground.visit_column(corner, |hit| has_ground |= is_ground(hit.surface));
            if !has_ground {
                ground.visit_facets_of(Rect::around(corner, REACH), &is_ground, |_| has_ground = true);
            }
            !has_ground
        };
        let sides = [(0, min.x), (0, max.x), (1, min.y), (1, max.y)];
        sides.iter().filter(|side| juts(side)).nth(1).map_or(Ok(()), |_| Err(Reason::OffEdge.into()))
    }

    /// As `check_level`, for a prop that meets its own ground by its triangles. The answer is whether it bridges a crack.
    pub fn check_over_cracks(&self, local: &mut LocalGround) -> Result<bool, Misfit> {
        self.check_among(local, &self.outline(), |local, surface| local.is_ground[surface])
    }

    /// The same for one that may also touch walls, and overhang those that `against` names.
    pub fn check_by_walls(&self, local: &mut LocalGround) -> Result<bool, Misfit> {
        let corners = polygon::convex_hull(self.points.iter().copied().map(plan));
        let inward = |&corner: &DVec2| corner.move_towards(self.bounds.centre(), SAFETY / 2.0);
        let outline = polygon::convex_hull(corners.iter().map(inward));
        self.check_among(local, &outline, |local, surface| local.is_ground[surface] || local.is_wall[surface])
    }

    /// A surface that the prop `may_touch` is in its way only overhead.
    fn check_among(
        &self,
        local: &mut LocalGround,
        outline: &[DVec2],
        may_touch: fn(&LocalGround, usize) -> bool,
    ) -> Result<bool, Misfit> {
        local.gather_under(self.bounds.grown(WIDEST_CRACK));
        let may_be_in_the_way = |facet: &&Facet| {
            self.may_meet(facet, local) && (facet.span()[1] > self.top || !may_touch(local, facet.surface as usize))
        };
        for facet in local.obstacles.iter().filter(may_be_in_the_way) {
            match self.check_obstacle(facet, outline, COINCIDENT, local) {
                Err(Misfit { reason: Reason::Obstructed, .. }) if may_touch(local, facet.surface as usize) => {}
                checked => checked?,
            }
        }
        cracks::bridged(outline, local)
    }

    /// Whether the level leaves room for it. The ground under it must have been gathered.
    pub fn check_level(&self, local: &LocalGround) -> Result<(), Misfit> {
        let (outline, bounds) = (LazyCell::new(|| self.outline()), self.bounds.grown(SAFETY));
        for facet in local.obstacles.iter().filter(|facet| self.may_meet(facet, local)) {
            // A low step of the layer's own ground is judged as a step, below.
            let allowed = if local.is_ground[facet.surface as usize] { HIGHEST_STEP } else { COINCIDENT };
            self.check_obstacle(facet, &outline, allowed, local)?;
        }
        let mut part: Vec<DVec3> = Vec::new();
        let open = local.edges.iter().filter(|edge| edge.bend.is_infinite());
        for edge in open.filter(|edge| Rect::of(edge.ends.map(plan)).overlaps(bounds)) {
            part.clear();
            part.extend(edge.ends);
            polygon::clip_to_plan(&mut part, &outline);
            let across = plan(edge.ends[1] - edge.ends[0]).perp().normalize_or_zero() * CRACK;
            for (a, b) in polygon::sides(&part) {
                for point in EDGE_SAMPLES.map(|share| plan(a.lerp(b, share))) {
                    let (near, far) =
                        local.height(point - across).zip(local.height(point + across)).ok_or(Reason::OffEdge)?;
                    if (near - far).abs() > HIGHEST_STEP {
                        return Err(Misfit::by(Reason::Uneven, (near - far).abs()));
                    }
                }
            }
        }
        Ok(())
    }

    /// Refuses ground that is too steep to bear a prop, and rises inside it by over `allowed` from the plane at its spot.
    /// The faces round a spike end as they do at a crack.
    pub fn check_spikes(&self, local: &LocalGround, allowed: f64) -> Result<(), Misfit> {
        let (outline, mut part) = (self.outline(), Vec::new());
        for facet in local.obstacles.iter().filter(|facet| local.is_ground[facet.surface as usize]) {
            part.clear();
            part.extend(facet.corners);
            let height = |point: DVec3| point.y - local.rise.dot(plan(point));
            polygon::clip(&mut part, |point| self.top - height(point));
            polygon::clip_to_plan(&mut part, &outline);
            let by = part.iter().copied().map(height).fold(0.0, f64::max);
            if by > allowed {
                return Err(Misfit { reason: Reason::Obstructed, by, surface: Some(facet.surface) });
            }
        }
        Ok(())
    }

    /// Whether it is inside `within`, and clear of `without` and `avoid`.
    #[inline]
    pub fn check_regions(&self, local: &LocalGround) -> Result<(), Misfit> {
        let site = local.site;
        let origin = plan(local.origin);
        if !site.within.is_empty() {
            let depth =
                |point| site.within.iter().map(|region| region.shape.depth(origin + point)).fold(f64::MIN, f64::max);
            self.stays_clear(&depth, Reason::OutsideRegion)?;
        }
        for region in &site.without {
            self.stays_clear(&|point| -region.shape.depth(origin + point), Reason::Excluded)?;
        }
        if let Some(avoid) = local.around.avoid {
            let reach = self.bounds.size().length() + 2.0 * SAFETY;
            self.stays_clear(
                &|point| avoid.distance(origin + point, site.storey(local.origin.y), reach),
                Reason::Avoided,
            )?;
        }
        Ok(())
    }

    /// Whether `clearance`, a distance to a limit, is positive on the outline and on spokes to its corners.
    fn stays_clear(&self, clearance: &dyn Fn(DVec2) -> f64, reason: Reason) -> Result<(), Misfit> {
        let centre = self.bounds.centre();
        if clearance(centre) > self.bounds.size().length() / 2.0 + SAFETY {
            return Ok(());
        }
        let corners = polygon::convex_hull(self.points.iter().copied().map(plan));
        for (from, to) in polygon::sides(&corners).chain(corners.iter().map(|&corner| (centre, corner))) {
            // Sphere tracing: nothing can be in the way within the clearance, so that is a safe stride.
            let (length, mut travelled) = (from.distance(to), 0.0);
            while travelled < length {
                let room = clearance(from.lerp(to, travelled / length));
                if room < SAFETY {
                    return Err(Misfit::by(reason, SAFETY - room));
                }
                travelled += room;
            }
        }
        Ok(())
    }
}
