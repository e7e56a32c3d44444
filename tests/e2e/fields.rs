//! What layers do with fields: `where`, blended mixes, overlap, and values for each prop.

use crate::support::{preview::Preview, scenes::*, *};
use serde_json::Value;

/// 0 at x = -10 and 1 at x = 10.
const EAST: &str = "[field.east]\ndistance = { to = 'region:west' }\nramp = [0, 20]\n\
                    [region.west]\nmin = [-90, -90]\nmax = [-10, 90]";

fn east(row: &Row) -> f64 {
    (row.at().x / 20.0 + 0.5).clamp(0.0, 1.0)
}

fn plain() -> Project {
    Project::with(&[flat(20.0)], &[stake()])
}

fn count_between(rows: &[Row], from: f64, to: f64) -> f64 {
    rows.iter().filter(|row| (from..to).contains(&row.at().x)).count() as f64
}

#[test]
fn where_multiplies_a_density_and_weights_a_count() {
    let rows = plain().dress(&stakes_under(EAST, &["density = 2", "where = 'east'"]));
    assert_eq!(count_between(&rows, -20.0, -10.0), 0.0);
    assert_near(count_between(&rows, -10.0, 10.0), 800.0, 80.0);
    assert_near(count_between(&rows, 10.0, 20.0), 800.0, 80.0);
    let rows = plain().dress(&stakes_under(EAST, &["count = 600", "where = ['!east']"]));
    assert_eq!((rows.len(), count_between(&rows, 10.0, 20.0)), (600, 0.0));
    assert_near(count_between(&rows, -20.0, -10.0), 300.0, 40.0);
}

fn blend(amount: &str, grouping: &str) -> Vec<Row> {
    let family = |name: &str| format!("[family.{name}]\nassets = 'props/*.glb'\nrest = 'planted'\n");
    let entries =
        format!("mix = [{{ family = 'fir', where = 'east'{grouping} }}, {{ family = 'oak', where = '!east' }}]");
    let layer = format!("[[layer]]\nname = 'wood'\non = 'Ground'\n{amount}\n{entries}");
    plain().dress(&format!("{EAST}\n{}{}{layer}", family("fir"), family("oak")))
}

#[test]
fn a_mix_blends_its_families_and_keeps_its_density_or_its_places() {
    let on_grid = blend("grid = { spacing = 1, origin = [0.5, 0.5] }", "");
    assert_eq!(on_grid.len(), 1600);
    for rows in [blend("density = 1", ""), blend("density = 1", ", patches = { density = 1, spread = 0.3 }"), on_grid] {
        for from in [-20.0, -10.0, 0.0, 10.0] {
            let strip = Vec::from_iter(rows.iter().filter(|row| (from..from + 10.0).contains(&row.at().x)).cloned());
            let firs = ((from + 15.0) / 20.0).clamp(0.0, 1.0);
            assert_near(strip.len() as f64, 400.0, 60.0);
            assert_near(share(&strip, |row| row.family == "fir"), firs, if firs.fract() == 0.0 { 0.0 } else { 0.07 });
        }
    }
}

#[test]
fn a_named_region_serves_within_and_without() {
    let inside = plain().dress(&stakes_under(EAST, &["count = 50", "within = 'region:west'"]));
    assert!(inside.iter().all(|row| row.at().x <= -10.0));
    let outside = plain()
        .dress(&stakes_under(EAST, &["count = 50", "without = ['region:west', { min = [0, -20], max = [20, 20] }]"]));
    outside.iter().for_each(|row| assert_between(row.at().x, -10.0, 0.0));
}

#[test]
fn dense_cover_is_delivered_and_keeps_out_of_what_it_does_not_name() {
    let mut project =
        Project::with(&[ground(6.0, 1.0, rolling), block("Path", [1.0, 1.0, 12.0], [-4.0, -0.5, 0.0])], &[]);
    project.prop("tuft.glb", &Node::of("tuft", Mesh::cylinder(0.15, 0.3, 6)));
    project.prop("rock.glb", &block("rock", [1.0, 0.5, 1.0], [0.0; 3]));
    let text = |overlap: &str| {
        format!(
            "family.tuft = {{ assets = 'tuft.glb', rest = 'planted' }}\nfamily.rock = {{ assets = 'rock.glb', rest = 'placed' }}\n\
             [[layer]]\nfamily = 'rock'\non = 'Ground'\nstations = {{ along = [[-2, 0], [-2, 0.1]], spacing = 5 }}\n\
             [[layer]]\nfamily = 'tuft'\non = 'Ground'\navoid = 'Path'\ndensity = 50\noverlap = {overlap}"
        )
    };
    let in_rock = |rows: &[Row]| {
        let rock = &where_layer(rows, "rock")[0];
        let tufts = where_layer(rows, "tuft");
        tufts.iter().filter(|tuft| rock.own(tuft.transform.translation).xz().abs().max_element() < 0.6).count()
    };
    let rows = project.dress(&text("'self'"));
    let open = rows.iter().filter(|row| (0.0..5.0).contains(&row.at().x) && row.at().y.abs() < 5.0).count();
    assert_near(open as f64 / 50.0, 50.0, 2.5);
    assert_eq!((in_rock(&rows), count_between(&rows, -4.6, -3.4)), (0, 0.0));
    let whole = project.csv();
    project.build(&["--set", "tile_size=3"]).clean();
    assert!(project.csv() == whole);
    assert!(in_rock(&project.dress(&text("['self', 'layer:rock']"))) > 40);
}

#[test]
fn overlapping_props_still_keep_their_spacing() {
    let project = Project::with(&[flat(5.0)], &[block("leaf", [0.6, 0.01, 0.6], [0.0; 3])]);
    let rows = project.dress(&one_layer(
        &["rest = 'fallen'"],
        &["on = 'Ground'", "count = 400", "spacing = 0.25", "overlap = 'self'"],
    ));
    assert_between(nearest_neighbours(&rows).into_iter().fold(f64::MAX, f64::min), 0.249, 0.3);
}

#[test]
fn a_field_scales_each_prop_and_a_pin_keeps_that_size() {
    let project = plain();
    let rows = project.dress(&stakes_under(EAST, &["count = 300", "scale_by = { field = 'east', to = [0.25, 3] }"]));
    rows.iter().for_each(|row| assert_near(row.scale(), 0.25 + 2.75 * east(row), 1e-4));
    let small = rows.iter().find(|row| row.at().x < -10.0).unwrap();
    project.write("pipeline.edits.toml", "");
    project.run(&["edit", "move", &small.id, "-15,3"]).exits(0);
    project.build(&[]).clean();
    assert_near(by_id(&project.rows())[small.id.as_str()].scale(), 0.25, 1e-6);
}

const VALUES: [&str; 3] = [
    "count = 40",
    "tint = { field = 'east', colors = ['#000000', '#ff8000'] }",
    "attributes = { young = '!east', age = 'east' }",
];

#[test]
fn tint_and_attributes_are_columns_that_other_layers_leave_empty() {
    let project = plain();
    let second = "[[layer]]\nname = 'bare'\nfamily = 'thing'\non = 'Ground'\ncount = 3";
    let rows = project.dress(&(stakes_under(EAST, &VALUES) + second));
    assert!(project.csv().lines().next().unwrap().ends_with(",species,tint,age,young"));
    for row in where_layer(&rows, "things") {
        let [_, red, green, blue] =
            u32::from_str_radix(&row.cell("tint")[1..], 16).unwrap().to_be_bytes().map(f64::from);
        assert!(DVec3::new(red, green, blue).abs_diff_eq(DVec3::new(255.0, 128.0, 0.0) * east(&row), 0.51), "{row:?}");
        assert_near(row.number("age"), east(&row), 1e-5);
        assert_near(row.number("young"), 1.0 - east(&row), 1e-5);
    }
    assert!(where_layer(&rows, "bare").iter().all(|row| row.cell("tint").is_empty() && row.cell("age").is_empty()));

    project.build(&["--region", "0,-20,20,20", "--out", "out/part"]).clean();
    let part = String::from_utf8(project.read("out/part/placements.csv")).unwrap();
    assert!(part.lines().count() > 5 && part.lines().all(|line| project.csv().lines().any(|whole| whole == line)));
}

#[test]
fn a_change_of_tint_alone_is_written_and_moves_nothing() {
    let project = plain();
    let tinted = |tint: &str| project.dress(&stakes_under("", &["count = 200", &format!("tint = {tint}")]));
    let (even, jittered) = (tinted("{ colors = '#808080' }"), tinted("{ colors = '#808080', jitter = 0.25 }"));
    assert!(even.iter().all(|row| row.cell("tint") == "#808080"));
    assert!(even.iter().zip(&jittered).all(|(a, b)| a.transform == b.transform));
    let greys = Vec::from_iter(jittered.iter().map(|row| u8::from_str_radix(&row.cell("tint")[5..], 16).unwrap()));
    assert_between(f64::from(*greys.iter().min().unwrap()), 96.0, 100.0);
    assert_between(f64::from(*greys.iter().max().unwrap()), 156.0, 160.0);
}

#[test]
fn values_reach_the_gltf_nodes_and_the_unity_and_unreal_tables() {
    let project = plain();
    let rows = project.dress(&stakes_under(EAST, &VALUES));
    project.build(&["--format", "gltf", "--format", "unity", "--format", "unreal"]).clean();
    let glb = project.read("out/props.glb");
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let gltf: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let unity: Value = serde_json::from_slice(&project.read("out/props-unity.json")).unwrap();
    let unreal = String::from_utf8(project.read("out/props-unreal.csv")).unwrap();
    assert_eq!(unity["groups"][0]["attributes"], serde_json::json!(["age", "young"]));
    assert!(unreal.starts_with("Name,Transform,Mesh,Layer,tint,age,young\n"));
    for (index, row) in rows.iter().enumerate() {
        let (node, prop) = (&gltf["nodes"][index], &unity["groups"][0]["props"][index]);
        assert!(
            node["name"] == row.id.as_str()
                && node["extras"]["tint"] == row.cell("tint")
                && prop["id"] == row.id.as_str()
        );
        assert_eq!([node["extras"]["age"].as_f64(), prop["attributes"][0].as_f64()], [Some(row.number("age")); 2]);
        assert_near(prop["tint"]["r"].as_f64().unwrap(), east(row), 0.003);
        let ending = format!(",A=1)\",{},{}", row.cell("age"), row.cell("young"));
        assert!(unreal.lines().any(|line| line.starts_with(&row.id) && line.ends_with(&ending)));
    }
}

#[test]
fn why_gives_each_fields_value_and_the_preview_paints_it() {
    let project = plain();
    project.dress(&stakes_under(EAST, &["count = 20", "where = 'east'"]));
    let answer = project.run(&["why", "5,0", "--json"]).exits(0).json();
    assert_eq!(answer["fields"], serde_json::json!([{"name": "east", "value": 0.75, "before_ramp": 15.0}]));
    project.run(&["why", "-15,0"]).exits(0).says("field east").says("refuses it as `field`");

    let preview = Preview::start(&project);
    let field = &preview.overview_after(&Value::Null)["fields"][0];
    assert_eq!((&field["name"], field["scenery"].as_array().unwrap().len()), (&"east".into(), 4));
    let piece = preview.piece(&field["scenery"][3]["key"], "1");
    let greens = Vec::from_iter(piece.floats("/parts/0/colours").chunks(4).map(|colour| colour[1]));
    let [low, high] = [f64::min, f64::max].map(|pick| greens.iter().copied().reduce(pick).unwrap());
    // That tile runs from the field's middle colour to its last.
    assert_near(low, field["colours"][2][1].as_f64().unwrap(), 0.01);
    assert_near(high, field["colours"][4][1].as_f64().unwrap(), 0.01);
}

#[test]
fn mistakes_name_their_cause() {
    let project = plain();
    let cases: &[(&str, &str, &str)] = &[
        (EAST, "where = 'eats'", "did you mean `east`"),
        ("field.a.all = 'b'\nfield.b.any = ['!a']", "where = 'a'", "made from itself"),
        ("field.a = { slope = true, altitude = true }", "", "cannot be used with"),
        ("field.a = { ramp = [0, 1] }", "", "add a source"),
        ("field.a = { slope = true, ramp = [1, 1] }", "", "ends of `ramp` are the same"),
        ("field.a.canopy.of = 'layer:things'", "where = 'a'", "no layer above this one"),
        ("field.a.distance.to = 'Rod'", "", "no node in the level matches `Rod`"),
        ("field.a = { distance.to = 'Ground', ramp = [0, 300] }", "", "stops at 200 m"),
        ("", "within = 'region:pond'", "there is no region `pond`"),
        ("", "where = 'region:west'", "takes fields, not regions"),
        ("field.a.slope = [10, 30]", "", "as `ramp = [a, b]`"),
        ("", "overlap = 'Sea'", "no node in the level matches `Sea`"),
        ("", "overlap = true", "write `\\\"self\\\"`"),
        ("", "tint = { colors = 'green' }", "is not a colour"),
        (EAST, "attributes = { x = 'east' }", "already have a `x`"),
        (EAST, "attributes = { '=cmd' = 'east' }", "cannot be named"),
    ];
    for (top, line, message) in cases {
        project.pipeline(&stakes_under(top, &["count = 5", line])).build(&[]).exits(2).says(message);
    }
    let unused = stakes_under("field.a.canopy.of = 'layer:trees'", &["count = 5"]);
    project.pipeline(&unused).build(&[]).exits(0).says("names no layer");
    let fence = ["run.along = [[0, 0], [5, 0]]", "scale_by = { field = 'east', to = [1, 2] }"];
    project.pipeline(&stakes_under(EAST, &fence)).build(&[]).exits(2).says("cannot be used with `run`");
    project
        .pipeline(&stakes_under("field.b.slope = true\nfield.a.all = 'b'", &["count = 5", "where = '!a'"]))
        .build(&[])
        .says("is in degrees");
}
