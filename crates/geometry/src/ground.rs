//! The level as vertical lines see it.

use crate::{Bounds, Cluster, Facet, HeightField, Instances, Rect, facet_index::FacetIndex, facet_runs::FacetRuns};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

const ALL_HEIGHTS: [f64; 2] = [f64::MIN, f64::MAX];

/// Where a vertical line meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub y: f64,
    /// The outward normal, of any length. It points down on an underside.
    pub cross: DVec3,
    pub surface: u32,
}

impl Hit {
    /// The unit normal on the side that faces the sky.
    #[inline]
    pub fn up(&self) -> DVec3 {
        self.cross * (self.cross.y.signum() / self.cross.length_squared().sqrt())
    }
}

/// Triangles, instances and height fields that answer vertical queries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ground {
    #[serde(with = "crate::packed")]
    facets: Vec<Facet>,
    instances: Instances,
    fields: Vec<HeightField>,
    /// Queries are answered inside this box only; triangles are never clipped to it.
    window: Rect,
    #[serde(skip)]
    index: OnceLock<FacetIndex>,
    #[serde(skip)]
    runs: OnceLock<FacetRuns>,
}

impl Ground {
    pub fn new(facets: Vec<Facet>, fields: Vec<HeightField>) -> Self {
        Self::within(Rect::EVERYWHERE, facets, fields)
    }

    /// Ground that will only be asked about `window`, so that its index stays fine under huge triangles.
    pub fn within(window: Rect, facets: Vec<Facet>, fields: Vec<HeightField>) -> Self {
        Self { facets, instances: Instances::default(), fields, window, index: OnceLock::new(), runs: OnceLock::new() }
    }

    /// Every query then answers as if their triangles had been baked, cut to the window and sorted in with the others.
    pub fn with_instances(self, instances: Instances) -> Self {
        Self { instances, ..self }
    }

    /// A copy with only the surfaces that are wanted. They keep their numbers.
    pub fn of_surfaces(&self, is_wanted: impl Fn(u32) -> bool) -> Self {
        let facets = self.facets.iter().copied().filter(|facet| is_wanted(facet.surface)).collect();
        let fields = self.fields.iter().filter(|field| is_wanted(field.surface)).cloned().collect();
        Self::within(self.window, facets, fields).with_instances(self.instances.of_surfaces(is_wanted))
    }

    /// The triangles that are neither of an instance nor of a height field.
    #[inline]
    pub fn baked_facets(&self) -> &[Facet] {
        &self.facets
    }

    #[inline]
    pub fn instances(&self) -> &Instances {
        &self.instances
    }

    /// Whether it has nothing but height fields.
    #[inline]
    pub fn has_no_mesh(&self) -> bool {
        self.facets.is_empty() && self.instances.list().is_empty()
    }

    /// The loose triangles: all but those of height fields.
    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        self.facets_of(|_| true)
    }

    /// Those of the surfaces that are wanted. Other instances cost nothing.
    pub fn facets_of(&self, is_wanted: impl Fn(u32) -> bool + Copy) -> impl Iterator<Item = Facet> {
        let mut baked = self.facets.iter().copied().filter(move |facet| is_wanted(facet.surface)).peekable();
        let mut of_instances = self.instance_facets_of(is_wanted).peekable();
        std::iter::from_fn(move || match of_instances.peek() {
            Some(next) => baked.next_if(|facet| facet.surface < next.surface).or_else(|| of_instances.next()),
            None => baked.next(),
        })
    }

    /// The same of the instances alone.
    pub fn instance_facets_of(&self, is_wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = Facet> {
        let instances = self.instances.list().iter().filter(move |instance| is_wanted(instance.surface));
        instances.flat_map(|instance| self.instances.bake(instance)).filter(|facet| facet.meets(self.window))
    }

    /// Boxes that together hold the loose triangles, each with its surface. An instance has just one.
    pub fn boxes(&self) -> impl Iterator<Item = (u32, Bounds)> {
        let of_instances = self.instances.list().iter().map(|instance| (instance.surface, instance.bounds));
        self.facets.iter().map(|facet| (facet.surface, Bounds::of(facet.corners))).chain(of_instances)
    }

    #[inline]
    pub fn height_fields(&self) -> &[HeightField] {
        &self.fields
    }

    pub fn window(&self) -> Rect {
        self.window
    }

    #[inline]
    pub(crate) fn index(&self) -> &FacetIndex {
        self.index.get_or_init(|| FacetIndex::new(&self.facets, self.window))
    }

    /// Visits every surface over or under `point`, in no set order. A point on a shared edge meets both triangles.
    #[inline]
    pub fn visit_column(&self, point: DVec2, mut visit: impl FnMut(Hit)) {
        self.fields.iter().filter_map(|field| field.hit(point)).for_each(&mut visit);
        if !self.has_no_mesh() {
            self.visit_mesh_column(point, &mut visit);
        }
    }

    fn visit_mesh_column(&self, point: DVec2, visit: &mut dyn FnMut(Hit)) {
        let mut meet = |facet: &Facet| facet.hit(point).into_iter().for_each(&mut *visit);
        self.index().visit_at(&self.facets, point, &mut meet);
        if !self.instances.list().is_empty() {
            self.of_instances(Rect::around(point, 0.0), &|_| true, &|_| true).iter().for_each(meet);
        }
    }

    /// The triangles in `rect` of the instances whose surfaces are wanted, sorted.
    fn of_instances(
        &self,
        rect: Rect,
        is_wanted: &dyn Fn(u32) -> bool,
        may_matter: &dyn Fn(&Cluster) -> bool,
    ) -> Vec<Facet> {
        let near = self.instances.near(rect).filter(|instance| is_wanted(instance.surface));
        let facets = near.flat_map(|instance| self.instances.bake_in(instance, rect, may_matter));
        facets.filter(|facet| facet.meets(self.window)).collect()
    }

    /// Visits in order the loose triangles whose bounds meet `rect` and these heights, and whose surfaces are wanted.
    #[inline]
    fn visit_loose(
        &self,
        rect: Rect,
        [low, high]: [f64; 2],
        is_wanted: impl Fn(u32) -> bool,
        visit: &mut dyn FnMut(Facet),
    ) {
        if self.has_no_mesh() {
            return;
        }
        let is_between = |[bottom, top]: [f64; 2]| bottom <= high && top >= low;
        let mut others = Vec::new();
        if !self.instances.list().is_empty() {
            others = self.of_instances(rect, &is_wanted, &|it| is_between([it.bounds.low.y, it.bounds.high.y]));
            others.retain(|facet| is_between(facet.span()));
        }
        let mut others = others.into_iter().peekable();
        self.index().visit_in(&self.facets, rect, [low, high], |facet| {
            if is_wanted(facet.surface) {
                std::iter::from_fn(|| others.next_if(|other| other.surface < facet.surface)).for_each(&mut *visit);
                visit(*facet);
            }
        });
        others.for_each(visit);
    }

    /// Replaces `hits` with the surfaces over or under `point`, from the top down; ties go to the lower surface index.
    #[inline]
    pub fn column(&self, point: DVec2, hits: &mut Vec<Hit>) {
        hits.clear();
        self.visit_column(point, |hit| hits.push(hit));
        if hits.len() > 1 {
            hits.sort_by(|a, b| b.y.total_cmp(&a.y).then(a.surface.cmp(&b.surface)));
        }
    }

    /// The highest surface at `point` that is no higher than `ceiling`.
    #[inline]
    pub fn below(&self, point: DVec2, ceiling: f64) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        self.visit_column(point, |hit| {
            if hit.y <= ceiling && best.is_none_or(|b| hit.y > b.y || (hit.y == b.y && hit.surface < b.surface)) {
                best = Some(hit);
            }
        });
        best
    }

    /// Visits, in their stored order, the loose triangles whose bounds meet `rect`.
    #[inline]
    pub fn visit_loose_facets(&self, rect: Rect, mut visit: impl FnMut(Facet)) {
        self.visit_loose_between(rect, ALL_HEIGHTS, &mut visit);
    }

    /// The same, less some that are wholly under or over these heights.
    pub fn visit_loose_between(&self, rect: Rect, heights: [f64; 2], visit: &mut dyn FnMut(Facet)) {
        self.visit_loose(rect, heights, |_| true, visit);
    }

    /// As `visit_loose_facets`, for the surfaces that are wanted.
    pub fn visit_loose_facets_of(&self, rect: Rect, is_wanted: &dyn Fn(u32) -> bool, mut visit: impl FnMut(Facet)) {
        self.visit_loose(rect, ALL_HEIGHTS, is_wanted, &mut visit);
    }

    /// The same for a box as large as a tile, with the instances' triangles last. It needs no index of every triangle.
    pub fn visit_tile_of(&self, rect: Rect, is_wanted: &dyn Fn(u32) -> bool, mut visit: impl FnMut(Facet)) {
        let runs = self.runs.get_or_init(|| FacetRuns::new(&self.facets));
        runs.visit_in(&self.facets, rect, |facet| {
            if is_wanted(facet.surface) {
                visit(*facet);
            }
        });
        self.of_instances(rect, is_wanted, &|_| true).into_iter().for_each(visit);
    }

    /// As `visit_facets`, for the surfaces that are wanted.
    pub fn visit_facets_of(&self, rect: Rect, is_wanted: &dyn Fn(u32) -> bool, mut visit: impl FnMut(Facet)) {
        self.fields
            .iter()
            .filter(|field| is_wanted(field.surface))
            .for_each(|field| field.visit_facets(rect, &mut visit));
        self.visit_loose_facets_of(rect, is_wanted, visit);
    }

    /// Visits every triangle whose bounds meet `rect`, those of height fields first.
    #[inline]
    pub fn visit_facets(&self, rect: Rect, mut visit: impl FnMut(Facet)) {
        self.fields.iter().for_each(|field| field.visit_facets(rect, &mut visit));
        self.visit_loose_facets(rect, visit);
    }

    /// The same, less some that are wholly under or over these heights.
    #[inline]
    pub fn visit_facets_between(&self, rect: Rect, heights: [f64; 2], mut visit: impl FnMut(Facet)) {
        self.fields.iter().for_each(|field| field.visit_facets(rect, &mut visit));
        self.visit_loose_between(rect, heights, &mut visit);
    }
}
