//! How a prop's foot or hull meets the ground: probes at its vertices, and where it passes over a crease, which is an
//! edge of the ground.
//!
//! A hull's vertices are the mesh's own, and no triangle is lower than the hull. So on plain ground these probes can show
//! that a prop lies well, which spares nearly every prop the cost of `LevelMeeting`. They never show that it does not.

use crate::{
    Role,
    asset::FloodBuffers,
    batch_context::is_steep,
    body::Body,
    checks::Limits,
    ground_finder::GroundFinder,
    segment::{clip_to, crossing},
    tolerance::{BEARING, FRICTION, VISIBLE},
};
use glam::{DMat2, DVec2, DVec3};
use strew_geometry::{Hit, lift, plan, polygon::sides};

/// Of a dense hull that is bedded in, the points within this share of its width of the lowest bear its weight.
const DEEPEST_PART: f64 = 0.008;
/// Draws the fitted slope toward the local one where the probes leave it open (Tikhonov regularisation).
const REGULARISATION: f64 = 1e-8;
/// A crease's end this near to the side of a prop's box was made by clipping, and is no vertex of the ground.
const CLIPPED_END: f64 = 1e-7;
/// Ground with more creases than this under a prop is quicker to measure by its triangles.
const MOST_CREASES: usize = 64;
/// Where the slope of the ground is in doubt by more than this gradient, 15 degrees, it is taken to be level.
pub(crate) const MOST_SLOPE_DOUBT: f64 = 0.27;

/// A point of a prop, and its height over the ground.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pub at: DVec3,
    pub gap: f64,
    pub surface: u32,
}

impl Probe {
    #[inline]
    pub fn over(at: DVec3, ground: Hit) -> Self {
        Self { at, gap: at.y - ground.y, surface: ground.surface }
    }

    fn on_ground(&self) -> DVec3 {
        self.at - DVec3::Y * self.gap
    }
}

/// The measurements of one prop at a time; the lists are kept to spare allocations.
#[derive(Default)]
pub(crate) struct GroundContact {
    /// Of a planted prop, at least its lowest and highest sole vertex on each surface. Of any other, at least all points that could bear weight.
    pub probes: Vec<Probe>,
    /// How many of `probes`, from the first, are vertices; the rest are where the hull passes over a crease.
    vertex_probes: usize,
    /// The probe with the least gap; none when there is no ground at all.
    pub lowest: Option<Probe>,
    /// Whether some of a planted prop's soles have no ground under them, other than over a crack.
    pub is_foot_over_nothing: bool,
    /// The ground under its centre, if that was found on the way to be the only surface there.
    pub under_centre: Option<Hit>,
    /// The ground's rise per metre under the lowest vertex.
    pub local_slope: DVec2,
    /// The plane that best fits the ground under the prop: a point of it, and its rise per metre.
    origin: DVec3,
    pub slope: DVec2,
    /// The gradient by which `slope` may be off, since the ground is no plane. It is zero on plain ground.
    pub slope_doubt: f64,
    /// Whether the prop is alone on ground with few creases, and has no wall or ceiling near.
    pub is_plain: bool,
    flood: FloodBuffers,
    creases: Vec<[DVec3; 2]>,
    low_edges: Vec<[DVec3; 2]>,
}

impl GroundContact {
    pub fn of(body: &Body) -> Self {
        let mut measured = Self::default();
        measured.measure(body);
        measured
    }

    #[inline]
    pub fn measure(&mut self, body: &Body) {
        let finder = GroundFinder::for_probes_of(body);
        self.probes.clear();
        self.under_centre = None;
        if body.is_planted() {
            self.measure_foot(body, &finder);
        } else {
            self.measure_hull(body, &finder);
        }
    }

    #[inline]
    pub fn gap(&self) -> f64 {
        self.lowest.map_or(f64::INFINITY, |probe| probe.gap)
    }

    /// The greatest gap of a point that bears weight.
    #[inline]
    pub fn contact_gap(&self) -> f64 {
        self.gap().max(0.0) + BEARING
    }

    #[inline]
    pub fn vertex_probes(&self) -> &[Probe] {
        &self.probes[..self.vertex_probes]
    }

    #[inline]
    pub fn height_over_plane(&self, point: DVec3) -> f64 {
        point.y - self.origin.y - self.slope.dot(plan(point - self.origin))
    }

    /// The ground's normal.
    #[inline]
    pub fn normal(&self) -> DVec3 {
        if self.slope_doubt > MOST_SLOPE_DOUBT { DVec3::Y } else { lift(-self.slope, 1.0).normalize() }
    }

    /// Whether the prop surely neither floats nor is buried, and would stay where it is with nothing else to hold it.
    #[inline]
    pub fn shows_it_lies_well(&self, body: &Body, limits: Limits) -> bool {
        // The gap of the real triangles lies between that of the hull and that of its vertices.
        let vertex_gap = self.vertex_probes().iter().fold(f64::INFINITY, |least, probe| least.min(probe.gap));
        let is_seated = self.is_plain
            && vertex_gap <= limits.floating.min(self.gap() + BEARING)
            && (self.gap() >= -limits.buried || -self.gap() <= limits.depth_in_ground(body, self.normal()));
        let is_over_vertices = |centre: DVec3| {
            let centre = body.transform.transform_point3(centre);
            let bearing = self.vertex_probes().iter().filter(|probe| probe.gap <= self.contact_gap());
            surround_origin(bearing.map(|probe| plan(probe.at - centre)))
        };
        let steepest = self.slope.length_squared().max(self.local_slope.length_squared());
        is_seated
            && (!body.expectation().must_balance
                || (steepest <= FRICTION * FRICTION
                    && (is_over_vertices(body.shape.mass.filled.centre)
                        || is_over_vertices(body.shape.mass.skin.centre))))
    }

    #[inline]
    fn measure_foot(&mut self, body: &Body, finder: &GroundFinder) {
        self.under_centre = finder.one_plane();
        self.is_foot_over_nothing = false;
        if let Some(plane) = self.under_centre {
            self.probe_foot_on_plane(body, plane);
        } else {
            let facet = finder.only_facet().map(|facet| (facet, facet.cross()));
            let on_facet = |point: DVec2| {
                facet.and_then(|(facet, cross)| Some(Hit { y: facet.height_at(point)?, cross, surface: facet.surface }))
            };
            self.under_centre = on_facet(body.centre());
            for &point in body.shape.foot.iter().chain(body.shape.pieces.iter().flat_map(|piece| &piece.midpoints)) {
                let at = body.transform.transform_point3(point);
                match on_facet(plan(at)).or_else(|| finder.under(at)) {
                    // A foot bridges a crack if it is on the ground at both sides of that.
                    Some(hit) if at.y - hit.y > VISIBLE && finder.is_crack(at, VISIBLE) => {}
                    Some(hit) => self.probes.push(Probe::over(at, hit)),
                    None => self.is_foot_over_nothing |= !finder.is_crack(at, f64::MAX),
                }
            }
        }
        let least = self.probes.iter().fold(f64::INFINITY, |least, p| if p.gap < least { p.gap } else { least });
        self.lowest = self.probes.iter().find(|probe| probe.gap == least).copied();
        self.vertex_probes = self.probes.len();
        (self.origin, self.slope) = (self.lowest.unwrap_or_default().on_ground(), DVec2::ZERO);
    }

    /// `plane` is under its centre, and its normal has a Y of one.
    #[inline]
    fn probe_foot_on_plane(&mut self, body: &Body, plane: Hit) {
        let (foot, up) = (&body.shape.foot, body.transform.matrix3.transpose() * plane.cross);
        let (mut lowest, mut highest) = ((f64::MAX, 0), (f64::MIN, 0));
        for (index, point) in foot.iter().enumerate() {
            let height = point.dot(up);
            lowest = if height < lowest.0 { (height, index) } else { lowest };
            highest = if height > highest.0 { (height, index) } else { highest };
        }
        let pivot = plane.cross.dot(body.transform.translation - lift(body.centre(), plane.y));
        self.probes.extend([lowest, highest].map(|(height, index)| Probe {
            at: body.transform.transform_point3(foot[index]),
            gap: pivot + height,
            surface: plane.surface,
        }));
    }

    fn measure_hull(&mut self, body: &Body, finder: &GroundFinder) {
        self.lowest = None;
        let (graph, transform) = (&body.shape.graph, &body.transform);
        let place = |vertex: u32| transform.transform_point3(graph.vertices[vertex as usize]);
        for &(_, vertex) in &graph.samples {
            self.probe_vertex(transform.transform_point3(vertex), finder);
        }
        self.fit_plane(body);
        self.vertex_probes = self.probes.len();
        let relief =
            (!body.is_member() && body.expectation().is_borne_from_below).then(|| self.find_creases(body, finder));
        (self.is_plain, self.slope_doubt) = (relief.flatten().is_some(), 0.0);
        let Some(mut relief) = relief.flatten() else {
            let roughness =
                self.probes.iter().map(|probe| self.height_over_plane(probe.on_ground()).abs()).fold(0.0, f64::max);
            self.slope_doubt = 2.0 * roughness / body.bounds.size().min_element().max(BEARING);
            return;
        };
        if self.creases.is_empty() && !graph.is_dense() {
            return;
        }
        // A vertex's dot product with `up`, plus the pivot's height over the plane, is its own height over the plane.
        let up = transform.matrix3.transpose() * lift(-self.slope, 1.0);
        let [lowest, _] = graph.extremes(up);
        if graph.is_dense() {
            self.probe_vertex(place(lowest), finder);
            for corner in body.bounds.corners() {
                let hit = finder.under(lift(corner, body.bottom));
                relief = hit.map_or(relief, |hit| relief.max(self.height_over_plane(lift(corner, hit.y))));
            }
        }
        // Of a dense hull that is bedded in, only the deepest part is taken to bear weight. That is the stricter test.
        let is_bedded = graph.is_dense() && body.is(Role::Scattered);
        let deepest = self.gap() + BEARING + DEEPEST_PART * body.bounds.size().max_element();
        let bearing = if is_bedded { self.contact_gap().min(deepest) } else { self.contact_gap() };
        // No ground is more than `relief` over the plane, so nothing above this level can bear weight.
        let level = relief + bearing - self.height_over_plane(transform.translation);
        let mut flood = std::mem::take(&mut self.flood);
        self.low_edges.clear();
        graph.flood(lowest, up, level, &mut flood, |vertex| {
            let at = place(vertex);
            if graph.is_dense() {
                self.probe_vertex(at, finder);
            }
            // An edge crosses a crease only if both its ends are within its length of the crease.
            let longest_edge = graph.longest_edges[vertex as usize] * body.scale();
            let is_near = |&[from, to]: &[DVec3; 2]| {
                let (along, aside) = (plan(to - from), plan(at - from));
                along.perp_dot(aside) * along.perp_dot(aside) <= longest_edge * longest_edge * along.length_squared()
            };
            if self.creases.iter().any(is_near) {
                let is_new = |&&next: &&u32| next > vertex || graph.vertices[next as usize].dot(up) > level;
                self.low_edges.extend(graph.neighbours(vertex).iter().filter(is_new).map(|&next| [at, place(next)]));
            }
        });
        self.flood = flood;
        self.vertex_probes = self.probes.len();
        self.probe_creases(body, finder);
    }

    #[inline]
    fn probe_vertex(&mut self, at: DVec3, finder: &GroundFinder) {
        let Some(Hit { y, cross, surface }) = finder.under(at) else { return };
        if at.y - y < self.gap() {
            self.local_slope = -plan(cross) / cross.y;
        }
        self.add(Probe { at, gap: at.y - y, surface });
    }

    #[inline]
    fn add(&mut self, probe: Probe) {
        if probe.gap < self.gap() {
            self.lowest = Some(probe);
        }
        self.probes.push(probe);
    }

    /// Least squares. Across a footprint with no width, the slope stays that of the ground at the lowest vertex.
    fn fit_plane(&mut self, body: &Body) {
        if self.probes.is_empty() {
            (self.origin, self.slope, self.local_slope) = (lift(body.centre(), body.bottom), DVec2::ZERO, DVec2::ZERO);
            return;
        }
        self.origin = self.probes.iter().map(Probe::on_ground).sum::<DVec3>() / self.probes.len() as f64;
        let (mut spread, mut trend) = (DMat2::IDENTITY * REGULARISATION, self.local_slope * REGULARISATION);
        for probe in &self.probes {
            let offset = probe.on_ground() - self.origin;
            spread += DMat2::from_cols(plan(offset) * offset.x, plan(offset) * offset.z);
            trend += plan(offset) * offset.y;
        }
        self.slope = spread.inverse() * trend;
    }

    /// Lists the parts of the ground's edges that lie under the prop's box, and returns their greatest height over
    /// the plane; or nothing, if the ground is not plain.
    fn find_creases(&mut self, body: &Body, finder: &GroundFinder) -> Option<f64> {
        /// An edge's two triangles nearly always come close together, and a repeat that is missed only costs time.
        const RECENT: usize = 12;
        let creases = &mut self.creases;
        creases.clear();
        let (mut is_plain, around) = (true, body.bounds.grown(BEARING));
        body.context.terrain.ground.visit_facets(around, |facet| {
            if is_steep(&facet) || facet.cross().y < 0.0 {
                let [low, high] = facet.span();
                is_plain &= high < body.bottom - BEARING || low > body.top + BEARING || !facet.meets(around);
                return;
            }
            is_plain &= creases.len() <= MOST_CREASES;
            if !is_plain {
                return;
            }
            for (a, b) in sides(&facet.corners) {
                // In one direction only, so that an edge is the same from both of its triangles.
                let (a, b) = if (a.x, a.z) < (b.x, b.z) { (a, b) } else { (b, a) };
                if let Some(part) = clip_to(body.bounds, a, b)
                    && part[0].y.min(part[1].y) <= finder.ceiling
                    && !creases.iter().rev().take(RECENT).any(|&known| known == part)
                {
                    creases.push(part);
                }
            }
        });
        is_plain.then(|| self.creases.iter().flatten().map(|&end| self.height_over_plane(end)).fold(f64::MIN, f64::max))
    }

    /// Probes where the hull's edges pass over the ground's edges, and its faces over the ground's vertices.
    fn probe_creases(&mut self, body: &Body, finder: &GroundFinder) {
        let within = body.bounds.grown(-CLIPPED_END);
        let mut peaks_done = [DVec3::NAN; 2];
        for crease in 0..self.creases.len() {
            let [from, to] = self.creases[crease];
            for edge in 0..self.low_edges.len() {
                if let Some((at, y)) = crossing(self.low_edges[edge], [from, to]) {
                    self.probe_crease(at, y, finder);
                }
            }
            for peak in [from, to] {
                if within.contains(plan(peak)) && !peaks_done.contains(&peak) {
                    peaks_done = [peak, peaks_done[0]];
                    if let Some([underside, _]) = body.hull_over(plan(peak)) {
                        self.probe_crease(peak.with_y(underside), peak.y, finder);
                    }
                }
            }
        }
    }

    /// The crease's own height is used, since at a step a query could land on either side.
    fn probe_crease(&mut self, at: DVec3, y: f64, finder: &GroundFinder) {
        if at.y - y > self.contact_gap() {
            return;
        }
        let Some(hit) = finder.under(at) else { return };
        let is_overhead = y > finder.mid_height.max(at.y).max(hit.y + BEARING);
        if !is_overhead {
            self.add(Probe { at, gap: at.y - y, surface: hit.surface });
        }
    }
}

/// Whether the points leave no half of the plane empty, as seen from the origin.
fn surround_origin(mut points: impl Iterator<Item = DVec2>) -> bool {
    let Some(first) = points.next() else { return false };
    let (mut right, mut left) = (first, first);
    for point in points {
        match (right.perp_dot(point) < 0.0, left.perp_dot(point) > 0.0) {
            (true, true) => return true,
            (true, false) => right = point,
            (false, true) => left = point,
            (false, false) => {}
        }
    }
    false
}
