//! Reduces a picture to 256 colours by divisive clustering.
//!
//! It is like median cut, but splits the cluster with the most squared error along one channel, at its mean there.

use glam::Vec3;
use std::collections::BTreeMap;

const MOST_COLOURS: usize = 256;
/// A cluster of one colour has no error but for rounding. One with no more than this is left whole.
const NEGLIGIBLE_ERROR: f32 = 0.3;

pub(crate) struct Quantised {
    /// Three bytes for each colour.
    pub palette: Vec<u8>,
    /// One for each pixel.
    pub indices: Vec<u8>,
}

pub(crate) fn quantise(pixels: &[[u8; 3]]) -> Quantised {
    let mut counts: BTreeMap<[u8; 3], u32> = BTreeMap::new();
    pixels.iter().for_each(|pixel| *counts.entry(*pixel).or_default() += 1);
    // Weighing by the root of the count leaves room for small, bright things such as flowers.
    let all = counts.iter().map(|(colour, count)| (*colour, (*count as f32).sqrt()));
    let mut clusters = vec![Cluster::of(all.collect())];
    while clusters.len() < MOST_COLOURS {
        let spread = |index: &usize| clusters[*index].squared_error.max_element();
        let widest = (0..clusters.len())
            .filter(|index| spread(index) > NEGLIGIBLE_ERROR)
            .max_by(|a, b| spread(a).total_cmp(&spread(b)));
        let Some(widest) = widest else { break };
        let Cluster { colours, mean, squared_error } = clusters.swap_remove(widest);
        let axis = squared_error.max_position();
        let (dark, light) = colours.into_iter().partition(|(colour, _)| f32::from(colour[axis]) < mean[axis]);
        clusters.extend([dark, light].map(Cluster::of));
    }
    for (index, cluster) in (0..).zip(&clusters) {
        counts.extend(cluster.colours.iter().map(|(colour, _)| (*colour, index)));
    }
    let palette =
        clusters.iter().flat_map(|cluster| cluster.mean.to_array().map(|value| (value + 0.5) as u8)).collect();
    let indices: Vec<u8> = pixels.iter().map(|pixel| counts[pixel] as u8).collect();
    Quantised { palette, indices }
}

/// Colours, with their weights, that one entry of a palette stands for.
struct Cluster {
    colours: Vec<([u8; 3], f32)>,
    mean: Vec3,
    squared_error: Vec3,
}

impl Cluster {
    fn of(colours: Vec<([u8; 3], f32)>) -> Self {
        let all = || {
            colours.iter().map(|(colour, weight)| (Vec3::from(colour.map(f32::from)).as_dvec3(), f64::from(*weight)))
        };
        let mean = all().map(|(colour, weight)| colour * weight).sum::<glam::DVec3>()
            / all().map(|(_, weight)| weight).sum::<f64>();
        let squared_error =
            all().map(|(colour, weight)| (colour - mean) * (colour - mean) * weight).sum::<glam::DVec3>();
        Self { colours, mean: mean.as_vec3(), squared_error: squared_error.as_vec3() }
    }
}
