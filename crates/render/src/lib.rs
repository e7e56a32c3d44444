//! Draws instanced models by tracing rays on the CPU. This crate knows nothing of jobs or files.

mod base_colour;
mod bitmap;
mod bvh;
mod camera;
mod cut;
mod draw;
mod framing;
mod heightmap;
mod image;
mod light;
mod material;
mod model;
mod palette;
mod relief;
mod scene;
mod shot;
mod viewpoints;

pub use base_colour::BaseColour;
pub use image::{Image, PNG_MARK};
pub use model::Model;
pub use relief::relief;
pub use scene::{Instance, Scene};
pub use shot::{Point, Shot, Subject, View};
