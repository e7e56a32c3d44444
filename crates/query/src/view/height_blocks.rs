//! Heightmaps as the page draws them: in blocks, each as fine as its distance needs (geomipmapping, with skirts).

use super::wire::{Packer, key};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::json;
use strew_geometry::HeightField;
use strew_runner::Digest;

/// A block has at least this many quads along a side...
const LEAST_SIDE: usize = 128;
/// ...and more if a heightmap would otherwise have more blocks than this along a side. Each is a request.
const MOST_BLOCKS: usize = 16;
/// Heightmaps have no material. Linear RGBA.
const HEIGHTMAP_COLOUR: [f32; 4] = [0.254, 0.376, 0.13, 1.0];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeightBlock {
    pub key: String,
    /// Indexes the level's heightmaps.
    #[serde(rename = "field")]
    pub heightmap: usize,
    /// Its first and last column, then row.
    pub span: [[usize; 2]; 2],
    pub low: DVec3,
    pub high: DVec3,
    /// The distance between samples.
    pub step: f64,
}

/// The samples on either side of a span, as far as there are any.
fn widened([first, last]: [usize; 2], count: u32) -> [usize; 2] {
    [first.saturating_sub(1), (last + 1).min(count as usize - 1)]
}

fn normal(heightmap: &HeightField, column: usize, row: usize) -> DVec3 {
    let ([west, east], [north, south]) = (widened([column; 2], heightmap.columns), widened([row; 2], heightmap.rows));
    let across = heightmap.vertex(east, row) - heightmap.vertex(west, row);
    (heightmap.vertex(column, south) - heightmap.vertex(column, north)).cross(across).normalize_or(DVec3::Y)
}

/// Every block that is not all hole.
pub(crate) fn blocks(heightmaps: &[HeightField]) -> Vec<HeightBlock> {
    let mut blocks = Vec::new();
    for (index, heightmap) in heightmaps.iter().enumerate() {
        let quads = [heightmap.columns, heightmap.rows].map(|samples| (samples as usize).saturating_sub(1));
        let side = quads[0].max(quads[1]).div_ceil(MOST_BLOCKS).next_power_of_two().max(LEAST_SIDE);
        let spans = |quads: usize| (0..quads).step_by(side).map(move |first| [first, (first + side).min(quads)]);
        for rows in spans(quads[1]) {
            blocks.extend(spans(quads[0]).filter_map(|columns| HeightBlock::new(heightmap, index, [columns, rows])));
        }
    }
    blocks
}

impl HeightBlock {
    fn new(heightmap: &HeightField, index: usize, span: [[usize; 2]; 2]) -> Option<Self> {
        // Normals depend on the samples around it too.
        let (columns, rows) = (widened(span[0], heightmap.columns), widened(span[1], heightmap.rows));
        let row = |row: usize| &heightmap.heights[row * heightmap.columns as usize..][columns[0]..=columns[1]];
        let heights = || (rows[0]..=rows[1]).flat_map(row).copied();
        let (least, most) = (heights().fold(f32::NAN, f32::min), heights().fold(f32::NAN, f32::max));
        let corner =
            |end: usize, y: f32| heightmap.vertex(span[0][end], span[1][end]).with_y(heightmap.base + f64::from(y));
        let (low, high) = (corner(0, least), corner(1, most));
        let frame =
            Digest::of(format!("{:?}", (low, high, span, columns, rows, heightmap.first, heightmap.split)).as_bytes());
        let key = key(frame.and(heights().map(f32::to_le_bytes).collect::<Vec<_>>().as_flattened()));
        low.is_finite().then_some(Self {
            key,
            heightmap: index,
            span,
            low,
            high,
            step: heightmap.cell_size.max_element(),
        })
    }

    /// A mesh of every `stride`th sample.
    pub fn pack(&self, heightmap: &HeightField, stride: usize) -> Vec<u8> {
        let [columns, rows] = self.span.map(|[first, last]| {
            // The outer ones come twice, for a skirt that hides the crack beside a block with another stride.
            [first].into_iter().chain((first..last).step_by(stride)).chain([last; 2]).collect::<Vec<_>>()
        });
        let (width, depth) = (columns.len(), rows.len());
        let samples = || (0..depth).flat_map(|z| (0..width).map(move |x| (x, z)));
        let place = |(x, z): (usize, usize)| {
            let is_inner = |at: usize, count: u32| at > 0 && at + 1 < count as usize;
            let is_skirt = ((x == 0 || x + 1 == width) && is_inner(columns[x], heightmap.columns))
                || ((z == 0 || z + 1 == depth) && is_inner(rows[z], heightmap.rows));
            heightmap.vertex(columns[x], rows[z]) - DVec3::Y * if is_skirt { self.step * stride as f64 } else { 0.0 }
        };
        let (points, origin): (Vec<DVec3>, _) = (samples().map(place).collect(), self.low.midpoint(self.high));
        let quad = |(x, z): (usize, usize)| {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|step| ((z + step.1) * width + x + step.0) as u32);
            let whole = |axis: usize, within: usize| i64::from(heightmap.first[axis]) + within as i64;
            let is_main = heightmap.splits_main(whole(0, columns[x]), whole(1, rows[z]));
            let is_solid = [a, b, c, d].iter().all(|&corner| points[corner as usize].is_finite());
            is_solid.then_some(if is_main { [a, b, c, a, c, d] } else { [a, b, d, b, c, d] })
        };
        let normals = samples().map(|(x, z)| normal(heightmap, columns[x], rows[z]));
        let quads = samples().filter(|&(x, z)| x + 1 < width && z + 1 < depth).filter_map(quad);
        let mut packer = Packer::default();
        let part = json!({
            "positions": packer.floats(points.iter().flat_map(|&point| (point - origin).as_vec3().to_array())),
            "normals": packer.floats(normals.flat_map(|normal| normal.as_vec3().to_array())),
            "triangles": packer.integers(quads.flatten()),
            "colour": HEIGHTMAP_COLOUR,
            "isOneSided": true,
        });
        packer.finish(&json!({"low": self.low, "high": self.high, "parts": [part]}))
    }
}
