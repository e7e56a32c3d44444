//! A heightmap that has a `yaw`. Height fields run along X and Z, so it joins the level as a mesh.

use glam::Vec3;
use strew_geometry::{HeightField, Rect};
use strew_model::{
    Appearance, Code, Diagnostic, Mesh, Node, Primitive, Scene, VisiblePart, linear_colour,
    settings::{Heightmap, LevelFile},
};

/// Heightmaps have no material, so they are drawn as turf. It is sRGB.
pub const HEIGHTMAP_COLOUR: u32 = 0x8aa565;
/// A mesh takes some forty times the memory of the same heights.
const MOST_SIDE: u64 = 2049;

/// Where the mesh goes in the world.
pub fn turned_placement(settings: &Heightmap) -> LevelFile {
    LevelFile { file: settings.file.clone(), yaw: settings.yaw, position: settings.origin, ..LevelFile::default() }
}

/// One node with the heightmap's name, measured from its `origin`.
pub fn heightmap_scene(heights: &HeightField, settings: &Heightmap) -> Result<Scene, Diagnostic> {
    if u64::from(heights.columns) * u64::from(heights.rows) > MOST_SIDE * MOST_SIDE {
        let message = format!("{}: a heightmap with a `yaw` may have {MOST_SIDE} x {MOST_SIDE} samples", settings.file);
        return Err(Code::PastLimit
            .error(message)
            .help("leave the terrain unturned, and give the level's files the opposite `yaw`"));
    }
    let mut corners = Vec::new();
    heights
        .visit_facets(Rect::EVERYWHERE, |facet| corners.extend(facet.corners.map(|corner| corner - settings.origin)));
    let meshes = vec![vec![Primitive { mesh: crate::prop_mesh::weld(&corners), material: String::new() }]];
    let (path, transform) = (vec![settings.name.clone()], glam::DAffine3::IDENTITY);
    let nodes = vec![Node { path, lineage: vec![0], instance: None, mesh: 0, transform }];
    Ok(Scene { meshes, nodes, ..Scene::default() })
}

/// How a `heightmap_scene` looks.
pub fn heightmap_appearance(scene: &Scene) -> Appearance {
    let part = |Mesh { vertices, triangles }: &Mesh| VisiblePart {
        positions: vertices.iter().map(|vertex| vertex.as_vec3().to_array()).collect(),
        colours: vec![Vec3::from(linear_colour(HEIGHTMAP_COLOUR)).extend(1.0).to_array(); vertices.len()],
        triangles: triangles.clone(),
        ..VisiblePart::default()
    };
    Appearance { parts: scene.meshes.iter().flatten().map(|it| part(&it.mesh)).collect(), ..Appearance::default() }
}
