//! What the audit measured, whether or not it found fault.

use crate::Pose;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::floor;

/// A layer with more props than this keeps only how many gave each reading, since no map could show them one by one.
pub const MOST_ITEMISED: u64 = 5000;

/// The audit's measurements of one prop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub id: u64,
    pub pose: Pose,
    /// From the ground up to its lowest point, in metres. Absent with no ground under it.
    pub gap: Option<f32>,
    /// Degrees from the ground's normal to its shortest axis, or to its modelled up if it is placed.
    pub tilt: f32,
}

/// How many props gave each reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReadingCounts {
    /// By whole millimetres, rounded down. Members of piles are left out, since they rest on each other.
    pub gaps: BTreeMap<i64, u64>,
    /// By whole degrees, of the props that are resting or standing.
    pub tilts: BTreeMap<i64, u64>,
}

impl ReadingCounts {
    pub fn of(readings: &[Reading]) -> Self {
        /// Nearly all gaps are within this many millimetres under the ground, and a table counts those far quicker.
        const USUAL: usize = 128;
        let (mut spread, mut usual) = (Self::default(), [0; USUAL]);
        for reading in readings.iter().filter(|reading| reading.pose != Pose::Piled) {
            if let Some(gap) = reading.gap {
                let gap = floor(f64::from(gap) * 1e3);
                *usual.get_mut(gap.wrapping_neg() as usize).unwrap_or_else(|| spread.gaps.entry(gap).or_default()) += 1;
            }
            if matches!(reading.pose, Pose::Resting | Pose::Standing) {
                *spread.tilts.entry(reading.tilt as i64).or_default() += 1;
            }
        }
        spread.gaps.extend((0..).zip(usual).filter(|it| it.1 > 0).map(|(depth, count)| (-depth, count)));
        spread
    }

    pub fn absorb(&mut self, other: &Self) {
        for (own, more) in [(&mut self.gaps, &other.gaps), (&mut self.tilts, &other.tilts)] {
            more.iter().for_each(|(value, count)| *own.entry(*value).or_default() += count);
        }
    }
}
