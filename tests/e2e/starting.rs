//! The first five minutes: `init`, the schema and completions.

use crate::support::{scenes::*, *};
use glam::DVec3;
use serde_json::Value;
use std::collections::BTreeSet;
use strew_fixtures::{Mesh, Node};
use strew_model::{Check, Reason, settings::Format};

#[test]
fn init_picks_the_real_ground_and_writes_a_pipeline_that_builds() {
    let sheet = |name, half: f64, y: f64| Node::of(name, Mesh::ground([-half; 2], [half; 2], 2.0 * half, |_, _| y));
    let level = [sheet("OuterPlane", 1000.0, -2.0), ground(30.0, 2.0, rolling), sheet("Ground_HLOD", 30.0, 5.0)];
    let project = Project::with(&level, &[]).demo_props(&["trees", "rocks"]);
    project.run(&["init", "level.glb", "props"]).exits(0);
    project.build(&[]).clean();
    let rows = project.rows();
    assert!(rows.len() > 100 && rows.iter().all(|row| row.at().abs().max_element() < 30.0));
    assert!(rows.iter().all(|row| (row.pose == "planted") == row.asset.contains("trees")));
}

#[test]
fn init_reads_camel_case_takes_one_format_and_fills_large_ground() {
    let mut project = Project::with(&[flat(100.0)], &[]);
    for name in ["GLTF format/pineCrooked", "GLTF format/ironFenceBorder", "GLTF format/stoneSlab"] {
        project.prop(&format!("props/{name}.glb"), &block("prop", [0.6, 1.0, 0.3], [0.0; 3]));
    }
    project.write(
        "props/OBJ format/stoneSlab.obj",
        "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 0.2 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n",
    );
    project.run(&["init", "level.glb", "props"]).exits(0);
    assert!(!String::from_utf8(project.read("pipeline.toml")).unwrap().contains("Slab.obj"));
    project.build(&[]).clean();
    let rows = project.rows();
    for (name, pose, count) in [("pine", "planted", 333), ("Fence", "placed", 166), ("Slab", "resting", 1000)] {
        assert_eq!(rows.iter().filter(|row| row.asset.contains(name) && row.pose == pose).count(), count, "{name}");
    }
}

/// The first build of a level with pebbles, and what `init` said.
fn first_build(level: &[Node]) -> (Vec<Row>, Run) {
    let project = Project::with(level, &[pebble()]);
    let said = project.run(&["init", "level.glb", "props"]).exits(0);
    project.build(&[]).clean();
    (project.rows(), said)
}

#[test]
fn init_keeps_off_water_whatever_it_is_called() {
    for name in ["Water", "Object_7"] {
        let sea = Node::of(name, Mesh::ground([-200.0; 2], [200.0; 2], 400.0, |_, _| 0.0));
        let island =
            Node::of("Object_3", Mesh::ground([-30.0; 2], [30.0; 2], 3.0, |x, z| 4.0 - (x * x + z * z) / 150.0));
        let (rows, _) = first_build(&[sea, island]);
        assert!(rows.len() > 50 && rows.iter().all(|row| row.at().length() < 24.6), "{name}");
    }
}

#[test]
fn init_puts_a_rooms_props_on_its_floor() {
    let wall = |size, x, z| block("Part", size, [x, 0.0, z]).baked();
    let walls = [-4.25, 4.25].map(|at| [wall([9.0, 2.5, 0.5], 0.0, at), wall([0.5, 2.5, 9.0], at, 0.0)]);
    let room = Node::of("Room", walls.into_iter().flatten().chain([flat(4.0).baked()]).collect());
    let roof = Node::of("Lid", Mesh::ground([-4.0; 2], [4.0; 2], 8.0, |_, _| 2.5));
    for level in [vec![room.clone(), roof], vec![room]] {
        let (rows, _) = first_build(&level);
        let highest = rows.iter().map(|row| row.transform.translation.y).fold(0.0, f64::max);
        assert!(rows.len() > 50 && highest < 0.1, "{} props, up to {highest} m", rows.len());
    }
}

#[test]
fn init_stands_up_what_is_modelled_standing_and_lets_grass_overlap() {
    let sizes = [("Village_Fence_01", [2.2, 1.2, 0.02]), ("Spire", [1.3, 5.0, 1.3]), ("grass_a", [0.3, 0.3, 0.3])];
    let project = Project::with(&[flat(60.0)], &sizes.map(|(name, size)| block(name, size, [0.0; 3])));
    project.run(&["init", "level.glb", "props"]).exits(0);
    assert!(String::from_utf8(project.read("pipeline.toml")).unwrap().contains("overlap = \"self\""));
    project.build(&[]).clean();
    let rows = project.rows();
    assert!(rows.iter().all(|row| row.tilt(DVec3::Y, DVec3::Y) < 15.0));
    assert!(sizes.iter().all(|(name, _)| rows.iter().any(|row| row.asset.contains(name))));
}

#[test]
fn init_says_what_is_on_its_side_or_in_another_unit_and_always_writes() {
    let (rows, said) = first_build(&[block("Slab", [20.0, 20.0, 0.2], [0.0; 3])]);
    assert!(!rows.is_empty() && said.stdout.contains("Z up"));
    first_build(&[flat(0.3)]).1.says("only 0.6 m across");

    let props = [block("pine", [1.0, 1.0, 6.0], [0.0; 3]), block("crate", [100.0; 3], [0.0; 3])];
    let project = Project::with(&[ground(5.0, 10.0, incline(50.0))], &props);
    let said = project.run(&["init", "level.glb", "props"]).exits(0);
    said.says("on its side: pine.glb").says("wrong unit: crate.glb").says("No ground was found");
    assert!(project.path("pipeline.toml").exists());
}

#[test]
fn init_goes_by_a_files_own_name_first_and_drops_nothing_large() {
    let mut project = Project::with(&[flat(30.0)], &[]);
    let props = [
        ("Trees/dry_branch", [1.0, 0.1, 0.2], "resting"),
        ("flower_pot", [0.3; 3], "placed"),
        ("mountain_grass", [2.0, 1.5, 2.0], "placed"),
        ("Lastwagen", [1.5, 1.3, 2.8], "placed"),
    ];
    props
        .iter()
        .for_each(|(name, size, _)| project.prop(&format!("props/{name}.glb"), &block("prop", *size, [0.0; 3])));
    project.run(&["init", "level.glb", "props"]).exits(0);
    project.build(&[]).clean();
    let rows = project.rows();
    for (name, _, pose) in props {
        let poses = BTreeSet::from_iter(rows.iter().filter(|row| row.asset.contains(name)).map(|row| &*row.pose));
        assert_eq!(poses, [pose].into(), "{name}");
    }
}

#[test]
fn init_keeps_true_sizes_in_a_room_and_a_pack_in_proportion_on_a_model() {
    let props = [block("bottle", [0.08, 0.3, 0.08], [0.0; 3]), block("plate", [0.25, 0.02, 0.25], [0.0; 3])];
    for (half, scales) in [(2.2, 0.9..=1.11), (0.6, 0.08..=0.12)] {
        let project = Project::with(&[flat(half)], &props);
        project.run(&["init", "level.glb", "props"]).exits(0);
        project.build(&[]).clean();
        assert_eq!(project.rows().iter().map(Row::scale).find(|scale| !scales.contains(scale)), None);
    }
}

#[test]
fn init_leaves_out_the_files_that_are_no_props() {
    let project = Project::with(&[flat(20.0)], &[pebble(), stake(), flat(20.0)]);
    project.write("props/pebble_look.usda", "#usda 1.0\ndef Scope \"Looks\" {\n}\n");
    let said = project.run(&["init", "level.glb", "props"]).exits(0);
    said.says("without a mesh: `props/pebble_look.usda`").says("too large for this level: `props/Ground.glb`");
    project.build(&[]).clean();
    assert!(project.rows().iter().all(|row| !row.asset.contains("Ground")));
}

#[test]
fn the_demo_needs_no_files_and_init_overwrites_nothing() {
    let project = Project::new();
    project.write("fixtures/props/mine.glb", "mine");
    project.run(&["init", "--demo"]).exits(0);
    project.build(&[]).clean();
    project.write("pipeline.toml", "# mine");
    project.run(&["init", "--demo"]).exits(2).says("pipeline.toml");
    assert_eq!([project.read("pipeline.toml"), project.read("fixtures/props/mine.glb")], [&b"# mine"[..], b"mine"]);
}

#[test]
fn init_names_a_file_that_is_missing_and_writes_nothing() {
    let project = Project::with(&[flat(10.0)], &[pebble()]);
    project.run(&["init", "levle.glb", "props"]).exits(2).says("level.glb");
    assert!(!project.path("pipeline.toml").exists());
}

fn keys(schema: &Value, found: &mut BTreeSet<String>) {
    found.extend(schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned()));
    let inner = schema.as_object().into_iter().flat_map(|object| object.values());
    inner.chain(schema.as_array().into_iter().flatten()).for_each(|inner| keys(inner, found));
}

#[test]
fn the_schema_and_the_manual_have_the_same_keys() {
    let (manual, mut in_schema) = (include_str!("../../docs/pipeline.md"), BTreeSet::new());
    keys(&serde_json::from_str(&Project::new().run(&["schema"]).exits(0).stdout).unwrap(), &mut in_schema);
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let is_key = |word: &&str| word.chars().all(|letter| letter.is_ascii_lowercase() || "_-.".contains(letter));
    let in_tables =
        rows.flat_map(|cell| cell.split('`').skip(1).step_by(2)).filter(is_key).flat_map(|key| key.split('.'));
    let missing: Vec<&str> = in_tables.filter(|key| !in_schema.contains(*key)).collect();
    assert_eq!(missing, [""; 0]);
    assert_eq!(in_schema.iter().find(|key| !manual.contains(key.as_str())), None);
}

#[test]
fn the_schema_and_the_manual_name_every_format_check_and_reason() {
    let schema: Value = serde_json::from_str(&Project::new().run(&["schema"]).exits(0).stdout).unwrap();
    let [output, audit] = ["output", "audit"].map(|table| &schema["properties"][table]["properties"]);
    let (formats, forms) = (Value::from(Format::ALL.map(Format::name)), &output["formats"]["anyOf"]);
    assert_eq!([&forms[0]["enum"], &forms[1]["items"]["enum"]], [&formats; 2]);
    assert_eq!(Check::ALL.into_iter().find(|check| audit.get(check.name()).is_none()), None);

    let pages: [(&str, &[&str]); 3] = [
        (include_str!("../../docs/outputs.md"), &Format::ALL.map(Format::name)),
        (include_str!("../../docs/audit.md"), &Check::ALL.map(Check::name)),
        (include_str!("../../docs/placement.md"), &Reason::ALL.map(Reason::name)),
    ];
    for (page, names) in pages {
        assert_eq!(Vec::from_iter(names.iter().filter(|name| !page.contains(&format!("`{name}`")))), [&""; 0]);
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    Project::new().run(&["completions", "bash"]).exits(0).says("reseat").says("--explain");
}

#[test]
fn init_takes_a_plane_or_a_slab_that_land_goes_under_for_water_and_says_so() {
    let waves = Mesh::ground([-60.0; 2], [60.0; 2], 6.0, |x, z| 0.7 * rolling(5.0 * x, 5.0 * z).clamp(-1.0, 1.0));
    for sea in [Node::of("Plane", waves), block("Cube", [120.0, 5.0, 120.0], [0.0, -5.0, 0.0])] {
        let island = Mesh::ground([-30.0; 2], [30.0; 2], 3.0, |x, z| 4.0 - (x * x + z * z) / 150.0);
        let (rows, said) = first_build(&[sea, Node::of("Island", island)]);
        assert!(rows.len() > 50 && rows.iter().all(|row| row.at().length() < 26.6));
        said.says("is taken for water");
    }
}

#[test]
fn init_reads_a_room_in_centimetres_and_finds_the_top_of_a_block_that_is_inside_out() {
    let walls = [-400.0, 400.0].map(|at| [([820.0, 260.0, 20.0], 0.0, at), ([20.0, 260.0, 820.0], at, 0.0)]);
    let walls = walls.into_iter().flatten().map(|(size, x, z)| block("Wall", size, [x, 0.0, z]));
    let ceiling = block("Ceiling", [820.0, 20.0, 820.0], [0.0, 260.0, 0.0]);
    let (rows, said) = first_build(&Vec::from_iter(walls.chain([flat(400.0), ceiling])));
    assert!(rows.len() > 50 && rows.iter().all(|row| row.transform.translation.y < 0.1 && row.at().length() < 6.0));
    said.says("read in centimetres");

    let cell = |at: u8| Mesh::cuboid([2.0; 3]).flipped().moved([at % 5, 2, at / 5].map(|it| 2.0 * f64::from(it) - 4.0));
    let bank = Node::of("Bank", (0..25).map(cell).collect());
    let (rows, _) = first_build(&[bank, block("Step", [1.0; 3], [8.0, 0.0, 0.0])]);
    assert!(rows.len() > 50 && rows.iter().all(|row| row.at().x < 5.0));
}

#[test]
fn init_guesses_a_scale_that_a_heightmap_does_not_give() {
    let project = Project::with(&[], &[pebble()]);
    project.write("dem.asc", format!("ncols 9\nnrows 9\ncellsize 0.0003\n{}", "5 ".repeat(81)));
    project.run(&["init", "dem.asc", "props"]).exits(0).says("scale is a guess").says("may be in degrees");
    project.build(&[]).clean();
}
