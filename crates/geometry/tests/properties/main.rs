//! Properties that hold over many seeded cases.

mod collider;
mod ground;
mod hull;
mod lists;
mod shape;

use glam::{DVec2, DVec3};
use strew_fixtures::Random;

fn point_in_plan(random: &mut Random, reach: f64) -> DVec2 {
    DVec2::from_array([(); 2].map(|()| random.between(-reach, reach)))
}

fn point_in_space(random: &mut Random, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| random.between(-reach, reach)))
}
