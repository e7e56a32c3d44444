//! Hulls, polygons, contact between meshes, and ground queries. This crate knows nothing of props.
//!
//! Space is glTF's: metres, Y up, right-handed. A `DVec2` is a point in plan, holding world X and Z.

mod bounds;
mod box_masks;
mod collider;
mod disjoint_sets;
mod facet;
mod facet_index;
mod facet_runs;
mod ground;
mod height_field;
mod hull;
mod in_order;
mod instances;
mod loose_grid;
mod math;
mod outline;
pub mod packed;
mod patch;
mod plan_grid;
pub mod polygon;
mod quickhull;
mod rect;
mod rim;
mod shape;
mod small_box;
mod triangle_tree;

pub use bounds::Bounds;
pub use box_masks::BoxMasks;
pub use collider::{Collider, Contact, PosedCollider};
pub use disjoint_sets::DisjointSets;
pub use facet::Facet;
pub use ground::{Ground, Hit};
pub use height_field::{HeightField, Split};
pub use hull::{Hull, Plane};
pub use instances::{Cluster, Instance, Instances, SharedMesh};
pub use math::{angle_between, floor, heading, hemisphere, lift, plan, span_of};
pub use outline::{Outline, OutlinePiece};
pub use patch::Patch;
pub use plan_grid::PlanGrid;
pub use rect::Rect;
pub use rim::rim;
pub use shape::Shape;
pub use triangle_tree::{RayHit, TriangleTree};
