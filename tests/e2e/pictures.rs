//! `strew render`, judged by its pixels.

use crate::support::{scenes::*, *};
use serde_json::json;
use strew_fixtures::{Material, image};

const RED: Material = Material::new("Red", 0xd02020);
const BLUE: Material = Material::new("Blue", 0x2030d0);
const GREY: Material = Material::new("Grey", 0xb0b0b0);

struct Picture {
    size: [usize; 2],
    bytes: Vec<u8>,
}

impl Picture {
    #[track_caller]
    fn of(project: &Project, flags: &str) -> Self {
        project
            .run(&["render", "--output", "picture.png"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
            .exits(0);
        let mut decoder = png::Decoder::new(std::io::Cursor::new(project.read("picture.png")));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Self { size: [frame.width as usize, frame.height as usize], bytes }
    }

    /// A plan of the 20 m round the origin, at five pixels to the metre.
    #[track_caller]
    fn plan(project: &Project) -> Self {
        Self::of(project, "--view plan --at 0,0 --distance 20 --size 100x100")
    }

    fn pixel(&self, column: usize, row: usize) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|channel| f64::from(self.bytes[3 * (row * self.size[0] + column) + channel])))
    }

    /// In a `plan`.
    fn over(&self, x: f64, z: f64) -> DVec3 {
        self.pixel((50.0 + 5.0 * x) as usize, (50.0 + 5.0 * z) as usize)
    }

    fn red_pixels(&self) -> Vec<DVec2> {
        let all = (0..self.size[1]).flat_map(|row| (0..self.size[0]).map(move |column| (column, row)));
        all.filter(|&(column, row)| is_red(self.pixel(column, row)))
            .map(|(x, y)| DVec2::new(x as f64, y as f64))
            .collect()
    }
}

fn is_red(colour: DVec3) -> bool {
    colour.x > 2.0 * colour.y.max(colour.z)
}

fn is_blue(colour: DVec3) -> bool {
    colour.z > 2.0 * colour.x.max(colour.y)
}

fn painted(name: &str, size: [f64; 3], base: [f64; 3], material: Material) -> Node {
    Node::new(name).part(Mesh::cuboid(size).moved(base), material)
}

/// Red bricks on grey ground that reaches a kilometre each way, among `scenery`.
fn brickyard(scenery: &[Node], top: &str, layer: &[&str]) -> Project {
    let ground = Node::new("Ground").part(Mesh::ground([-1000.0; 2], [1000.0; 2], 2000.0, |_, _| 0.0), GREY);
    let project = Project::with(&[&[ground], scenery].concat(), &[painted("brick", [0.4, 0.2, 0.3], [0.0; 3], RED)]);
    project.pipeline(&format!("{top}\n{}", one_layer(&["rest = 'placed'"], &[&["on = ['Ground']"], layer].concat())));
    project
}

const FAR_OFF: [&str; 2] = ["count = 1", "within = { center = [300, 200], radius = 3 }"];

#[test]
fn a_tower_has_its_own_colour_and_casts_a_shadow_away_from_the_sun() {
    let picture = Picture::plan(&brickyard(&[painted("Tower", [2.0, 6.0, 2.0], [0.0; 3], BLUE)], "", &FAR_OFF));
    assert!(is_blue(picture.over(0.0, 0.0)));
    // The sun stands over -X and +Z, 40 degrees up, so the shadow runs about 7 m toward +X and -Z.
    let (lit, shaded) = (picture.over(-4.0, 3.2), picture.over(4.0, -3.2));
    assert!(lit.abs_diff_eq(DVec3::splat(176.0), 8.0), "sunlit ground is {lit}, not its own colour");
    assert!(shaded.x < 0.7 * lit.x && shaded.x > 0.4 * lit.x, "{shaded} beside {lit}");
    for [x, z] in [[4.0, 3.2], [-4.0, -3.2], [8.5, -6.8]] {
        assert!(picture.over(x, z).abs_diff_eq(lit, 2.0), "a shadow at {x}, {z}");
    }
    let between = |value: f64| value > shaded.x + 8.0 && value < lit.x - 8.0;
    assert!(
        (62..72).any(|column| (20..34).any(|row| between(picture.pixel(column, row).x))),
        "the edge is not smoothed"
    );
}

#[test]
fn ignored_nodes_and_materials_are_not_drawn() {
    let blocks = [painted("Proxy", [2.0; 3], [-5.0, 0.0, 0.0], BLUE), painted("Wall", [2.0; 3], [5.0, 0.0, 0.0], RED)];
    let shows = |ignore: &str| {
        let picture = Picture::plan(&brickyard(&blocks, ignore, &FAR_OFF));
        [is_blue(picture.over(-5.0, 0.0)), is_red(picture.over(5.0, 0.0))]
    };
    assert_eq!(shows(""), [true, true]);
    assert_eq!(shows("level.ignore = ['proxy']"), [false, true]);
    assert_eq!(shows("level.ignore = ['material:Red']"), [true, false]);
}

#[test]
fn a_heightmap_is_green_and_textures_multiply_vertex_colours() {
    let mut project = Project::new();
    project.prop("props/pebble.glb", &pebble());
    project.write("land.png", image::heightmap(5, 5, |_, _| 0.0));
    project.write("stripes.png", image::grey(2, 1, |column, _| f64::from(column)));
    // One red triangle, whose texture is black left of x = 0.
    let corners = [[-8.0, 1.0, -4.0, 0.0, 0.5], [0.0, 1.0, 4.0, 0.5, 0.5], [8.0, 1.0, -4.0, 1.0, 0.5]];
    let floats = corners.into_iter().flat_map(|corner| corner.into_iter().chain([1.0f32, 0.0, 0.0]));
    project.write("rug.bin", floats.flat_map(f32::to_le_bytes).collect::<Vec<u8>>());
    let accessor =
        |offset, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": kind});
    let rug = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Rug", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "stripes.png"}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2"), accessor(20, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 96, "byteStride": 32}], "buffers": [{"uri": "rug.bin", "byteLength": 96}],
    });
    project.write("rug.gltf", rug.to_string());
    let level = "level.files = ['rug.gltf']\n[[level.heightmap]]\nname = 'Land'\nfile = 'land.png'\n\
                 origin = [-20, -20]\ncell_size = 10\nheight_range = [0, 5]\n";
    project.pipeline(&format!("{level}{}", one_layer(&["rest = 'placed'"], &["on = ['Land']", "count = 1"])));
    let picture = Picture::plan(&project);
    let turf = picture.over(-7.0, 7.0);
    assert!(turf.y > turf.x + 15.0 && turf.y > turf.z + 40.0, "{turf}");
    // The same stripes in each format. An image is known by its bytes, whatever it is called.
    let png = project.read("stripes.png");
    for stripes in [&png[..], include_bytes!("data/stripes.jpg"), include_bytes!("data/stripes.webp")] {
        project.write("stripes.png", stripes);
        let picture = Picture::plan(&project);
        assert!(is_red(picture.over(2.0, -2.0)) && picture.over(-2.0, -2.0).max_element() < 20.0);
    }
}

#[test]
fn a_close_up_has_its_prop_in_the_middle_even_in_a_narrow_well() {
    let sides = [[1.5, 0.0], [-1.5, 0.0], [0.0, 1.5], [0.0, -1.5]];
    let walls = sides.map(|[x, z]| painted("Wall", [1.5, 3.0, 1.5], [x, 0.0, z], BLUE));
    for scenery in [&walls[..0], &walls[..]] {
        let project = brickyard(scenery, "", &["count = 1", "within = { center = [0, 0], radius = 0.6 }"]);
        project.build(&[]).clean();
        let red = Picture::of(&project, &format!("--prop {} --size 160x100", project.rows()[0].id)).red_pixels();
        assert_between(red.len() as f64, 800.0, 8000.0);
        assert!((red.iter().sum::<DVec2>() / red.len() as f64).distance(DVec2::new(80.0, 50.0)) < 8.0);
    }
}

#[test]
fn every_view_finds_the_props_on_a_vast_plain_and_repeats_exactly() {
    let project = brickyard(&[], "", &["count = 40", "spacing = 0.8", "within = { center = [300, 200], radius = 5 }"]);
    for view in ["--view plan", "--view overview", "--view eye", "--at 300,200", "--from 300,208 --toward 300,200"] {
        let picture = Picture::of(&project, &format!("{view} --size 160x100"));
        assert!(picture.red_pixels().len() > 100, "{view} shows no props");
        assert!(picture.bytes == Picture::of(&project, &format!("{view} --size 160x100 --jobs 1")).bytes);
    }
    let [full, few] =
        ["--view eye --size 160x100", "--view eye --size 160x100 --palette"].map(|flags| Picture::of(&project, flags));
    assert!(full.pixel(80, 0).z > full.pixel(80, 0).x + 20.0, "there is no sky");
    assert!(full.bytes.iter().zip(&few.bytes).all(|(a, b)| a.abs_diff(*b) < 24));
    assert!(!project.path("out").exists());
}

#[test]
fn places_are_in_the_editors_coordinates() {
    let project =
        brickyard(&[], "coordinates = 'unreal'", &["count = 1", "within = { center = [30000, 20000], radius = 0.5 }"]);
    for view in ["--at 30000,20000", "--at 30000,20000,10", "--from 30000,20400 --toward 30000,20000"] {
        assert!(Picture::of(&project, &format!("{view} --size 160x100")).red_pixels().len() > 30, "{view}");
    }
    for place in ["200000,0", "900000,0,0"] {
        let run = project.run(&["render", "--output", "a.png", "--at", place]).exits(2);
        run.says("the level has no ground at").says("x -100000.0 to 100000.0, y -100000.0 to 100000.0");
    }
}

#[test]
fn a_close_up_of_a_place_under_a_prop_shows_it_from_outside() {
    let project = brickyard(&[], "", &["count = 1", "within = { center = [0, 0], radius = 0.4 }"]);
    project.build(&[]).clean();
    let at = project.rows()[0].at();
    let red = Picture::of(&project, &format!("--at {},{} --distance 3 --size 160x100", at.x, at.y)).red_pixels();
    assert_between(red.len() as f64, 200.0, 1500.0);
}

#[test]
fn a_level_is_drawn_without_a_pipeline_or_a_cache() {
    let project = Project::with(&[flat(20.0), painted("Tower", [2.0; 3], [0.0; 3], BLUE)], &[]);
    assert!(is_blue(Picture::of(&project, "level.glb --view plan --size 100x100").pixel(50, 50)));
    assert!(!project.path(".strew").exists());
}

#[test]
fn an_outline_shell_neither_hides_nor_shades_its_model_unless_it_has_two_sides() {
    let tower = painted("Tower", [4.0; 3], [0.0; 3], BLUE);
    let bare = Picture::plan(&brickyard(std::slice::from_ref(&tower), "", &FAR_OFF)).over(0.0, 0.0);
    let shell = Mesh { triangles: Mesh::cuboid([4.2; 3]).triangles.iter().map(|&[a, b, c]| [a, c, b]).collect() };
    let project = brickyard(&[tower, Node::new("Outline").part(shell, RED)], "", &FAR_OFF);
    assert_eq!(Picture::plan(&project).over(0.0, 0.0), bare);
    let mut file = strew_fixtures::GlbFile::open(&project.read("level.glb"));
    file.json["materials"].as_array_mut().unwrap().iter_mut().for_each(|it| it["doubleSided"] = true.into());
    project.write("level.glb", file.bytes());
    assert!(is_red(Picture::plan(&project).over(0.0, 0.0)));
}

#[test]
fn a_bad_request_is_refused_and_writes_nothing() {
    let project = brickyard(&[], "", &FAR_OFF);
    let render = |flags: &[&str]| project.run(&[&["render", "--output", "a.png"], flags].concat()).exits(2);
    render(&["--prop", "things-12"]).says("no prop has the id `things-12`").says("such as `things-");
    render(&["--size", "99999x99999"]).says("from 1 to 4096");
    render(&["--at", "nan,0"]).says("write X,Z");
    render(&["--view", "plan", "--from", "0,0"]).says("`--at`");
    project.run(&["render", "--output", "pipeline.toml"]).exits(2).says(".png");
    assert!(!project.path("a.png").exists());
}

#[test]
fn a_tint_colours_its_prop_and_a_field_colours_the_ground() {
    let level = [ground(10.0, 5.0, |x, _| x / 100.0)];
    let project = Project::with(&level, &[painted("slab", [2.0, 0.2, 2.0], [0.0; 3], GREY)]);
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "grid.spacing = 50", "tint.colors = '#ff1010'"]);
    project.pipeline(&format!("[field.high]\naltitude = true\nramp = [-0.05, 0.05]\n{layer}"));
    assert!(is_red(Picture::plan(&project).over(0.0, 0.0)));
    let field = Picture::of(&project, "--field high --view plan --at 0,0 --distance 20 --size 100x100");
    let [low, middle, high] = [-8.0, 0.0, 8.0].map(|x| field.over(x, 0.0));
    assert!(low.z > low.y && middle.y > middle.x && high.y > high.z && low.y < middle.y && middle.y < high.y);
    project.run(&["render", "--output", "a.png", "--field", "hihg"]).exits(2).says("did you mean `high`");
}

#[test]
fn a_cut_shows_the_room_under_a_roof_and_inks_its_walls() {
    let house = [
        painted("Roof", [16.0, 0.2, 16.0], [0.0, 3.0, 0.0], BLUE),
        painted("Wall", [0.8, 3.0, 12.0], [6.0, 0.0, 0.0], GREY),
    ];
    let project = brickyard(&house, "", &["count = 5", "open_sky = false", "within = { center = [0, 0], radius = 3 }"]);
    let whole = Picture::plan(&project);
    assert!(is_blue(whole.over(6.0, 0.0)) && whole.red_pixels().is_empty());
    let cut = Picture::of(&project, "--view plan --at 0,0 --distance 20 --size 100x100 --cut 2");
    assert!(!cut.red_pixels().is_empty());
    assert!(cut.over(6.0, 0.0).max_element() < 60.0, "the wall does not show");
    assert_eq!(cut.over(-6.0, -6.0), cut.over(-9.5, 9.5), "the roof still casts its shadow");
    project.run(&["render", "--output", "none.png", "--cut", "-1"]).exits(2).says("lowest point is at 0.00");
}

#[test]
fn a_level_that_is_drawn_alone_shows_an_earlier_builds_props() {
    let props = Node::new("strew_props").child(painted("brick", [2.0; 3], [0.0; 3], RED));
    let project = Project::with(&[flat(20.0), props], &[]);
    assert!(is_red(Picture::of(&project, "level.glb --view plan --size 100x100").pixel(50, 50)));
}

#[test]
fn a_close_up_of_a_place_under_the_ground_is_taken_from_over_it() {
    let project = brickyard(&[], "", &["count = 1", "within = { center = [0, 0], radius = 0.4 }"]);
    let red = Picture::of(&project, "--at 0,-0.5,0 --distance 3 --size 160x100").red_pixels();
    assert_between(red.len() as f64, 200.0, 1500.0);
}
