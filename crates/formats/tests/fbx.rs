//! FBX and OBJ files, with their materials and the files that they refer to.

use crate::support::{assert_near, png, read_appearance, read_scene, source, triangles_by_node};
use glam::DVec3;
use serde_json::{Value, json};
use strew_formats::{Companions, MeshUses, referenced_paths, resolve_source};
use strew_model::Source;

/// A scene in centimetres with Z up, as 3ds Max writes them. `Slab` is 200 along X by 100 along Y, turned a quarter
/// about Z and raised by 50.
fn slab() -> Source {
    let text = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 { a: 0,0,0, 200,0,0, 200,100,0, 0,100,0 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    }
    Model: 2, "Model::Slab", "Mesh" {
        Properties70:  {
            P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,90
            P: "GeometricTranslation", "Vector3D", "Vector", "",0,0,50
        }
    }
    Model: 3, "Model::UCX_Slab_01", "Mesh" {
    }
    Material: 4, "Material::Stone", "" {
        ShadingModel: "lambert"
    }
    Texture: 5, "Texture::Grain", "" {
        RelativeFilename: "..\..\Desktop\grain.png"
    }
    Geometry: 6, "Geometry::", "Line" {
        Points: *9 { a: 0,0,0, 100,0,0, 100,300,0 }
        PointsIndex: *3 { a: 0,1,-3 }
    }
    Model: 7, "Model::Trail", "Line" {
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",7,0
    C: "OO",1,2
    C: "OO",1,3
    C: "OO",4,2
    C: "OP",5,4, "DiffuseColor"
    C: "OO",6,7
}
"#;
    source("props/slab.FBX", text.as_bytes())
}

fn image() -> Vec<u8> {
    png([1, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[9]).bytes
}

#[test]
fn an_fbx_arrives_in_metres_with_y_up() {
    let scene = read_scene(&slab()).unwrap();
    let nodes = triangles_by_node(&scene);
    assert_eq!(nodes.iter().map(|node| node.0.join("/")).collect::<Vec<_>>(), ["Slab", "UCX_Slab_01"]);
    assert_eq!(scene.meshes[0][0].material, "Stone");
    let corners = nodes[0].1.as_flattened();
    assert_near(corners.iter().copied().reduce(DVec3::min).unwrap(), [-1.0, 0.5, -2.0]);
    assert_near(corners.iter().copied().reduce(DVec3::max).unwrap(), [0.0, 0.5, 0.0]);
    assert!(corners.iter().all(|at| at.y == corners[0].y), "level ground must stay exactly level");
    assert!(nodes[0].1.iter().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
    assert_eq!(scene.lines[0].path, ["Trail"]);
    assert_near(scene.lines[0].points[2], [1.0, 0.0, -3.0]);
}

#[test]
fn an_fbx_texture_is_found_beside_it_or_warned_of() {
    let mut slab = slab();
    let without_collider = |mut uses: MeshUses| {
        uses.nodes.retain(|node| node.path != ["UCX_Slab_01"]);
        Ok(uses)
    };
    let (_, warnings) = read_appearance(&slab).unwrap();
    assert!(warnings[0].message.contains("`grain.png` is missing"), "{warnings:?}");
    assert!(referenced_paths(&slab).unwrap().contains(&"grain.png".into()));
    slab.companions.insert("grain.png".into(), image());
    let (appearance, warnings) = strew_formats::read_appearance(&slab, without_collider).unwrap();
    assert_eq!((appearance.textures[0].bytes.clone(), warnings), (image(), Vec::new()));
    assert_eq!((appearance.parts[0].triangles.len(), appearance.parts[0].uv_sets.len()), (2, 1));
}

/// The slab with some of its text replaced.
fn slab_with(changes: &[(&str, String)]) -> Source {
    let text = String::from_utf8(slab().bytes).unwrap();
    source("slab.fbx", changes.iter().fold(text, |text, (old, new)| text.replace(old, new)).as_bytes())
}

fn properties(lines: &[&str]) -> String {
    format!("\nProperties70:  {{\n{}}}", lines.iter().map(|line| format!("P: {line}\n")).collect::<Vec<_>>().concat())
}

#[test]
fn a_hidden_fbx_node_hides_the_children_that_inherit() {
    let kept = |child: &[&str]| {
        let file = slab_with(&[
            (r#""Model::UCX_Slab_01", "Mesh" {"#, format!(r#""Model::Step", "Mesh" {{{}"#, properties(child))),
            (r#"P: "Lcl Rotation""#, "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\nP: \"Lcl Rotation\"".into()),
            (r#"C: "OO",3,0"#, r#"C: "OO",3,2"#.into()),
        ]);
        read_scene(&file).unwrap().nodes.iter().map(|node| node.path.join("/")).collect::<Vec<_>>()
    };
    assert_eq!(kept(&[]), [""; 0]);
    assert_eq!(kept(&[r#""Visibility Inheritance", "Visibility Inheritance", "", "",0"#]), ["Slab/Step"]);
}

#[test]
fn a_lambert_keeps_its_opacity_however_it_is_stated() {
    let alpha = |lines: &[&str]| {
        let file = slab_with(&[(r#""lambert""#, format!(r#""lambert"{}"#, properties(lines)))]);
        let material: Value = serde_json::from_str(&read_appearance(&file).unwrap().0.materials[0]).unwrap();
        material["pbrMetallicRoughness"]["baseColorFactor"][3].as_f64()
    };
    let (grey, factor) =
        (r#""TransparentColor", "Color", "", "A",0.5,0.5,0.5"#, r#""TransparencyFactor", "Number", "", "A",0.5"#);
    assert_eq!([alpha(&[]), alpha(&[factor]), alpha(&[grey, factor])], [1.0, 1.0, 0.75].map(Some));
    assert_eq!(alpha(&[grey, r#""Opacity", "double", "Number", "",0.25"#]), Some(0.25));
}

#[test]
fn vertex_colours_become_linear() {
    let obj = source("a.obj", b"v 0 0 0 0.5 1 0\nv 0 0 1 0.5 1 0\nv 1 0 0 0.5 1 0\nf 1 2 3\n");
    let colour = glam::Vec4::from(read_appearance(&obj).unwrap().0.parts[0].colours[0]);
    assert!(colour.abs_diff_eq(glam::Vec4::new(0.214, 1.0, 0.0, 1.0), 1e-3), "{colour}");
}

/// An L, whose first corner cannot see all the others.
const BRACKET: &str = "mtllib my kit.mtl\no Bracket\nv 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nvt 0.25 0.25\n\
    usemtl Paint\nf 1/1 2/1 3/1 4/1 5/1 6/1\no Trail\nl 1 2 3\n";

#[test]
fn an_obj_reads_the_same_however_it_was_saved() {
    let scene = read_scene(&source("a.obj", BRACKET.as_bytes())).unwrap();
    let areas = scene.meshes[0][0].mesh.corners().map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 2.0);
    assert_eq!((areas.sum::<f64>(), scene.meshes[0][0].material.as_str()), (3.0, "Paint"));
    assert_eq!(scene.lines[0].points, [DVec3::new(2.0, 0.0, 1.0), DVec3::X * 2.0, DVec3::ZERO]);
    let windows = format!("\u{feff}{}", BRACKET.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_stray_byte = [&utf16[..], b"\n"].concat();
    for bytes in [windows.as_bytes(), &utf16, &with_stray_byte, BRACKET.replace('\n', "\r").as_bytes()] {
        assert_eq!(read_scene(&source("A.OBJ", bytes)).unwrap(), scene);
    }
}

#[test]
fn an_obj_gets_its_looks_through_its_library() {
    let mut obj = source("props/a.obj", BRACKET.as_bytes());
    assert_eq!(referenced_paths(&obj).unwrap(), ["a.mtl", "my kit.mtl"]);
    assert!(read_appearance(&obj).unwrap().1[0].message.contains(".mtl file is missing"));
    obj.companions.insert("my kit.mtl".into(), b"newmtl Paint\nKd 1 0.5 0\nmap_Kd maps\\paint.png\n".into());
    let colour = |obj: &Source| {
        let material: Value = serde_json::from_str(&read_appearance(obj).unwrap().0.materials[0]).unwrap();
        material["pbrMetallicRoughness"]["baseColorFactor"].clone()
    };
    assert_eq!(colour(&obj), json!([1.0, 0.5, 0.0, 1.0]));
    assert!(referenced_paths(&obj).unwrap().contains(&"maps/paint.png".into()));
    obj.companions.insert("maps/paint.png".into(), image());
    assert_eq!(colour(&obj), json!([1.0, 1.0, 1.0, 1.0]));
    let (appearance, warnings) = read_appearance(&obj).unwrap();
    assert_eq!((appearance.parts[0].uv_sets[0][0], appearance.textures.len(), warnings.len()), ([0.25, 0.75], 1, 0));
}

#[test]
fn an_obj_is_gathered_with_its_library_and_the_textures_that_it_names() {
    let obj = BRACKET.replace("my kit.mtl", "looks/kit.mtl");
    let read = |path: &str| match path {
        "looks/kit.mtl" => Some(b"newmtl Paint\nmap_Kd maps/paint.png".to_vec()),
        "maps/paint.png" => Some(image()),
        _ => None,
    };
    let gathered = |wanted| resolve_source("props/a.obj", obj.clone().into(), wanted, read).unwrap();
    assert!(gathered(Companions::Geometry).companions.is_empty());
    let (appearance, warnings) = read_appearance(&gathered(Companions::All)).unwrap();
    assert_eq!((&appearance.textures[0].bytes, warnings), (&image(), Vec::new()));
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    for whole in [slab(), source("a.obj", BRACKET.as_bytes())] {
        for (round, at) in (0..whole.bytes.len()).step_by(5).enumerate() {
            let mut file = whole.clone();
            file.bytes.splice(at..at + 1, ["", "9", "-", "1e999", "}", "\n"][round % 6].bytes());
            let errors = read_scene(&file).err().into_iter().chain(read_appearance(&file).err());
            errors.for_each(|error| assert!(error.message.starts_with(&file.name) && error.help.is_some()));
        }
    }
}
