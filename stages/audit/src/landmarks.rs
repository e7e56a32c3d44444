//! What `avoid` and `away` name, as seen from above: the level's own triangles, and the footprints of earlier props.

use crate::{batch_context::BatchContext, body::Body};
use glam::{DVec2, DVec3};
use strew_geometry::{Facet, PlanGrid, Rect, plan, polygon};
use strew_model::{Pick, Terrain, names_layer, picked};

/// A face is a wall that can enclose a yard if it is too high to step over, in metres...
const LOWEST_WALL: f64 = 0.5;
/// ...and too steep to walk up. This is the cosine of 80 degrees.
const WALL_NORMAL_Y: f64 = 0.174;

/// A triangle of the level, or a prop.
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
    names: Vec<String>,
    grid: PlanGrid,
}

/// For each picked surface, whether what the terrain holds of it is wide and all but flat, or is named as water.
fn sheets(terrain: &Terrain, is_picked: &[bool]) -> Vec<bool> {
    /// A sheet rises by less than this share of its width, and than a storey's height in metres.
    const MOST_RISE_SHARE: f64 = 0.02;
    const MOST_RISE: f64 = 2.5;
    let (window, mut boxes) = (terrain.ground.window(), vec![[DVec3::MAX, DVec3::MIN]; is_picked.len()]);
    terrain.ground.visit_facets(window, |facet| {
        if is_picked[facet.surface as usize] {
            let [low, high] = &mut boxes[facet.surface as usize];
            facet.corners.into_iter().for_each(|corner| (*low, *high) = (low.min(corner), high.max(corner)));
        }
    });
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
        let mut add = |outline: Vec<DVec2>, span, is_wall, facet, name| {
            all.push(Landmark { bounds: Rect::of(outline.iter().copied()), outline, span, is_wall, facet, name });
        };
        if is_picked.contains(&true) {
            let is_sheet = sheets(terrain, &is_picked);
            terrain.ground.visit_facets(terrain.ground.window(), |facet| {
                let (surface, span @ [low, high]) = (facet.surface as usize, facet.span());
                if is_picked[surface] && terrain.surfaces[surface].layer.is_none() {
                    let is_wall = high - low > LOWEST_WALL && facet.normal().y.abs() < WALL_NORMAL_Y;
                    add(
                        polygon::convex_hull(facet.corners.map(plan)),
                        span,
                        is_wall,
                        Some(facet).filter(|_| is_sheet[surface]),
                        surface,
                    );
                }
            });
        }
        for context in props.iter().filter(|context| names_layer(picks, context.batch.layer)) {
            for body in context.batch.props.iter().map(|prop| Body::new(context, prop)) {
                add(body.footprint(), [body.bottom, body.top], false, None, names.len());
                names.push(body.name());
            }
        }
        let grid = PlanGrid::new(all.len(), terrain.ground.window(), |index| all[index].bounds);
        Self { all, names, grid }
    }

    /// Those whose boxes meet `rect`, and that reach into `heights`.
    pub fn near(&self, rect: Rect, [low, high]: [f64; 2]) -> impl Iterator<Item = &Landmark> {
        let near = self.grid.near(rect).into_iter().map(|index| &self.all[index]);
        near.filter(move |landmark| {
            landmark.bounds.overlaps(rect) && landmark.span[0] <= high && landmark.span[1] >= low
        })
    }

    pub fn name(&self, landmark: &Landmark) -> &str {
        &self.names[landmark.name]
    }
}
