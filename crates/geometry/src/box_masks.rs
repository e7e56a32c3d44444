//! Finds which of a few hundred boxes may meet another, with a bit for each box.
//!
//! Each axis is cut into strips. For each strip, one mask has the boxes that start no later, and one those that end no
//! sooner. A search is the AND of four masks, so it has no branch to mispredict, and it finds the boxes in order.

use crate::Rect;
use glam::DVec2;

const STRIPS: usize = 32;
const BITS: usize = u64::BITS as usize;

/// It is quick to fill again, and keeps its memory for that.
#[derive(Clone, Debug, Default)]
pub struct BoxMasks {
    origin: DVec2,
    strips_per_metre: DVec2,
    /// For each 64 boxes and each strip: those that start by it in X and in Z, and those that end from it on.
    masks: Vec<[[u64; 4]; STRIPS]>,
}

impl BoxMasks {
    /// Searches are quickest inside `window`.
    pub fn fill(&mut self, window: Rect, boxes: impl ExactSizeIterator<Item = Rect>) {
        (self.origin, self.strips_per_metre) = (window.min, STRIPS as f64 / window.size().max(DVec2::splat(1e-9)));
        self.masks.clear();
        self.masks.resize(boxes.len().div_ceil(BITS), [[0; 4]; STRIPS]);
        for (number, rect) in boxes.enumerate() {
            let ([x0, z0], [x1, z1]) = (self.strips(rect.min), self.strips(rect.max));
            for (side, strip) in [x0, z0, x1, z1].into_iter().enumerate() {
                self.masks[number / BITS][strip][side] |= 1 << (number % BITS);
            }
        }
        for masks in &mut self.masks {
            let mut so_far = [0; 4];
            for strip in 0..STRIPS {
                for (side, strip) in [strip, strip, STRIPS - 1 - strip, STRIPS - 1 - strip].into_iter().enumerate() {
                    so_far[side] |= masks[strip][side];
                    masks[strip][side] = so_far[side];
                }
            }
        }
    }

    /// It never falls as a coordinate rises, so rounding loses no box.
    #[inline(always)]
    fn strips(&self, point: DVec2) -> [usize; 2] {
        let at =
            ((point - self.origin) * self.strips_per_metre).max(DVec2::ZERO).min(DVec2::splat((STRIPS - 1) as f64));
        [at.x as u32 as usize % STRIPS, at.y as u32 as usize % STRIPS]
    }

    /// Visits the boxes that may meet `rect`, in rising order.
    #[inline(always)]
    pub fn visit(&self, rect: Rect, mut visit: impl FnMut(usize)) {
        let ([x0, z0], [x1, z1]) = (self.strips(rect.min), self.strips(rect.max));
        for (word, masks) in self.masks.iter().enumerate() {
            let mut found = masks[x1][0] & masks[z1][1] & masks[x0][2] & masks[z0][3];
            while found != 0 {
                visit(word * BITS + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }
}
