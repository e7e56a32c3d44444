//! `distance`: metres in plan to the nearest of some nodes, props, lines and regions. It is zero on or inside one.

use crate::controls::GroundPoint;
use std::sync::Arc;
use strew_geometry::{Outline, Rect, Shape};

pub(super) fn to(outline: Option<Arc<Outline>>, shapes: Vec<Shape>, reach: f64) -> impl Fn(&GroundPoint) -> f64 {
    let shapes: Vec<(Rect, Shape)> = shapes.into_iter().map(|shape| (shape.bounds().grown(reach), shape)).collect();
    move |point| {
        let near = shapes.iter().filter(|(bounds, _)| bounds.contains(point.at));
        let nearest = near.map(|(_, shape)| (-shape.depth(point.at)).max(0.0)).fold(reach, f64::min);
        outline.as_ref().map_or(nearest, |outline| outline.distance(point.at, [f64::MIN, f64::MAX], nearest))
    }
}
