//! Randomness with an address: what a draw gives depends on where and why it is made, never on when.

use crate::composed;
use rand_pcg::{Pcg64Mcg, rand_core::Rng};
use serde::{Deserialize, Serialize};

/// A hash of everything that names a draw: the world seed, the layer, a cell of space and a purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address(pub u64);

/// The SplitMix64 finaliser, a bijection in which every input bit affects every output bit.
#[inline]
const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Address {
    pub fn of(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(composed(name).as_bytes()))
    }

    #[inline]
    pub const fn with(self, number: u64) -> Self {
        Self(mix(mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ number))
    }

    pub fn named(self, name: &str) -> Self {
        self.with(Self::of(name).0)
    }

    #[inline]
    pub const fn cell(self, column: i64, row: i64) -> Self {
        self.with(column as u64).with(row as u64)
    }

    #[inline]
    pub fn stream(self) -> Stream {
        Stream(Pcg64Mcg::new(u128::from(self.0) << 64 | u128::from(mix(!self.0))))
    }
}

/// A PCG stream. The distributions are written here so that no other crate's upgrade changes a result.
#[derive(Clone, Debug)]
pub struct Stream(Pcg64Mcg);

impl Stream {
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform over [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    #[inline]
    pub fn between(&mut self, [low, high]: [f64; 2]) -> f64 {
        low + (high - low) * self.unit()
    }

    #[inline]
    pub fn angle(&mut self) -> f64 {
        self.unit() * std::f64::consts::TAU
    }

    /// Uniform over `0..count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// Exponential with mean 1.
    #[inline]
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.unit())
    }
}
