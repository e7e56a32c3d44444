//! The backdrop of a map: a hillshade in pale greys, with a line round each node.

use crate::{image::encode, light::SUN};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use strew_geometry::{Ground, Rect};

/// White, where there is no ground.
const NOTHING: u8 = 255;
/// A rise of this many metres, beyond what so steep a slope would give across a pixel, is a step and gets a line.
const LEAST_STEP: f64 = 0.05;
const STEEPEST_SLOPE: f64 = 4.0;
/// The greys are pale so that the dots of props stand out on them.
const UNLIT_GREY: f64 = 192.0;
const SUNLIGHT_GREY: f64 = 68.0;
const LINE_DARKENING: f64 = 55.0;
/// Light on the ground is held to this range, so that no slope is dark and none is white.
const LIGHT_RANGE: [f64; 2] = [-0.2, 0.85];

/// The highest ground at a pixel.
#[derive(Clone, Copy)]
struct Top {
    node: u32,
    height: f64,
    normal: DVec3,
}

/// A grey PNG, `side` pixels square, of what is under `ceiling`.
///
/// Surfaces with the same entry in `nodes` have no line between them.
pub fn relief(ground: &Ground, nodes: &[u32], frame: Rect, ceiling: f64, side: u32) -> Vec<u8> {
    let (width, pitch) = (side as usize, frame.size() / f64::from(side));
    let probe = |index: usize| {
        let at = frame.min + (DVec2::new((index % width) as f64, (index / width) as f64) + 0.5) * pitch;
        ground.below(at, ceiling).map(|hit| Top { node: nodes[hit.surface as usize], height: hit.y, normal: hit.up() })
    };
    let tops: Vec<_> = (0..width * width).into_par_iter().map(probe).collect();
    let grey = |index: usize| {
        let Some(Top { node, height, normal }) = tops[index] else { return NOTHING };
        let before = [(!index.is_multiple_of(width)).then(|| index - 1), index.checked_sub(width)];
        let is_edge = before.into_iter().flatten().any(|other| {
            tops[other].is_none_or(|other| {
                other.node != node || (other.height - height).abs() > LEAST_STEP + STEEPEST_SLOPE * pitch.x
            })
        });
        let shade = UNLIT_GREY + SUNLIGHT_GREY * normal.dot(SUN.as_dvec3()).clamp(LIGHT_RANGE[0], LIGHT_RANGE[1]);
        (if is_edge { shade - LINE_DARKENING } else { shade }) as u8
    };
    encode([side; 2], png::ColorType::Grayscale, None, &(0..width * width).map(grey).collect::<Vec<u8>>())
}
