//! strew's import stage: scenes to tiled ground and measured props. `strew-formats` reads the files.

mod assemble;
mod bake;
mod building_rims;
mod cut;
mod dressing;
mod ground_tiles;
mod instancing;
mod inventory;
mod kit;
mod laid_mask;
mod level_appearance;
mod level_lines;
mod margin;
mod measure;
mod node_frames;
mod plan_area;
mod prop_mesh;
mod prop_rims;
mod roles;
mod turned_heightmap;
mod visible;

pub use assemble::{Assembled, assemble, placement};
pub use bake::to_metres;
pub use building_rims::rim_round_buildings;
pub use cut::{Platform, alone, cut, with_platforms, without};
pub use dressing::{Choice, Decision, Dressing, FoundProp, NodeRole, SceneFiles, read_dressing, read_dressing_of};
pub use ground_tiles::{GroundTiles, MOST_TILES, face_tiles, ground_tiles};
pub use inventory::{Extent, Inventory, inventory};
pub use kit::{kit_prop, kit_props};
pub use laid_mask::{mask_image_over, mask_over};
pub use level_appearance::read_level_appearance;
pub use level_lines::{level_lines, resolve_lines};
pub use margin::{LEAST_GROUND_MARGIN, ground_margin, rim_of};
pub use measure::measure;
pub use node_frames::parents;
pub use prop_mesh::prop_mesh;
pub use prop_rims::rim_of_prop;
pub use turned_heightmap::{HEIGHTMAP_COLOUR, heightmap_appearance, heightmap_scene, turned_placement};
pub use visible::{
    drawn_only_by_godot, drop_ignored, read_appearance, read_asset_appearance, read_scene, read_whole_appearance,
};
