//! Draws instanced models by tracing rays on the CPU. This crate knows nothing of jobs or files.

mod base_colour;
mod bitmap;
mod box_tree;
mod camera;
mod draw;
mod framing;
mod image;
mod light;
mod model;
mod paint;
mod relief;
mod scene;
mod terrain;

pub use base_colour::BaseColour;
pub use framing::{Point, Shot, Subject, View};
pub use image::{Image, PNG_MARK};
pub use model::Model;
pub use relief::relief;
pub use scene::{Instance, Scene};
