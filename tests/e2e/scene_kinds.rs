//! What the others of its kind do settles a doubt about a prop.

use crate::support::dressed::{assert_left_alone, assert_listed, bottom, changed, in_world, on_flat, thing, wall};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near, scenes::block};

/// `count` of a thing in a row, clear of the wall and of each other.
fn row(count: u32, make: impl Fn(String, [f64; 3]) -> Node, name: &str) -> Vec<Node> {
    Vec::from_iter((1..=count).map(|at| make(format!("{name}.{at:03}"), [3.0 * f64::from(at) - 10.0, 0.0, 5.0])))
}

fn mended_bottom(project: &Project, name: &str) -> f64 {
    bottom(&in_world(&project.read("mended.glb"), name))
}

#[test]
fn a_crate_does_not_hang_beside_a_wall_if_its_kind_stands() {
    let scene = |name: &str, others: u32| {
        let make = |name: String, at| thing(&name, [0.5; 3], at);
        on_flat([wall(), make(name.into(), [0.0, 0.45, -2.7])].into_iter().chain(row(others, make, name)))
    };
    assert_left_alone(&scene("Crate", 0));
    for name in ["Crate", "Box"] {
        let project = scene(name, 4);
        assert_eq!(changed(&project.reseat(&[]).clean()), [name]);
        assert_near(mended_bottom(&project, name), 0.0, 1e-5);
    }
}

#[test]
fn a_street_light_rises_by_a_storey_only_if_its_kind_stands() {
    let scene = |others: u32| {
        let make = |name: String, at| thing(&name, [0.5, 5.0, 0.5], at);
        on_flat([make("Streetlight".into(), [0.0, -2.2, 0.0])].into_iter().chain(row(others, make, "Streetlight")))
    };
    assert_listed(&scene(0), "rise by a storey");
    assert_eq!(changed(&scene(4).reseat(&[]).clean()), ["Streetlight"]);
}

#[test]
fn a_crate_that_is_sunk_in_an_upper_floor_is_raised_if_its_kind_stands() {
    let scene = |others: u32| {
        let make = |name: String, at| thing(&name, [1.0; 3], at);
        let upstairs = [block("Floor", [6.0, 0.1, 6.0], [0.0, 2.9, 0.0]), make("Crate".into(), [0.0, 2.4, 0.0])];
        on_flat(upstairs.into_iter().chain(row(others, make, "Crate")))
    };
    assert_listed(&scene(0), "room below");
    let project = scene(4);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Crate"]);
    assert_near(mended_bottom(&project, "Crate"), 3.0, 1e-5);
}

#[test]
fn each_mesh_of_a_kind_may_have_its_own_way_up() {
    let stake = |index: u32, height: f64| {
        let (name, at) = (format!("Stake.{index:03}"), [f64::from(index), height, 0.0]);
        match index % 2 {
            0 => block(&name, [0.2, 0.9, 0.1], [0.0; 3]).at(at, 0.0),
            _ => block(&name, [0.2, 0.1, 0.8], [0.0, 0.0, 0.4]).posed(DVec3::ONE, z_up(), at),
        }
    };
    let project = on_flat((0..8).map(|index| stake(index, if index == 3 { 0.2 } else { 0.0 })));
    let json = project.reseat(&[]).clean().json();
    assert_eq!(json["changes"].as_array().unwrap().len(), 1);
    assert_eq!((&json["changes"][0]["id"], json["changes"][0]["turned"].as_f64()), (&"Stake.003".into(), Some(0.0)));
    assert!(project.audit(&[]).json()["decisions"].as_array().unwrap().iter().all(|it| it["role"] != "fallen"));
}

fn z_up() -> DQuat {
    DQuat::from_rotation_x(-std::f64::consts::FRAC_PI_2)
}

#[test]
fn where_errors_are_many_only_the_few_of_a_sound_kind_of_rock_are_mended() {
    let names = "Anvil Urn Idol Altar Trough Font Bell Drum Keg Loom Oven Stool Tub".split(' ').zip(0..);
    let odd = names.map(|(name, at)| thing(name, [0.5; 3], [f64::from(at) - 6.0, 0.2, -4.0]));
    let rock = |at: u32| thing(&format!("Rock_{at}"), [0.2; 3], [f64::from(at) - 6.0, 0.1 * f64::from(at == 5), 0.0]);
    let run = on_flat(odd.chain((0..12).map(rock))).reseat(&[]).exits(1).says("14 of 25 props seem misplaced");
    assert_eq!(changed(&run), ["Rock_5"]);
}

#[test]
fn a_long_low_thing_is_sunk_and_not_in_a_wall() {
    let kerb = |name: String, at| thing(&name, [2.0, 0.07, 0.07], at);
    let project = on_flat([kerb("Edging".into(), [0.0, -0.035, 0.0])].into_iter().chain(row(4, kerb, "Edging")));
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Edging buried"]);
    project.reseat(&[]).clean();
    assert_near(mended_bottom(&project, "Edging"), 0.0, 1e-5);
}

#[test]
fn a_figure_is_stood_as_its_kind_though_that_could_not_balance() {
    let figure = |name: String, at| {
        let parts = [Node::of("foot", Mesh::cylinder(0.03, 0.5, 8)), block("body", [0.8, 0.4, 0.3], [0.3, 0.5, 0.0])];
        parts.into_iter().fold(Node::new(&name), Node::child).at(at, 0.0)
    };
    let scene =
        |others| on_flat([figure("Heron".into(), [0.0, -0.6, 0.0])].into_iter().chain(row(others, figure, "Heron")));
    assert_left_alone(&scene(0));
    assert_eq!(changed(&scene(4).reseat(&[]).exits(0)), ["Heron"]);
}

#[test]
fn many_props_over_nothing_are_one_error() {
    let errors = |count: u32, flags: &[&str]| {
        let grave = |at: u32| thing(&format!("Grave_{at}"), [0.5; 3], [22.0 + f64::from(at), 0.0, 0.0]);
        let json = on_flat((0..count).map(grave)).audit(flags).exits(1).json();
        let findings = json["findings"].as_array().unwrap();
        assert_eq!(findings.len(), count as usize);
        Vec::from_iter(findings.iter().filter(|it| it["severity"] == "error").map(|it| it["message"].clone()))
    };
    assert_eq!(errors(6, &[]), ["has no ground beneath it, nor have 5 other props"]);
    assert_eq!(errors(4, &[]).len(), 4);
    assert_eq!(errors(6, &["--placed", "Grave*"]).len(), 6);
}

#[test]
fn blades_of_grass_with_no_name_are_not_whole_things() {
    let blade = |at: u32, y: f64| {
        let (name, turn) = (format!("Plane{at}"), DQuat::from_rotation_z(0.3));
        block(&name, [0.02, 0.5, 0.1], [0.0; 3]).posed(DVec3::ONE, turn, [0.5 * f64::from(at), y, 0.0])
    };
    assert_left_alone(&on_flat((0..8).map(|at| blade(at, if at == 3 { -0.2 } else { 0.0 }))));
}

#[test]
fn a_fence_that_is_bedded_in_may_lean_as_far_as_a_quarter_of_its_kind() {
    let scene = |depth: f64| {
        let length = |(degrees, at): (f64, u32)| {
            let turn = DQuat::from_rotation_z(degrees.to_radians());
            let place =
                [0.0, 0.9 * libm::sin(degrees.to_radians()) - if at == 0 { 0.0 } else { depth }, 2.0 * f64::from(at)];
            block(&format!("Fence_{at}"), [1.8, 1.2, 0.2], [0.0; 3]).posed(DVec3::ONE, turn, place)
        };
        on_flat([11.0, 1.0, 1.0, 1.0, 7.0, 7.0].into_iter().zip(0..).map(length))
    };
    assert_left_alone(&scene(0.5));
    assert!(scene(0.0).audit(&[]).exits(1).faults().contains(&"Fence_0 propped".into()));
}

#[test]
fn a_long_beam_with_no_name_may_hang_but_a_short_one_may_not() {
    let scene = |length: f64| on_flat([thing("Box109", [length, 0.4, 0.4], [0.0, 0.3, 0.0])]);
    assert_left_alone(&scene(5.0));
    assert_eq!(changed(&scene(1.0).reseat(&[]).clean()), ["Box109"]);
}
