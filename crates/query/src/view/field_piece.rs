//! One tile of the level, coloured by a field. The page draws these in place of the level.

use super::pieces::Pieces;
use crate::fields::colour;
use glam::{DAffine3, DVec3, Vec3};
use strew_build::{Result, jobs::fields::TileField};
use strew_gate::GroundPoint;
use strew_geometry::{Rect, lift, polygon};
use strew_model::{Appearance, Pick, Terrain, Tile, VisiblePart, linear_colour, picked, settings::Range};
use strew_runner::{Artifact, Runner};

/// Colours are blended between vertices, so ground is cut into at least this many cells along each side of a tile...
const LEAST_CELLS: f64 = 64.0;
/// ...and a tile with little ground, as in a yard, into cells no smaller than this many metres.
const LEAST_CELL: f64 = 0.1;

#[derive(serde::Serialize)]
pub(super) struct FieldPiece {
    pub ground: Artifact<Terrain>,
    pub rect: Rect,
    pub field: TileField,
    pub on: Vec<Pick>,
    pub range: Range,
}

impl FieldPiece {
    pub fn pack(&self, runner: &Runner) -> Result<Option<Vec<u8>>> {
        let (terrain, field) = (runner.load(self.ground)?, self.field.load(runner)?);
        let (is_ground, origin) = (picked(&self.on, &terrain.surfaces), lift(self.rect.centre(), 0.0));
        let cell = (self.rect.size().max_element() / LEAST_CELLS).max(LEAST_CELL);
        let mut part = VisiblePart::default();
        let mut add = |corners: &[DVec3], rect: Rect, up: Option<DVec3>| {
            if rect.size().min_element() <= 0.0 {
                return;
            }
            let (mut corners, first) = (corners.to_vec(), part.positions.len() as u32);
            polygon::clip_to_plan(&mut corners, &rect.corners());
            part.triangles.extend((2..corners.len() as u32).map(|last| [first, first + last - 1, first + last]));
            for corner in corners {
                let colour = colour(up.map(|up| field.value(&GroundPoint::new(corner, up))), self.range);
                part.positions.push((corner - origin).as_vec3().to_array());
                part.colours.push(Vec3::from(linear_colour(colour)).extend(1.0).to_array());
            }
        };
        terrain.ground.visit_facets(self.rect, |facet| {
            let bounds = facet.bounds().intersection(self.rect);
            let up = Some(facet.normal()).filter(|normal| is_ground[facet.surface as usize] && normal.y > 0.0);
            if up.is_none() || bounds.size().max_element() <= cell {
                return add(&facet.corners, self.rect, up);
            }
            Tile::covering(bounds, cell).for_each(|it| add(&facet.corners, it.rect(cell).intersection(self.rect), up));
        });
        let look = (Appearance { parts: vec![part], ..Appearance::default() }, Vec::new());
        Ok(Pieces::of(&look, DAffine3::from_translation(origin), None).bytes.into_values().next())
    }
}
