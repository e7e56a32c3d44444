//! Skins and morph targets, as they stand when no animation plays.

use crate::support::{Gltf, assert_near, read_appearance, read_scene, source};
use glam::{DVec3, Mat4, Vec3};
use serde_json::json;
use strew_model::Scene;

/// Each use's vertices in the file's space.
fn vertices(scene: &Scene) -> Vec<Vec<DVec3>> {
    let placed = |node: &strew_model::Node| {
        scene.meshes[node.mesh as usize][0]
            .mesh
            .vertices
            .iter()
            .map(|&at| node.transform.transform_point3(at))
            .collect()
    };
    scene.nodes.iter().map(placed).collect()
}

#[test]
fn morph_targets_take_the_weights_of_their_node_or_else_their_mesh() {
    let nodes = json!([{"mesh": 0}, {"mesh": 0, "weights": [0, 2]}, {"mesh": 0, "weights": [0, 0]}, {"mesh": 0}]);
    let mut gltf = Gltf::square(nodes);
    let [up, along] = [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0]].map(|offset| gltf.floats(&[offset; 4]));
    gltf.primitive()["attributes"]["NORMAL"] = json!(up);
    gltf.primitive()["targets"] = json!([{"POSITION": up}, {"POSITION": along, "NORMAL": along}]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0]);
    let scene = gltf.scene();
    let firsts: Vec<DVec3> = vertices(&scene).iter().map(|own| own[0]).collect();
    assert_eq!((firsts, scene.meshes.len()), (vec![DVec3::Y * 0.5, DVec3::X * 2.0, DVec3::ZERO, DVec3::Y * 0.5], 3));
    let part = &read_appearance(&gltf.glb()).unwrap().0.parts[0];
    assert_eq!([part.positions[0], part.positions[4]], [[0.0, 0.5, 0.0], [2.0, 0.0, 0.0]]);
    assert!(Vec3::from(part.normals[4]).abs_diff_eq(Vec3::new(2.0, 1.0, 0.0).normalize(), 1e-6));

    gltf.json["accessors"][up]["count"] = json!(3);
    assert!(read_scene(&gltf.glb()).unwrap_err().message.contains("morph target 0: POSITION has fewer values"));
}

/// The square under a rig in centimetres that is turned a quarter about X. Its first corner follows the first joint,
/// its last the second, and the others both.
fn rigged() -> Gltf {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let mut gltf = Gltf::square(json!([
        {"name": "Rig", "scale": [0.01, 0.01, 0.01], "rotation": [half, 0, 0, half], "children": [1, 2]},
        {"name": "Post", "mesh": 0, "skin": 0},
        {"name": "Root", "children": [3]},
        {"name": "Tip"},
    ]));
    let bind =
        (Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2) * Mat4::from_scale(Vec3::splat(100.0))).to_cols_array();
    let binds = gltf.floats(&[bind; 2]);
    gltf.json["accessors"][binds]["type"] = json!("MAT4");
    gltf.json["skins"] = json!([{"joints": [2, 3], "inverseBindMatrices": binds}]);
    let view = gltf.view([[0, 1, 0, 0]; 4].as_flattened());
    let joints = gltf.push("accessors", json!({"bufferView": view, "componentType": 5121, "count": 4, "type": "VEC4"}));
    let weights = gltf.floats(&[0.0, 0.5, 0.5, 1.0].map(|tip| [1.0 - tip, tip, 0.0, 0.0]));
    let normals = gltf.floats(&[[0.0, 1.0, 0.0]; 4]);
    gltf.primitive()["attributes"] =
        json!({"POSITION": 0, "NORMAL": normals, "JOINTS_0": joints, "WEIGHTS_0": weights});
    gltf
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut gltf = rigged();
    assert_near(vertices(&gltf.scene())[0][2], [1.0, 0.0, 1.0]);
    gltf.json["nodes"][3]["translation"] = json!([0, 0, -200]);
    let bent = &vertices(&gltf.scene())[0];
    assert_near(bent[0], [0.0; 3]);
    assert_near(bent[2], [1.0, 1.0, 1.0]);
    assert_near(bent[3], [1.0, 2.0, 0.0]);

    gltf.json["skins"][0]["joints"] = json!([2]);
    assert!(read_scene(&gltf.glb()).unwrap_err().message.contains("there is no joint 1"));
}

#[test]
fn faces_and_normals_follow_a_turned_or_mirrored_rig() {
    for (key, value, normal) in
        [("rotation", json!([0, 0, 0, 1]), Vec3::NEG_Z), ("scale", json!([-0.01, 0.01, 0.01]), Vec3::Y)]
    {
        let mut gltf = rigged();
        gltf.json["nodes"][0][key] = value;
        let part = &read_appearance(&gltf.glb()).unwrap().0.parts[0];
        let [a, b, c] = part.triangles[0].map(|corner| Vec3::from(part.positions[corner as usize]));
        assert!((b - a).cross(c - a).abs_diff_eq(normal, 1e-5), "{key}");
        assert!(Vec3::from(part.normals[0]).abs_diff_eq(normal, 1e-5), "{key}");
    }
}

#[test]
fn an_fbx_takes_its_blend_shapes_and_then_its_skin() {
    let text = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UnitScaleFactor", "double", "Number", "",100
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0, 0,0,1, 1,0,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Model: 2, "Model::Ground", "Mesh" {
    }
    Deformer: 3, "Deformer::", "BlendShape" {
    }
    Deformer: 4, "SubDeformer::Raise", "BlendShapeChannel" {
        DeformPercent: 50
        FullWeights: *1 { a: 100 }
    }
    Geometry: 5, "Geometry::Raise", "Shape" {
        Indexes: *2 { a: 0,2 }
        Vertices: *6 { a: 0,1,0, 0,1,0 }
    }
    Deformer: 6, "Deformer::", "Skin" {
    }
    Deformer: 7, "SubDeformer::", "Cluster" {
        Indexes: *1 { a: 2 }
        Weights: *1 { a: 1 }
        Transform: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1 }
        TransformLink: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1 }
    }
    Model: 8, "Model::Bone", "LimbNode" {
        Properties70:  {
            P: "Lcl Scaling", "Lcl Scaling", "", "A",3,3,3
        }
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",8,0
    C: "OO",1,2
    C: "OO",3,1
    C: "OO",4,3
    C: "OO",5,4
    C: "OO",6,1
    C: "OO",7,6
    C: "OO",8,7
}
"#;
    let file = source("ground.fbx", text.as_bytes());
    let expected = [[0.0, 0.5, 0.0], [0.0, 0.0, 1.0], [3.0, 1.5, 0.0]];
    assert_eq!(vertices(&read_scene(&file).unwrap())[0], expected.map(|at| Vec3::from(at).as_dvec3()));
    assert_eq!(read_appearance(&file).unwrap().0.parts[0].positions, expected);
}
