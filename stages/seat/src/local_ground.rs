//! The ground under one prop, measured from its spot so that precision does not depend on where the world is.

use crate::Surroundings;
use glam::{DVec2, DVec3};
use strew_geometry::{BoxMasks, Facet, PlanGrid, Rect, plan, polygon};
use strew_model::{SpotFrame, picked, settings::Site};

/// The tangent of 60 degrees. Anything steeper is a wall.
const STEEPEST_GROUND: f64 = 1.732;
/// Faces that meet at less than this gradient are one plane.
const FLAT: f64 = 1e-5;
/// Where the spot itself is on steep ground, faces up to this many times as steep are ground too.
const STEEPER_THAN_SPOT: f64 = 1.2;
/// Keeps the gradient at a spot finite on a vertical face.
const LEAST_NORMAL_Y: f64 = 0.01;
/// A face is on the spot's storey if it is within this many metres of the spot's plane...
const STOREY_SLACK: f64 = 0.03;
/// ...and this gradient (31 degrees) over the way to the window's far corner, by which the ground may bend away.
const STOREY_GRADIENT: f64 = 0.6;
/// Ground is needed this far beyond a footprint, which is tested a little larger than it is.
const NEEDED_MARGIN: f64 = 0.01;
/// This share of a footprint's size is gathered besides, so that a small turn needs no new search.
const SPARE_SHARE: f64 = 0.05;
/// A window this many times the needed size is gathered anew, since each of its faces slows every query.
const OVERSIZE: f64 = 2.0;
/// Up to so many faces are quicker to search one by one than to index, and over so many are quickest in a grid.
const FEW_FACES: usize = 10;
const MANY_FACES: usize = 512;
/// Rounding allowances, in metres and square metres, so that a point on an edge is in both of its faces.
const BOUNDS_ROUNDING: f64 = 1e-9;
const AREA_ROUNDING: f64 = 1e-13;

/// A triangle that can bear a prop.
pub(crate) struct Face {
    corners: [DVec3; 3],
    bounds: Rect,
    pub rise: DVec2,
}

/// A ridge or an open edge: where a prop can be touched between its vertices.
pub(crate) struct Edge {
    pub ends: [DVec3; 2],
    /// How much the gradient changes across it; infinite where the ground ends.
    pub bend: f64,
}

/// One side of a face. Two that are each other's reverse are an edge between faces.
#[derive(Clone, Copy)]
struct Side {
    ends: [DVec3; 2],
    face: usize,
}

impl Face {
    fn new(mut corners: [DVec3; 3], cross: DVec3) -> Self {
        if cross.y < 0.0 {
            corners.swap(1, 2);
        }
        Self { corners, bounds: Rect::of(corners.map(plan)).grown(BOUNDS_ROUNDING), rise: -plan(cross) / cross.y }
    }

    #[inline]
    fn height(&self, point: DVec2) -> f64 {
        self.corners[0].y + self.rise.dot(point - plan(self.corners[0]))
    }

    #[inline]
    fn contains(&self, point: DVec2) -> bool {
        let [a, b, c] = self.corners;
        let (a, b, c) = (plan(a) - point, plan(b) - point, plan(c) - point);
        (a.perp_dot(b) <= AREA_ROUNDING) & (b.perp_dot(c) <= AREA_ROUNDING) & (c.perp_dot(a) <= AREA_ROUNDING)
            && self.bounds.contains(point)
    }

    /// Takes the place of `best` if it is higher over `point`.
    #[inline(always)]
    fn offer<'a>(&'a self, point: DVec2, best: &mut Option<(f64, &'a Self)>) {
        if self.contains(point) && best.is_none_or(|best| self.height(point) > best.0) {
            *best = Some((self.height(point), self));
        }
    }
}

/// The part of the level that one prop or pile can touch. Its lists are kept from one spot to the next.
pub(crate) struct LocalGround<'a> {
    pub around: Surroundings<'a>,
    pub site: &'a Site,
    /// For each surface, whether the layer may rest on it.
    pub is_ground: Vec<bool>,
    /// For each surface, whether `against` names it.
    pub is_wall: Vec<bool>,
    pub origin: DVec3,
    /// The gradient at the spot.
    pub rise: DVec2,
    /// What has been gathered.
    window: Rect,
    pub faces: Vec<Face>,
    /// The height of their lowest corner, if there are obstacles.
    pub lowest: f64,
    /// Over the faces, unless they are few or many.
    masks: BoxMasks,
    /// Over them if they are many.
    grid: Option<PlanGrid>,
    pub edges: Vec<Edge>,
    /// Every other triangle in the window.
    pub obstacles: Vec<Facet>,
    sides: Vec<Side>,
}

impl<'a> LocalGround<'a> {
    pub fn new(around: Surroundings<'a>, site: &'a Site) -> Self {
        Self {
            around,
            site,
            is_ground: picked(&site.on, &around.terrain.surfaces),
            is_wall: picked(&site.against, &around.terrain.surfaces),
            origin: DVec3::ZERO,
            rise: DVec2::ZERO,
            window: Rect::EMPTY,
            faces: Vec::new(),
            lowest: f64::MAX,
            masks: BoxMasks::default(),
            grid: None,
            edges: Vec::new(),
            obstacles: Vec::new(),
            sides: Vec::new(),
        }
    }

    /// Starts over at a spot on ground that faces up.
    #[inline]
    pub fn move_to(&mut self, frame: &SpotFrame) {
        let SpotFrame { origin, normal, .. } = *frame;
        (self.origin, self.rise, self.window) = (origin, -plan(normal) / normal.y.max(LEAST_NORMAL_Y), Rect::EMPTY);
    }

    /// `rect`, given from the spot, in the world.
    #[inline]
    pub fn in_world(&self, rect: Rect) -> Rect {
        Rect { min: rect.min + plan(self.origin), max: rect.max + plan(self.origin) }
    }

    /// Makes sure that everything under `rect` has been gathered.
    pub fn gather_under(&mut self, rect: Rect) {
        let needed = rect.grown(NEEDED_MARGIN);
        if !(self.window.contains(needed.min)
            && self.window.contains(needed.max)
            && self.window.size().max_element() < OVERSIZE * needed.size().max_element())
        {
            self.window = needed.grown(SPARE_SHARE * rect.size().max_element());
            self.gather(1.0);
            // Ground that was wound the wrong way is still ground.
            if self.faces.is_empty() {
                self.gather(-1.0);
            }
            self.find_edges();
            if !self.obstacles.is_empty() {
                self.lowest = self.faces.iter().flat_map(|face| face.corners).fold(f64::MAX, |low, at| low.min(at.y));
            }
            let faces = &self.faces;
            self.grid =
                (faces.len() > MANY_FACES).then(|| PlanGrid::new(faces.len(), Rect::EVERYWHERE, |it| faces[it].bounds));
            if faces.len() > FEW_FACES && self.grid.is_none() {
                self.masks.fill(self.window, faces.iter().map(|face| face.bounds));
            }
        }
    }

    /// Sorts the triangles in the window into faces and obstacles. `facing` is -1 to take undersides for faces.
    fn gather(&mut self, facing: f64) {
        self.faces.clear();
        self.obstacles.clear();
        let same_storey = STOREY_SLACK + STOREY_GRADIENT * self.window.min.abs().max(self.window.max.abs()).length();
        let steepest = STEEPEST_GROUND.max(STEEPER_THAN_SPOT * self.rise.length());
        self.around.terrain.ground.visit_facets(self.in_world(self.window), |facet| {
            let facet = Facet { corners: facet.corners.map(|corner| corner - self.origin), ..facet };
            let cross = facet.cross();
            let can_bear = self.is_ground[facet.surface as usize] && cross.y * facing * steepest > plan(cross).length();
            let is_near = |face: &Face| {
                let point = face.bounds.intersection(self.window).centre();
                (face.height(point) - self.rise.dot(point)).abs() <= same_storey
            };
            match can_bear.then(|| Face::new(facet.corners, cross)).filter(is_near) {
                Some(face) => self.faces.push(face),
                None => self.obstacles.push(facet),
            }
        });
    }

    fn find_edges(&mut self) {
        self.edges.clear();
        self.sides.clear();
        for (index, face) in self.faces.iter().enumerate() {
            let in_window = |(a, b): &(DVec3, DVec3)| {
                let (along, half) = (plan(*b - *a), self.window.size() / 2.0);
                // From the middle, so that both faces of an edge get the same answer.
                let aside = along.perp_dot(self.window.centre() - plan(*a + *b) / 2.0).abs();
                aside <= along.perp().abs().dot(half) && Rect::of([plan(*a), plan(*b)]).overlaps(self.window)
            };
            self.sides.extend(
                polygon::sides(&face.corners).filter(in_window).map(|(a, b)| Side { ends: [a, b], face: index }),
            );
        }
        // Both faces of an edge give the same sum of its ends, so sorting brings them together.
        let key = |side: &Side| ((side.ends[0] + side.ends[1]).to_array().map(f64::to_bits), side.face);
        self.sides.sort_unstable_by_key(key);
        let mut sides = self.sides.iter().peekable();
        while let Some(&Side { ends: [a, b], face }) = sides.next() {
            let twin = sides.next_if(|other| other.ends == [b, a]);
            let outward = plan(b - a).perp().normalize_or_zero();
            let bend =
                twin.map_or(f64::INFINITY, |twin| (self.faces[face].rise - self.faces[twin.face].rise).dot(outward));
            if bend > FLAT {
                self.edges.push(Edge { ends: [a, b], bend });
            }
        }
    }

    /// The highest face over `point`, and its height there. Of equal ones, the first.
    #[inline]
    pub fn top(&self, point: DVec2) -> Option<(f64, &Face)> {
        let mut best = None;
        match &self.grid {
            None if self.faces.len() <= FEW_FACES => self.faces.iter().for_each(|face| face.offer(point, &mut best)),
            None => self.masks.visit(Rect { min: point, max: point }, |it| self.faces[it].offer(point, &mut best)),
            Some(grid) => grid.at(point).iter().for_each(|&it| self.faces[it as usize].offer(point, &mut best)),
        }
        best
    }

    #[inline]
    pub fn height(&self, point: DVec2) -> Option<f64> {
        self.top(point).map(|top| top.0)
    }
}
