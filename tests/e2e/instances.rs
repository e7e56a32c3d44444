//! A mesh that a level uses many times is held once, and gives what its baked triangles would.

use crate::support::{scenes::*, *};
use serde_json::json;
use strew_fixtures::{GlbFile, glb};

/// A trunk under a crown, of over 256 triangles in two primitives.
fn tree() -> Node {
    let crown = Mesh::lathe(&[[0.0, 1.0], [0.9, 1.1], [1.1, 1.3], [1.0, 1.5], [0.7, 1.7], [0.0, 1.9]], 40);
    Node::of("Tree", Mesh::cylinder(0.3, 1.2, 12))
        .part(crown, strew_fixtures::Material { name: "Leaves", colour: 0x285a28 })
}

/// Trees, walls and decks that are turned, stretched and mirrored, with so many more trees far away.
fn wood(far_trees: u32) -> Vec<u8> {
    let deck = Node::of("Deck", Mesh::ground([-1.5; 2], [1.5; 2], 0.25, |x, z| 0.5 + 0.03 * x * z));
    let wall = block("Wall", [3.0, 1.2, 0.3], [0.0; 3]);
    let out_of_the_way = |node: Node| node.at([0.0, 0.0, 500.0], 0.0);
    let mut file = GlbFile::open(&glb(&[
        ground(14.0, 2.0, rolling),
        out_of_the_way(tree()),
        out_of_the_way(wall),
        out_of_the_way(deck),
    ]));
    for number in 0..16 {
        let (name, turn) =
            (["Tree", "Wall", "Tree", "Deck", "Tree"][number % 5], DQuat::from_rotation_y(number as f64));
        let [x, z] = [number % 4, number / 4].map(|step| step as f64 * 6.0 - 9.0);
        let (mesh, scale) = (file.node(name)["mesh"].clone(), [if number % 3 == 0 { -1.0 } else { 1.2 }, 1.0, 0.9]);
        file.add_root(json!({"name": name, "mesh": mesh, "translation": [x, rolling(x, z) - 0.1, z], "rotation": turn.to_array(), "scale": scale}));
    }
    let far = |number: u32| (DVec3::new(f64::from(number % 500), 0.0, f64::from(number / 500)) * 4.0, DQuat::IDENTITY);
    file.instance("Tree", &Vec::from_iter((0..far_trees).map(far)));
    file.bytes()
}

fn project() -> Project {
    Project::with(&[flat(1.0)], &[pebble(), stake()])
}

const LAYERS: &str = "
tile_size = 10
[family]
pebble = { assets = 'props/pebble.glb', rest = 'fallen' }
stake = { assets = 'props/stake.glb', rest = 'planted' }
[[layer]]
name = 'clear'
family = 'pebble'
on = 'Ground'
avoid = ['Tree', 'Wall']
density = 0.5
[[layer]]
name = 'apart'
family = 'stake'
on = 'Ground'
away = { from = 'Tree', distance = 1 }
near = { to = ['Wall', 'Tree'], distance = 2, strength = 3 }
density = 0.3
[[layer]]
name = 'under'
family = 'pebble'
on = 'Ground'
open_sky = false
density = 0.5
[[layer]]
name = 'decked'
family = 'pebble'
on = 'Deck'
within = { center = [0, 0], radius = 30 }
density = 3
[[layer]]
name = 'piled'
family = 'pebble'
on = 'Ground'
count = 12
bands = { around = 'Wall', distance = [0.2, 1], pile_share = 1, pile = 'loose' }
";

#[test]
fn a_level_too_large_to_bake_gets_the_props_that_a_small_one_does() {
    let dressed = |far_trees| {
        let project = project();
        project.write("level.glb", wood(far_trees));
        let rows = project.dress(LAYERS);
        assert!(["clear", "apart", "under", "decked", "piled"].iter().all(|name| where_layer(&rows, name).len() >= 10));
        project.csv()
    };
    // 1,500 trees have over half a million triangles.
    assert!(dressed(1) == dressed(1500));
}

#[test]
fn sixty_million_triangles_of_one_tree_are_counted_and_avoided_in_little_memory() {
    let project = project();
    project.write("level.glb", wood(170_000));
    project.pipeline(&stakes_under("", &["avoid = 'Tree'", "count = 50"]));
    project.run_capped(&["build", "--json", "--format", "csv"]).clean();
    assert_eq!(project.rows().len(), 50);
    project.run(&["render", "--output", "look.png"]).exits(2).says("more than 50000000 triangles");
}

#[test]
fn the_listing_gives_instances_the_areas_of_their_triangles() {
    let decks = |far_trees| {
        let project = project();
        project.write("level.glb", wood(far_trees));
        let listing = project.run(&["level", "level.glb", "--json"]).json();
        listing["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "Deck").unwrap().clone()
    };
    let (baked, shared) = (decks(1), decks(1500));
    assert_eq!(
        (&baked["triangles"], &baked["low"], &baked["high"]),
        (&shared["triangles"], &shared["low"], &shared["high"])
    );
    for key in ["area", "ground_area"] {
        assert_near(shared[key].as_f64().unwrap(), baked[key].as_f64().unwrap(), 1e-3);
    }
}
