//! strew's import stage: scenes to tiled ground and measured props. `strew-formats` reads the files.

mod assemble;
mod bake;
mod building_rims;
mod cut;
mod dressing;
mod ground_tiles;
mod inventory;
mod kit;
mod level_appearance;
mod level_lines;
mod margin;
mod measure;
mod node_frames;
mod plan_area;
mod prop_mesh;
mod prop_rims;
mod roles;
mod visible;

pub use assemble::{Assembled, assemble, placement};
pub use bake::to_metres;
pub use building_rims::rim_round_buildings;
pub use cut::{Platform, alone, cut, with_platforms, without};
pub use dressing::{Choice, Dressing, FoundProp, read_dressing};
pub use ground_tiles::{GroundTiles, MOST_TILES, face_tiles, ground_tiles};
pub use inventory::{Extent, Inventory, inventory};
pub use kit::{kit_prop, kit_props};
pub use level_appearance::read_level_appearance;
pub use level_lines::{level_lines, resolve_lines};
pub use margin::{LEAST_GROUND_MARGIN, ground_margin, rim_of};
pub use measure::measure;
pub use node_frames::parents;
pub use prop_mesh::prop_mesh;
pub use prop_rims::rim_of_prop;
pub use visible::{read_appearance, read_scene};
