//! Builds the files that the tests read, and reads models with every node selected.

pub use crate::gltf_builder::{Gltf, HALVES, SQUARE, assert_near, source};
use base64::Engine;
use glam::DVec3;
use serde_json::json;
use strew_geometry::Facet;
use strew_model::{Appearance, Diagnostic, Scene, Source};

pub fn read_scene(source: &Source) -> Result<Scene, Diagnostic> {
    strew_formats::read_scene(source, Ok)
}

pub fn read_appearance(source: &Source) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    strew_formats::read_appearance(source, Ok)
}

/// Each node's path and triangles in the file's space, in a form that does not depend on their order in the file.
pub fn triangles_by_node(scene: &Scene) -> Vec<(Vec<String>, Vec<[DVec3; 3]>)> {
    let triangles = |node: &strew_model::Node| {
        let corners = scene.meshes[node.mesh as usize].iter().flat_map(|primitive| primitive.mesh.corners());
        let placed = corners.map(|corners| corners.map(|corner| node.transform.transform_point3(corner)));
        let mut facets: Vec<Facet> = placed.map(|corners| Facet { corners, surface: 0 }.canonical()).collect();
        facets.sort_by(Facet::order);
        (node.path.clone(), facets.iter().map(|facet| facet.corners).collect())
    };
    scene.nodes.iter().map(triangles).collect()
}

impl Gltf {
    /// A `.gltf` whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> Source {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len(), "uri": uri}]);
        source("model.gltf", json.to_string().as_bytes())
    }

    pub fn embedded(&self) -> Source {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.binary);
        self.text(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn scene(&self) -> Scene {
        read_scene(&self.glb()).unwrap()
    }
}

pub fn png(size: [u32; 2], colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Source {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == png::ColorType::Indexed {
        encoder.set_palette(&[0, 0, 0, 255, 0, 51][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    source("image.png", &bytes)
}
