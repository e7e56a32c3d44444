//! USD in text layers. `integrations/tests/test_usd_input.py` holds binary layers and packages against OpenUSD's own reading.

use crate::support::*;
use glam::DVec3;
use serde_json::{Value, json};
use strew_formats::{Companions, resolve_source};
use strew_geometry::{Bounds, Facet};
use strew_model::{Code, Diagnostic, Scene, Source};

const METRES: &str = "metersPerUnit = 1";
/// A square metre that faces up.
const FLOOR: &str = "int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    point3f[] points = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)]";

fn layer(header: &str, body: &str) -> String {
    format!("#usda 1.0\n(\n{header}\n)\n{body}\n")
}

fn floor(name: &str, more: &str) -> String {
    format!("def Mesh \"{name}\" {{\n{FLOOR}\n{more}\n}}\n")
}

fn with_files(root: &str, files: &[(&str, &[u8])]) -> Source {
    let read = |path: &str| files.iter().find(|file| file.0 == path).map(|file| file.1.to_vec());
    resolve_source("sets/model.usda", root.into(), Companions::All, read).unwrap()
}

fn scene(body: &str) -> Scene {
    read_scene(&with_files(&layer(METRES, body), &[])).unwrap()
}

fn refusal(body: &str) -> Diagnostic {
    read_scene(&with_files(&layer(METRES, body), &[])).unwrap_err()
}

fn facets(scene: &Scene) -> Vec<Facet> {
    triangles_by_node(scene).into_iter().flat_map(|(_, all)| all).map(|corners| Facet { corners, surface: 0 }).collect()
}

fn bounds(scene: &Scene) -> Bounds {
    Bounds::of(facets(scene).iter().flat_map(|facet| facet.corners))
}

fn paths(scene: &Scene) -> Vec<String> {
    scene.nodes.iter().map(|node| node.path.join("/")).collect()
}

#[test]
fn a_stage_is_in_centimetres_unless_it_says_and_z_up_becomes_y_up() {
    let read = |header| bounds(&read_scene(&with_files(&layer(header, &floor("Floor", "")), &[])).unwrap());
    assert_near(read("").high, [0.01, 0.0, 0.01]);
    assert_near(read("metersPerUnit = 0.3048\nupAxis = \"Z\"").high, [0.3048, 0.3048, 0.0]);
    let error = read_scene(&with_files(&layer("metersPerUnit = 0", &floor("Floor", "")), &[])).unwrap_err();
    assert!(error.message.contains("`metersPerUnit`"), "{error}");
}

#[test]
fn a_concave_face_keeps_its_area_and_its_side_from_whichever_corner_it_starts() {
    let points = "point3f[] points = [(0, 0, 0), (0, 0, 2), (1, 0, 2), (1, 0, 1), (2, 0, 1), (2, 0, 0)]";
    for (first, (hand, up)) in (0..6).flat_map(|first| [("right", 1.0), ("left", -1.0)].map(|it| (first, it))) {
        let corners = Vec::from_iter((0..6).map(|corner| (first + corner) % 6));
        let faces = format!("int[] faceVertexCounts = [6]\nint[] faceVertexIndices = {corners:?}");
        let all =
            facets(&scene(&format!("def Mesh \"L\" {{\n{points}\n{faces}\ntoken orientation = \"{hand}Handed\"\n}}")));
        assert!(all.iter().all(|facet| facet.cross().y * up >= 0.0));
        assert_eq!(all.iter().map(|facet| facet.cross().y / 2.0).sum::<f64>(), 3.0 * up);
    }
}

#[test]
fn solids_face_outward_and_hold_their_volumes() {
    use std::f64::consts::PI;
    let solids = [("Cube", 8.0), ("Sphere", 4.0 * PI / 3.0), ("Cylinder", 2.0 * PI), ("Cone", 2.0 * PI / 3.0)];
    for ((kind, volume), axis) in solids.into_iter().chain([("Capsule", 5.0 * PI / 12.0)]).zip("XYZXY".chars()) {
        let all = facets(&scene(&format!("def {kind} \"Solid\" {{\ntoken axis = \"{axis}\"\n}}")));
        let found: f64 = all.iter().map(|facet| facet.corners[0].dot(facet.cross()) / 6.0).sum();
        assert!((0.98..=1.0).contains(&(found / volume)), "{kind}: {found}");
    }
}

#[test]
fn only_what_a_render_shows_is_read() {
    let body = [
        floor("Shown", "token purpose = \"render\""),
        floor("Proxy", "token purpose = \"proxy\""),
        floor("Holed", "int[] holeIndices = [0]"),
        format!("def Xform \"Hidden\" {{\ntoken visibility = \"invisible\"\n{}}}", floor("Child", "")),
        format!("def Xform \"Off\" (active = false\nreferences = @gone.usd@) {{\n{}}}", floor("Child", "")),
        format!("class \"Template\" {{\n{}}}", floor("Child", "")),
        format!("over \"Absent\" {{\n{}}}", floor("Child", "")),
        format!("def Xform \"strew_props\" {{\n{}}}", floor("Earlier", "")),
    ];
    let source = with_files(&layer(METRES, &body.join("\n")), &[]);
    assert_eq!(paths(&read_scene(&source).unwrap()), ["Shown"]);
    assert_eq!(paths(&strew_formats::read_scene_with_props(&source, Ok).unwrap().0), ["Shown", "strew_props/Earlier"]);
}

#[test]
fn references_are_followed_from_each_layer_and_repeats_share_a_mesh() {
    let tile = layer("defaultPrim = \"Tile\"", "def Xform \"Tile\" (payload = @..\\shapes\\floor é.usd@</Floor>) {\n}");
    let shape = layer("", &format!("def Xform \"Floor\" {{\n{}}}", floor("Mesh", "")));
    let uses = ["A", "B"].map(|name| format!("def \"{name}\" (references = @../kit/tile.usda@) {{\n}}")).join("\n");
    // As Notepad saves it.
    let tile = format!("\u{feff}{}", tile.replace('\n', " \r\n"));
    let files = [("../kit/tile.usda", tile.as_bytes()), ("../shapes/floor é.usd", shape.as_bytes())];
    let read = read_scene(&with_files(&layer(METRES, &uses), &files)).unwrap();
    assert_eq!((paths(&read), read.meshes.len()), (vec!["A/Mesh".into(), "B/Mesh".into()], 1));
}

#[test]
fn a_layer_that_cannot_be_had_is_refused_unless_it_only_holds_materials() {
    let cases = [
        ("gone.usd", Code::MissingFile, "is missing"),
        ("omniverse://server/hut.usd", Code::MissingFile, "an address"),
        ("hut.abc", Code::UnsupportedFormat, "not a USD layer"),
    ];
    for (asset, code, says) in cases {
        let error = refusal(&format!("def Xform \"Hut\" (references = @{asset}@) {{\n}}"));
        assert!(error.code == code && [asset, says, "`/Hut`"].iter().all(|it| error.message.contains(it)), "{error}");
    }
    let error = read_scene(&with_files(&layer("subLayers = [@gone.usd@]", ""), &[])).unwrap_err();
    assert_eq!(error.code, Code::MissingFile);
    let looks =
        "def Scope \"Looks\" (references = @wood.mtlx@) {\ndef Material \"Oak\" (references = @gone.usd@) {\n}\n}";
    assert_eq!(paths(&scene(&format!("{looks}\n{}", floor("Floor", "")))), ["Floor"]);
}

#[test]
fn a_damaged_stage_is_refused_with_the_place() {
    let broken = layer("", "def Xform \"A\" {\n\nfloat size = = 2\n}");
    let root = layer(METRES, "def \"A\" (references = @part.usda@</A>) {\n}");
    let error = read_scene(&with_files(&root, &[("part.usda", broken.as_bytes())])).unwrap_err();
    assert!(error.message.contains("layer `part.usda`: line 7"), "{error}");
    let instancer = |more: &str| format!("def PointInstancer \"Many\" {{\nint[] protoIndices = [0]\n{more}\n}}");
    let cases = [
        (floor("Floor", "").replace("[4]", "[5]"), "`/Floor`: its faces have 5 corners"),
        (floor("Floor", "").replace("2, 3]", "2, 4]"), "a point that does not exist"),
        (floor("Floor", "token[] xformOpOrder = [\"xformOp:scale\"]\nfloat xformOp:scale = 2"), "the wrong type"),
        (instancer("rel prototypes = </Gone>"), "`/Gone` does not exist"),
        (instancer("rel prototypes = </Many>"), "let no instancer"),
        (instancer(&format!("rel prototypes = </Many/P>\n{}", floor("P", ""))), "0 `positions`"),
        ("def NurbsPatch \"Dune\" {\n}".into(), "does not read a NurbsPatch"),
        ("def \"A\" (references = </A>) {\n}".into(), "does not compose"),
        ("def \"A\" {\n".repeat(5000), "brackets nest"),
        ("def \"A\" {\n".repeat(190) + &"}\n".repeat(190), "prims nest"),
    ];
    for (body, says) in cases {
        let error = refusal(&body);
        assert!(format!("{error} {:?}", error.help).contains(says), "{error}");
    }
    for bytes in [&b"PXR-USDC\0\x08\0\0"[..], b"PK\x03\x04 and no more"] {
        assert_eq!(read_scene(&source("model.usdz", bytes)).unwrap_err().code, Code::DamagedFile);
    }
}

#[test]
fn instancers_that_multiply_are_refused_before_they_are_expanded() {
    let (zeros, places) = (["0"; 100].join(", "), ["(0, 0, 0)"; 100].join(", "));
    let scatter = |inner: String, depth: usize| {
        let arrays = format!("int[] protoIndices = [{zeros}]\npoint3f[] positions = [{places}]");
        format!("def PointInstancer \"P\" {{\n{arrays}\nrel prototypes = <{}>\n{inner}}}\n", "/P".repeat(depth + 1))
    };
    assert_eq!(refusal(&(1..=6).rev().fold(floor("P", ""), scatter)).code, Code::PastLimit);
}

#[test]
fn curves_become_lines() {
    let square = "int[] curveVertexCounts = [4]\npoint3f[] points = [(0, 0, 0), (6, 0, 0), (6, 0, 6), (0, 0, 6)]";
    let line =
        |kind: &str, more: &str| scene(&format!("def {kind} \"Path\" {{\n{square}\n{more}\n}}")).lines.remove(0).points;
    let closed = line("BasisCurves", "token type = \"linear\"\ntoken wrap = \"periodic\"");
    assert_eq!((closed.len(), closed[0], closed[4]), (5, DVec3::ZERO, DVec3::ZERO));
    let bezier = line("BasisCurves", "");
    assert_near(bezier[4], [4.5, 0.0, 3.0]);
    let nurbs = line("NurbsCurves", "int[] order = [4]\ndouble[] knots = [0, 0, 0, 0, 1, 1, 1, 1]");
    assert_eq!(nurbs.len(), bezier.len());
    nurbs.iter().zip(&bezier).for_each(|(found, wanted)| assert_near(*found, wanted.to_array()));
    assert_near(line("BasisCurves", "token basis = \"bspline\"")[0], [5.0, 0.0, 1.0]);
    let through = line("BasisCurves", "token basis = \"catmullRom\"\ntoken wrap = \"pinned\"");
    assert_eq!(through.len(), 25);
    assert_near(through[16], [6.0, 0.0, 6.0]);
}

#[test]
fn preview_surfaces_keep_their_colours_and_textures() {
    let material = |name: &str, colour: &str| {
        format!(
            "def Material \"{name}\" {{\ntoken outputs:surface.connect = </{name}/Surface.outputs:surface>
            def Shader \"Surface\" {{\ntoken info:id = \"UsdPreviewSurface\"\ncolor3f inputs:diffuseColor{colour}\n}}
            def Shader \"Image\" {{\ntoken info:id = \"UsdUVTexture\"\nasset inputs:file = @maps/{name}.png@\n}}\n}}\n"
        )
    };
    let textured = |name: &str| material(name, &format!(".connect = </{name}/Image.outputs:rgb>"));
    let uvs = "texCoord2f[] primvars:UVMap = [(0.25, 0.25)]";
    let subset = "def GeomSubset \"Part\" {\nint[] indices = [0]\nrel material:binding = </Oak>\n}";
    let floors = [
        floor("Plain", ""),
        floor("Boards", &format!("{uvs}\n{subset}")),
        floor("Lost", "rel material:binding = </Elm>"),
    ];
    let body = format!("def Xform \"Room\" {{\nrel material:binding = </Red>\n{}}}\n", floors.concat());
    let body = [body, material("Red", " = (0.5, 0, 0)"), textured("Oak"), textured("Elm")].concat();
    let image = png([1, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[9]).bytes;
    let source = with_files(&layer(METRES, &body), &[("maps/Oak.png", &image)]);

    let read = read_scene(&source).unwrap();
    let names = read.nodes.iter().map(|node| &*read.meshes[node.mesh as usize][0].material);
    assert_eq!(Vec::from_iter(names), ["Red", "Oak", "Elm"]);
    let (look, warnings) = read_appearance(&source).unwrap();
    let colours =
        |index: usize| serde_json::from_str::<Value>(&look.materials[index]).unwrap()["pbrMetallicRoughness"].take();
    assert_eq!(colours(0)["baseColorFactor"], json!([0.5, 0.0, 0.0, 1.0]));
    assert_eq!((&colours(1)["baseColorTexture"], &look.textures[0].bytes), (&json!({"index": 0}), &image));
    assert_eq!(look.parts[1].uv_sets[0][0], [0.25, 0.75]);
    assert!(warnings.len() == 1 && warnings[0].message.contains("maps/Elm.png"), "{warnings:?}");
}

#[test]
fn a_stronger_layers_plain_value_or_block_overrides_animation() {
    const ORDER: &str = "token[] xformOpOrder = [\"xformOp:translate\"]";
    let moving =
        floor("Floor", &format!("double3 xformOp:translate.timeSamples = {{ 0: (0, 0, 0), 10: (10, 0, 0) }}\n{ORDER}"));
    let moving = layer(METRES, &moving);
    let least_x = |start: &str, body: &str| {
        let root = layer(&format!("{METRES}\n{start} = 5\nsubLayers = [@moving.usda@]"), body);
        bounds(&read_scene(&with_files(&root, &[("moving.usda", moving.as_bytes())])).unwrap()).low.x
    };
    let over = |value| format!("over \"Floor\" {{\ndouble3 xformOp:translate = {value}\n}}");
    assert_eq!([least_x("startTimeCode", ""), least_x("startFrame", "")], [5.0; 2]);
    assert_eq!([least_x("startTimeCode", &over("(7, 0, 0)")), least_x("startTimeCode", &over("None"))], [7.0, 0.0]);

    for (kind, moved) in [("Xform", 3.0), ("Scope", 0.0), ("", 0.0)] {
        let body =
            format!("def {kind} \"Top\" {{\ndouble3 xformOp:translate = (3, 0, 0)\n{ORDER}\n{}}}", floor("Floor", ""));
        assert_eq!(bounds(&scene(&body)).low.x, moved, "{kind}");
    }
}

#[test]
fn samples_that_are_written_as_whole_numbers_are_interpolated() {
    for (samples, x) in [("-5: 0, 15: 20", 5.0), ("-5: 0.5, 15: 20", 5.375)] {
        let ops = format!(
            "float xformOp:translateX.timeSamples = {{ {samples} }}\ntoken[] xformOpOrder = [\"xformOp:translateX\"]"
        );
        assert_eq!(bounds(&scene(&floor("Floor", &ops))).low.x, x);
    }
}

#[test]
fn animation_that_is_not_read_is_refused() {
    let spline =
        "double xformOp:translateX.spline = {\n0: 20; post held,\n}\ntoken[] xformOpOrder = [\"xformOp:translateX\"]";
    assert!(refusal(&floor("Floor", spline)).message.contains("spline"));
    let drifting = format!(
        "def PointInstancer \"Leaves\" {{\nrel prototypes = [</Leaves/Leaf>]\nint[] protoIndices = [0]\n\
         point3f[] positions.timeSamples = {{ -1: [(0, 0, 0)] }}\nvector3f[] velocities = [(9, 0, 0)]\n{}}}",
        floor("Leaf", "")
    );
    assert!(refusal(&drifting).message.contains("velocities"));
}

/// Written by OpenUSD, with packed arrays, time samples, dictionaries, a variant set and a reference.
const BINARY: &[u8] = include_bytes!("yard.usdc");

#[test]
fn a_binary_layer_with_any_damaged_byte_is_read_or_refused() {
    assert_eq!(read_scene(&source("yard.usdc", BINARY)).unwrap().nodes.len(), 2);
    let mut overruns = 0;
    for at in 0..BINARY.len() {
        let mut bytes = BINARY.to_vec();
        bytes[at] ^= 0x7f;
        if let Err(error) = read_scene(&source("yard.usdc", &bytes)) {
            assert!(error.message.contains("yard.usdc") && error.help.is_some(), "{error}");
            overruns += usize::from(error.message.contains("claims more than the file holds"));
        }
    }
    assert!(overruns > 100, "{overruns}");
}

#[test]
fn a_stray_brace_in_a_name_is_refused() {
    let order = "token[] xformOpOrder = [\"xformOp:translate}\"]";
    for body in [floor("A}", ""), "def Cube \"B\" (references = </A}>) {\n}".into(), floor("C", order)] {
        let error = read_scene(&with_files(&layer(METRES, &body), &[])).unwrap_err();
        assert!(error.message.contains("model.usda") && error.message.contains("stray brace"), "{error}");
    }
    assert_eq!(scene(&floor("D", "string note = \"a } is < fine\"")).nodes.len(), 1);
}
