//! The props of many parts on one tile, as one artifact. A later layer then searches a few of these, and not every part.

use crate::{Prop, Seated};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;
use strew_geometry::{
    PlanGrid, Rect,
    packed::{self, Packed, PackedInRuns},
    plan,
};

/// The grid gives about this many props for a box.
const NEAR_EACH: usize = 4;

/// A prop, before or after bed-in.
pub trait OnSpot: Copy {
    fn spot_in_plan(&self) -> DVec2;
}

impl OnSpot for Prop {
    #[inline]
    fn spot_in_plan(&self) -> DVec2 {
        plan(self.spot)
    }
}

impl OnSpot for Seated {
    #[inline]
    fn spot_in_plan(&self) -> DVec2 {
        plan(self.prop.spot)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Packed + PackedInRuns + Serialize", deserialize = "T: Packed + PackedInRuns"))]
pub struct MergedProps<T> {
    /// Part after part.
    #[serde(with = "packed")]
    props: Vec<T>,
    parts: Vec<MergedPart>,
    /// Over the square that each prop reaches.
    #[serde(skip)]
    grid: OnceLock<(Vec<Rect>, PlanGrid)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct MergedPart {
    /// What its reader knows it by.
    number: usize,
    /// Where its props end.
    end: usize,
    reach: f64,
}

impl<T: OnSpot> MergedProps<T> {
    /// Each part is a number, how far its props reach from their spots, and the props.
    pub fn new<'a>(parts: impl Iterator<Item = (usize, f64, &'a [T])> + Clone) -> Self
    where
        T: 'a,
    {
        let mut props = Vec::with_capacity(parts.clone().map(|(.., props)| props.len()).sum());
        let add = |(number, reach, own): (usize, f64, &[T])| {
            props.extend_from_slice(own);
            MergedPart { number, end: props.len(), reach }
        };
        let parts = parts.map(add).collect();
        Self { props, parts, grid: OnceLock::new() }
    }

    fn part_of(&self, prop: usize) -> &MergedPart {
        &self.parts[self.parts.partition_point(|part| part.end <= prop)]
    }

    /// The props that reach into any of `boxes`, in their order, each list with its part's number.
    pub fn reaching(&self, boxes: &[Rect]) -> Vec<(usize, Vec<T>)> {
        let (squares, grid) = self.grid.get_or_init(|| {
            let square = |(index, prop): (usize, &T)| Rect::around(prop.spot_in_plan(), self.part_of(index).reach);
            let squares = Vec::from_iter(self.props.iter().enumerate().map(square));
            let grid = PlanGrid::new(squares.len(), Rect::EVERYWHERE, |index| squares[index]);
            (squares, grid)
        });
        // All are listed before any is tested, so that the processor can wait for many from memory at once.
        let mut near = Vec::with_capacity(NEAR_EACH * boxes.len());
        boxes.iter().for_each(|rect| grid.visit(*rect, |index| near.push((index, rect))));
        let mut found = Vec::from_iter(near.iter().filter(|it| squares[it.0].overlaps(*it.1)).map(|it| it.0));
        found.sort_unstable();
        found.dedup();
        let parts = found.chunk_by(|&a, &b| self.part_of(a).number == self.part_of(b).number);
        parts.map(|same| (self.part_of(same[0]).number, same.iter().map(|&it| self.props[it]).collect())).collect()
    }
}
