//! A model's references never pull an unrelated file from outside the project into an output.

use crate::support::{dressed::carton, scenes::*, *};
use serde_json::json;
use strew_fixtures::{GlbFile, glb, image};

fn scene() -> GlbFile {
    GlbFile::open(&glb(&[flat(2.0), carton("Carton", [0.0; 3])]))
}

fn picture() -> Vec<u8> {
    image::grey(16, 16, |x, y| f64::from(x * y % 7) / 7.0)
}

/// The project is `game/`. It has a buffer and a picture, and `private/` beside it has the same.
fn home() -> Project {
    let home = Project::new();
    home.write("game/level.glb", glb(&[flat(20.0)]));
    for folder in ["game", "private"] {
        home.write(&format!("{folder}/data.bin"), scene().binary);
        home.write(&format!("{folder}/photo.png"), picture());
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private", home.path("game/link")).unwrap();
    home
}

/// The ways for a model in `game/art/` to name a file in `private/`.
fn ways_out(home: &Project, file: &str) -> Vec<String> {
    let absolute = home.path("private").join(file).display().to_string();
    let folders = ["../../private/", "..\\..\\private\\", "%2e%2e/%2e%2e/private/", "../../PRIVATE/", "../link/"];
    folders.iter().map(|folder| format!("{folder}{file}")).chain([format!("file://{absolute}"), absolute]).collect()
}

fn run(home: &Project, arguments: &[&str]) -> Run {
    Run::of(home.command(arguments).current_dir(home.path("game")).output().unwrap())
}

fn write_pipeline(home: &Project, prop: &str) {
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "count = 1"]).replace("props/**/*.glb", prop);
    home.write("game/pipeline.toml", format!("level.files = 'level.glb'\n{layer}"));
}

/// The exit codes of `build`, `audit` and `reseat` for a model at `path` whose buffer is at `uri`.
fn with_buffer(home: &Project, path: &str, uri: &str) -> [Option<i32>; 3] {
    let mut json = scene().json;
    json["buffers"][0]["uri"] = json!(uri);
    home.write(&format!("game/{path}"), json.to_string());
    write_pipeline(home, path);
    let audit = ["audit", "--level", path, "--placed", "Carton"];
    let reseat = ["reseat", "--level", path, "--placed", "Carton", "--output", "mended.gltf"];
    [&["build"][..], &audit, &reseat].map(|command| run(home, command).code)
}

#[test]
fn a_buffer_outside_the_project_is_refused() {
    let home = home();
    assert_eq!(with_buffer(&home, "art/scene.gltf", "../data.bin"), [Some(0); 3]);
    for uri in ways_out(&home, "data.bin") {
        assert_eq!(with_buffer(&home, "art/scene.gltf", &uri), [Some(2); 3], "{uri}");
    }
}

#[test]
fn a_model_from_outside_may_use_its_own_packs_buffers_and_nothing_else() {
    let home = home();
    for (file, code) in [("shared/data.bin", 0), ("shared/diary.txt", 2), (".keys/data.bin", 2), ("../data.bin", 2)] {
        home.write(&format!("pack/{file}"), scene().binary);
        assert_eq!(with_buffer(&home, "../pack/models/scene.gltf", &format!("../{file}")), [Some(code); 3], "{file}");
    }
}

#[test]
fn every_command_that_is_given_a_model_takes_the_current_folder_as_the_project() {
    let home = home();
    for (uri, code) in [("../data.bin", 0), ("../../private/data.bin", 2)] {
        with_buffer(&home, "art/scene.gltf", uri);
        for command in [&["level"][..], &["assets"], &["render", "--output", "a.png", "--size", "8x8"]] {
            run(&home, &[command, &["art/scene.gltf"]].concat()).exits(code);
        }
    }
}

#[test]
fn reseat_warns_of_a_new_scene_that_strew_could_not_read() {
    let (home, scene) = (home(), "../private/scene.gltf");
    with_buffer(&home, scene, "data.bin");
    let reseat = |output| run(&home, &["reseat", "--level", scene, "--placed", "Carton", "--output", output]).exits(0);
    reseat("mended.gltf").says("mended.gltf refers to ../private/data.bin, which is outside the project");
    run(&home, &["level", "mended.gltf"]).exits(2).says("outside the project");
    assert_eq!(reseat("../private/mended.gltf").stderr, "");
    run(&home, &["level", "../private/mended.gltf"]).exits(0);
}

/// Insists that the prop which `write` makes has its picture exported only when that is in the project.
fn only_the_projects_picture_is_exported(prop: &str, write: impl Fn(&Project, &str)) {
    let (home, picture) = (home(), picture());
    write_pipeline(&home, prop);
    let is_exported = |reference: &str| {
        write(&home, reference);
        run(&home, &["build", "--format", "gltf"]).exits(0);
        home.read("game/out/props.glb").windows(picture.len()).any(|bytes| bytes == picture)
    };
    assert!(is_exported("../photo.png"));
    ways_out(&home, "photo.png").iter().for_each(|reference| assert!(!is_exported(reference), "{reference}"));
}

#[test]
fn a_gltfs_texture_outside_the_project_is_left_out() {
    only_the_projects_picture_is_exported("art/prop.glb", |home, uri| {
        let mut file = GlbFile::open(&glb(&[pebble()]));
        (file.json["images"], file.json["textures"]) = (json!([{ "uri": uri }]), json!([{ "source": 0 }]));
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        home.write("game/art/prop.glb", file.bytes());
    });
}

const SHEET: &str = "v 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n";

#[test]
fn an_objs_texture_or_library_outside_the_project_is_left_out() {
    only_the_projects_picture_is_exported("art/prop.obj", |home, path| {
        home.write("game/art/prop.obj", format!("mtllib skins.mtl\n{SHEET}"));
        home.write("game/art/skins.mtl", format!("newmtl skin\nmap_Kd {path}\n"));
    });
    only_the_projects_picture_is_exported("art/prop.obj", |home, path| {
        home.write("game/art/prop.obj", format!("mtllib {}\n{SHEET}", path.replace("photo.png", "skins.mtl")));
        home.write("game/art/skin.png", picture());
        home.write("game/skin.png", picture());
        for folder in ["game", "private"] {
            home.write(&format!("{folder}/skins.mtl"), "newmtl skin\nmap_Kd skin.png\n");
        }
    });
}

const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::Sheet", "Mesh" {
    Vertices: *9 { a: 0,0,0,0,0,50,50,0,0 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementUV: 0 {
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *6 { a: 0,0,0,1,1,0 }
    }
  }
  Model: 2, "Model::Sheet", "Mesh" {
  }
  Material: 3, "Material::Skin", "" {
  }
  Texture: 4, "Texture::Photo", "" {
    FileName: "PICTURE"
    RelativeFilename: "PICTURE"
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3,"DiffuseColor"
}
"#;

#[test]
fn an_fbxs_texture_outside_the_project_is_left_out() {
    only_the_projects_picture_is_exported("art/prop.fbx", |home, path| {
        home.write("game/art/prop.fbx", FBX.replace("PICTURE", path));
    });
}
