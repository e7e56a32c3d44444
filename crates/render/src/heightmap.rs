//! Heightmaps as models, with less detail away from a focus.

use crate::Model;
use glam::DVec2;
use strew_geometry::HeightField;

/// Beyond this many samples from the focus, the step between those that are kept grows with the distance.
const FULL_DETAIL_SAMPLES: usize = 160;
/// A heightmap with no more samples along a side keeps them all.
const SMALL_SIDE: usize = 520;

/// The step grows by one for each so many samples, so that far quads stay about one size in the picture.
const SAMPLES_PER_STEP: usize = 24;

/// Which of `count` rows or columns to keep. Whole rows are dropped, so coarse and fine ground meet without cracks.
fn kept(count: usize, focus: f64) -> Vec<usize> {
    let last = count.saturating_sub(1);
    let focus = (focus as usize).min(last);
    let step = |at: usize| {
        if count <= SMALL_SIDE {
            1
        } else {
            1 + at.abs_diff(focus).saturating_sub(FULL_DETAIL_SAMPLES) / SAMPLES_PER_STEP
        }
    };
    let next = |&at: &usize| (at < last).then(|| (at + step(at).min(count.div_ceil(SMALL_SIDE / 2))).min(last));
    std::iter::successors(Some(0), next).collect()
}

impl Model {
    /// A heightmap in one sRGB colour. A large one is exact near `focus`, and coarser away from it.
    pub fn of_heightmap(heightmap: &HeightField, focus: DVec2, colour: u32) -> Self {
        let within = (focus - heightmap.bounds().min) / heightmap.cell_size;
        let (columns, rows) = (kept(heightmap.columns as usize, within.x), kept(heightmap.rows as usize, within.y));
        let quad = |across: &[usize], down: &[usize]| {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, z)| heightmap.vertex(across[x], down[z]));
            let (column, row) =
                (i64::from(heightmap.first[0]) + across[0] as i64, i64::from(heightmap.first[1]) + down[0] as i64);
            let halves =
                if heightmap.splits_main(column, row) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
            (a + b + c + d).is_finite().then_some(halves)
        };
        let quads = rows.windows(2).flat_map(|down| columns.windows(2).filter_map(move |across| quad(across, down)));
        Self::plain(quads.flatten(), colour)
    }
}
