//! What `avoid` and `away` name, as seen from above: the level's own triangles, and the footprints of earlier props.

use crate::{batch_context::BatchContext, body::Body};
use glam::DVec2;
use strew_geometry::{PlanGrid, Rect, plan, polygon};
use strew_model::{Glob, Pick, Terrain, picked};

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
    /// Indexes `Landmarks::names`.
    name: usize,
    bounds: Rect,
}

pub(crate) struct Landmarks {
    all: Vec<Landmark>,
    names: Vec<String>,
    grid: PlanGrid,
}

impl Landmarks {
    /// The `layer` of each of `props` is its layer's name.
    pub fn named(picks: &[Pick], terrain: &Terrain, props: &[BatchContext]) -> Self {
        let (mut all, is_picked) = (Vec::new(), picked(picks, &terrain.surfaces));
        let mut names: Vec<String> = terrain.surfaces.iter().map(|surface| surface.name().to_owned()).collect();
        let mut add = |outline: Vec<DVec2>, span, is_wall, name| {
            all.push(Landmark { bounds: Rect::of(outline.iter().copied()), outline, span, is_wall, name });
        };
        if is_picked.contains(&true) {
            terrain.ground.visit_facets(terrain.ground.window(), |facet| {
                let (surface, span @ [low, high]) = (facet.surface as usize, facet.span());
                if is_picked[surface] && terrain.surfaces[surface].layer.is_none() {
                    let is_wall = high - low > LOWEST_WALL && facet.normal().y.abs() < WALL_NORMAL_Y;
                    add(polygon::convex_hull(facet.corners.map(plan)), span, is_wall, surface);
                }
            });
        }
        let is_named =
            |layer: &str| picks.iter().any(|pick| matches!(pick, Pick::Layer(glob) if Glob::new(glob).matches(layer)));
        for context in props.iter().filter(|context| is_named(context.batch.layer)) {
            for body in context.batch.props.iter().map(|prop| Body::new(context, prop)) {
                add(body.footprint(), [body.bottom, body.top], false, names.len());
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
