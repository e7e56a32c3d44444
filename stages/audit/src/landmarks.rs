//! What `avoid` and `away` name, as seen from above: the level's own triangles, and the footprints of earlier props.

use crate::{batch_context::BatchContext, body::Body};
use glam::{DVec2, DVec3};
use std::borrow::Cow;
use strew_geometry::{Cluster, Facet, Instances, PlanGrid, Rect, plan, polygon};
use strew_model::{Pick, Terrain, names_layer, picked};

/// A face is a wall that can enclose a yard if it is too high to step over, in metres...
const LOWEST_WALL: f64 = 0.5;
/// ...and too steep to walk up. This is the cosine of 80 degrees.
const WALL_NORMAL_Y: f64 = 0.174;

/// A triangle of the level, or a prop.
#[derive(Clone)]
pub(crate) struct Landmark {
    /// Convex, though it may have no area.
    pub outline: Vec<DVec2>,
    /// Its lowest and highest point.
    pub span: [f64; 2],
    pub is_wall: bool,
    /// For a triangle of a sheet, which counts only where it shows.
    facet: Option<Facet>,
    /// Indexes `Landmarks::names`.
    name: usize,
    bounds: Rect,
}

impl Landmark {
    fn of(facet: Facet, is_sheet: &[bool]) -> Self {
        let (name, span @ [low, high]) = (facet.surface as usize, facet.span());
        let is_wall = high - low > LOWEST_WALL && facet.normal().y.abs() < WALL_NORMAL_Y;
        let (outline, bounds) = (polygon::convex_hull(facet.in_plan()), facet.bounds());
        Self { outline, span, is_wall, facet: Some(facet).filter(|_| is_sheet[name]), name, bounds }
    }

    /// Whether, under open sky, a body's own ground covers the point of it that is nearest to `point`, as land does a sea.
    pub fn is_covered_near(&self, point: DVec2, body: &Body) -> bool {
        let on_sides = polygon::sides(&self.outline).map(|(a, b)| polygon::nearest_on_segment(point, a, b));
        let on_border = on_sides.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        let nearest = on_border.filter(|_| polygon::depth(&self.outline, point) < 0.0).unwrap_or(point);
        let height =
            self.facet.filter(|_| body.rules().open_sky).map(|it| it.height_at(nearest).unwrap_or(self.span[1]));
        height.is_some_and(|height| self.is_under_ground(nearest, height, body))
    }

    /// Whether it lies at `point`, with none of a body's own ground over it.
    pub fn shows_at(&self, point: DVec2, body: &Body) -> bool {
        self.facet.and_then(|it| it.height_at(point)).is_some_and(|height| !self.is_under_ground(point, height, body))
    }

    fn is_under_ground(&self, point: DVec2, height: f64, body: &Body) -> bool {
        /// In metres. Surfaces that were modelled flush differ by less.
        const FLUSH: f64 = 1e-4;
        let mut is_under = false;
        body.context.terrain.ground.visit_column(point, |hit| {
            is_under |=
                hit.y > height + FLUSH && hit.surface as usize != self.name && body.context.belongs_on(hit.surface);
        });
        is_under
    }
}

pub(crate) struct Landmarks {
    all: Vec<Landmark>,
    /// Their triangles become landmarks only when a search reaches them.
    instances: Instances,
    is_sheet: Vec<bool>,
    names: Vec<String>,
    grid: PlanGrid,
    /// The walls alone. A yard is looked for far around every prop, and most triangles there are no wall.
    wall_grid: PlanGrid,
}

/// For each picked surface, whether what the terrain holds of it is wide and all but flat, or is named as water.
fn sheets(terrain: &Terrain, is_picked: &[bool]) -> Vec<bool> {
    /// A sheet rises by less than this share of its width, and than a storey's height in metres.
    const MOST_RISE_SHARE: f64 = 0.02;
    const MOST_RISE: f64 = 2.5;
    let (window, mut boxes) = (terrain.ground.window(), vec![[DVec3::MAX, DVec3::MIN]; is_picked.len()]);
    let mut widen = |surface: u32, corners: &[DVec3]| {
        let [low, high] = &mut boxes[surface as usize];
        corners.iter().for_each(|&corner| (*low, *high) = (low.min(corner), high.max(corner)));
    };
    for field in terrain.ground.height_fields().iter().filter(|field| is_picked[field.surface as usize]) {
        field.visit_facets(window, |facet| widen(facet.surface, &facet.corners));
    }
    terrain.ground.boxes().for_each(|(surface, bounds)| widen(surface, &[bounds.low, bounds.high]));
    let is_sheet = |[low, high]: [DVec3; 2]| {
        let runs_on = !window.contains(plan(low)) || !window.contains(plan(high));
        high.y - low.y < if runs_on { MOST_RISE } else { MOST_RISE_SHARE * plan(high - low).min_element() }
    };
    let surfaces = boxes.into_iter().zip(&terrain.surfaces).zip(is_picked);
    surfaces
        .map(|((corners, surface), &is_picked)| is_picked && (is_sheet(corners) || surface.is_named_as_water()))
        .collect()
}

impl Landmarks {
    /// The `layer` of each of `props` is its layer's name.
    pub fn named(picks: &[Pick], terrain: &Terrain, props: &[BatchContext]) -> Self {
        let (mut all, is_picked) = (Vec::new(), picked(picks, &terrain.surfaces));
        let mut names: Vec<String> = terrain.surfaces.iter().map(|surface| surface.name().to_owned()).collect();
        let is_named = |surface: u32| is_picked[surface as usize] && terrain.surfaces[surface as usize].layer.is_none();
        let (instances, mut is_sheet) = (terrain.ground.instances().of_surfaces(is_named), Vec::new());
        if is_picked.contains(&true) {
            is_sheet = sheets(terrain, &is_picked);
            let is_instance = |surface: u32| instances.list().binary_search_by_key(&surface, |it| it.surface).is_ok();
            let is_listed = |surface: u32| is_named(surface) && !is_instance(surface);
            terrain
                .ground
                .visit_facets_of(terrain.ground.window(), &is_listed, |facet| all.push(Landmark::of(facet, &is_sheet)));
        }
        for context in props.iter().filter(|context| names_layer(picks, context.batch.layer)) {
            for body in context.batch.props.iter().map(|prop| Body::new(context, prop)) {
                let (outline, span) = (body.footprint(), [body.bottom, body.top]);
                let bounds = Rect::of(outline.iter().copied());
                all.push(Landmark { outline, span, is_wall: false, facet: None, name: names.len(), bounds });
                names.push(body.name());
            }
        }
        let grid = PlanGrid::new(all.len(), terrain.ground.window(), |index| all[index].bounds);
        let if_wall = |index: usize| if all[index].is_wall { all[index].bounds } else { Rect::EMPTY };
        let wall_grid = PlanGrid::new(all.len(), terrain.ground.window(), if_wall);
        Self { all, instances, is_sheet, names, grid, wall_grid }
    }

    /// Those whose boxes meet `rect`, and that reach into `heights`.
    pub fn near(&self, rect: Rect, heights: [f64; 2]) -> impl Iterator<Item = Cow<'_, Landmark>> {
        self.search(&self.grid, rect, heights, |_| true)
    }

    /// At least those within `distance` of `point` that reach into `heights`.
    pub fn within(&self, point: DVec2, distance: f64, heights: [f64; 2]) -> impl Iterator<Item = Cow<'_, Landmark>> {
        let is_within = move |it: &Cluster| it.bounds.in_plan().distance_squared(point) <= distance * distance;
        self.search(&self.grid, Rect::around(point, distance), heights, is_within)
    }

    /// The walls whose boxes meet `rect`.
    pub fn walls_near(&self, rect: Rect) -> impl Iterator<Item = Cow<'_, Landmark>> {
        self.search(&self.wall_grid, rect, [f64::MIN, f64::MAX], |cluster| cluster.tallest > LOWEST_WALL)
            .filter(|it| it.is_wall)
    }

    /// Whether `walls_near` may give any. This stops at the first.
    pub fn may_have_wall_in(&self, rect: Rect) -> bool {
        let mut listed = self.wall_grid.runs(rect).flatten();
        listed.any(|&index| self.all[index as usize].bounds.overlaps(rect))
            || self.instances.near(rect).next().is_some()
    }

    fn search(
        &self,
        grid: &PlanGrid,
        rect: Rect,
        [low, high]: [f64; 2],
        may_matter: impl Fn(&Cluster) -> bool,
    ) -> impl Iterator<Item = Cow<'_, Landmark>> {
        let listed = grid.near(rect).into_iter().map(|index| Cow::Borrowed(&self.all[index]));
        let may_matter = move |it: &Cluster| it.bounds.low.y <= high && it.bounds.high.y >= low && may_matter(it);
        let facets =
            self.instances.near(rect).flat_map(move |instance| self.instances.bake_in(instance, rect, &may_matter));
        let all = listed.chain(facets.map(|facet| Cow::Owned(Landmark::of(facet, &self.is_sheet))));
        all.filter(move |landmark| {
            landmark.bounds.overlaps(rect) && landmark.span[0] <= high && landmark.span[1] >= low
        })
    }

    pub fn name(&self, landmark: &Landmark) -> &str {
        &self.names[landmark.name]
    }
}
