//! A small part of the ground, for many vertical queries close together.

use crate::{Facet, Ground, Hit, Rect};
use glam::DVec2;

/// Testing more triangles than this at each point is slower than looking them up.
const MOST_FACETS: usize = 8;

/// It answers just as its ground does. Where a box has few triangles in it, it does so without looking them up again.
pub struct Patch<'a> {
    ground: &'a Ground,
    /// Empty unless `listed` has every triangle that reaches into it.
    rect: Rect,
    /// Places among the ground's triangles, in rising order.
    listed: [u32; MOST_FACETS],
    count: usize,
}

impl<'a> Patch<'a> {
    /// One that looks everything up.
    #[inline]
    pub fn whole(ground: &'a Ground) -> Self {
        Self { ground, rect: Rect::EMPTY, listed: [0; MOST_FACETS], count: 0 }
    }

    #[inline]
    pub fn new(ground: &'a Ground, rect: Rect) -> Self {
        let is_all_baked = ground.height_fields().is_empty() && ground.instances().list().is_empty();
        let is_inside = ground.window().contains(rect.min) && ground.window().contains(rect.max);
        let mut patch = Self::whole(ground);
        if is_all_baked && is_inside {
            let count = ground.index().list_few_in(ground.baked_facets(), rect, &mut patch.listed);
            (patch.rect, patch.count) = count.map_or((Rect::EMPTY, 0), |count| (rect, count));
        }
        patch
    }

    /// The one triangle that a column anywhere in the box can meet, if that is quick to tell.
    #[inline]
    pub fn only_facet(&self) -> Option<&'a Facet> {
        (self.count == 1).then(|| &self.ground.baked_facets()[self.listed[0] as usize])
    }

    /// See [`Ground::visit_column`].
    #[inline(always)]
    pub fn visit_column(&self, point: DVec2, mut visit: impl FnMut(Hit)) {
        if !self.rect.contains(point) {
            return self.ground.visit_column(point, visit);
        }
        let facets = self.listed[..self.count].iter().map(|&index| &self.ground.baked_facets()[index as usize]);
        facets.filter_map(|facet| facet.hit(point)).for_each(&mut visit);
    }
}
