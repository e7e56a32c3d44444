//! Furniture that is made of loose nodes, or holds other props, is judged and mended as one thing.

use crate::support::dressed::{bottom, changed, in_world, on_flat, wall};
use crate::support::scenes::block;
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near};
use glam::DAffine3;

/// A name, the size of a box, and the middle of its underside.
type Part = (&'static str, [f64; 3], [f64; 3]);

const STOOL: [Part; 5] = [
    ("Cube.001", [0.05, 0.5, 0.05], [-0.2, 0.0, -0.2]),
    ("Cube.002", [0.05, 0.5, 0.05], [-0.2, 0.0, 0.2]),
    ("Cube.003", [0.05, 0.5, 0.05], [0.2, 0.0, -0.2]),
    ("Cube.004", [0.05, 0.5, 0.05], [0.2, 0.0, 0.2]),
    ("Cube.005", [0.5, 0.04, 0.5], [0.0, 0.48, 0.0]),
];

const CHAIR: [Part; 4] = [
    ("Chair.001", [0.6, 0.06, 0.6], [0.0, 0.0, 0.0]),
    ("Chair.002", [0.08, 0.42, 0.08], [0.0, 0.04, 0.0]),
    ("Chair.003", [0.5, 0.08, 0.5], [0.0, 0.44, 0.0]),
    ("Chair.004", [0.5, 0.5, 0.06], [0.0, 0.5, -0.22]),
];

fn moved(parts: &[Part], motion: DAffine3) -> Vec<Node> {
    let node = |&(name, size, at): &Part| {
        block(name, size, [0.0; 3]).with_matrix(motion * DAffine3::from_translation(at.into()))
    };
    parts.iter().map(node).collect()
}

fn shifted(parts: &[Part], by: [f64; 3]) -> Vec<Node> {
    moved(parts, DAffine3::from_translation(by.into()))
}

/// Turned about Z, and raised until their lowest point is at `floor`.
fn tipped(parts: &[Part], degrees: f64, floor: f64) -> Vec<Node> {
    let turn = DAffine3::from_rotation_z(degrees.to_radians());
    let lowest = moved(parts, turn).iter().map(|node| bottom(&node.baked())).fold(f64::MAX, f64::min);
    moved(parts, DAffine3::from_translation(DVec3::Y * (floor - lowest)) * turn)
}

/// It is 50 cm wide and 30 deep, and its middle shelf is 92 cm up.
fn bookcase(name: &str, at: [f64; 3]) -> Node {
    let side = |x: f64| Mesh::cuboid([0.06, 1.8, 0.3]).moved([x, 0.0, 0.0]);
    let shelves = [0.0, 0.9, 1.78].map(|y| Mesh::cuboid([0.38, 0.02, 0.3]).moved([0.0, y, 0.0]));
    Node::of(name, shelves.into_iter().fold(side(-0.22).and(side(0.22)), Mesh::and)).at(at, 0.0)
}

fn mended(project: &Project, name: &str) -> Mesh {
    in_world(&project.read("mended.glb"), name)
}

fn least(mesh: &Mesh, axis: usize) -> f64 {
    mesh.vertices().map(|at| at[axis]).fold(f64::MAX, f64::min)
}

/// There is one error, and its mend moves these parts and no others, each to its height over `floor`.
#[track_caller]
fn assert_mended_whole(project: &Project, check: &str, parts: &[Part], floor: f64) {
    let run = project.audit(&[]).exits(1).json();
    let errors = run["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    assert_eq!(Vec::from_iter(errors.map(|it| it["check"].as_str().unwrap())), [check], "{run}");
    assert_eq!(changed(&project.reseat(&[]).exits(0)), Vec::from_iter(parts.iter().map(|part| part.0)));
    for (name, _, at) in parts {
        assert_near(bottom(&mended(project, name)), floor + at[1], 2e-3);
    }
}

#[test]
fn a_tipped_thing_of_loose_parts_is_righted_whole_and_its_parts_are_no_habit() {
    for parts in [&STOOL[..], &CHAIR] {
        on_flat(shifted(parts, [0.0; 3])).audit(&[]).clean();
        assert_mended_whole(&on_flat(tipped(parts, 25.0, 0.0)), "propped", parts, 0.0);
    }
}

#[test]
fn a_tipped_stack_is_righted_whole() {
    let stack = [("Crate_1", [0.6; 3], [0.0; 3]), ("Crate_2", [0.6; 3], [0.0, 0.6, 0.0])];
    assert_mended_whole(&on_flat(tipped(&stack, 20.0, 0.0)), "propped", &stack, 0.0);
}

#[test]
fn a_thing_of_loose_parts_may_lean_on_a_wall() {
    let parts = tipped(&STOOL, 25.0, 0.0);
    let reach = parts.iter().map(|node| least(&node.baked(), 0)).fold(f64::MAX, f64::min);
    let wall = block("Wall", [0.2, 3.0, 12.0], [reach - 0.1, 0.0, 0.0]);
    on_flat(parts.into_iter().chain([wall])).audit(&[]).exits(0);
}

#[test]
fn a_thing_of_loose_parts_that_is_lifted_beside_a_wall_comes_down_but_one_hung_high_stays() {
    let beside_wall = |height| on_flat(shifted(&CHAIR, [0.0, height, -2.695]).into_iter().chain([wall()]));
    assert_mended_whole(&beside_wall(0.15), "floating", &CHAIR, 0.0);
    beside_wall(1.2).audit(&[]).exits(0);
}

#[test]
fn a_lifted_bookcase_is_not_borne_by_its_own_books() {
    let books = block("Books", [0.3, 0.84, 0.2], [0.0; 3]).at([0.0, 1.42, -2.84], 0.0);
    let project = on_flat([wall(), bookcase("Bookcase", [0.0, 0.5, -2.84]), books]);
    assert_eq!(project.audit(&[]).says("floats 50.0 cm above Ground").faults(), ["Bookcase floating"]);
    project.reseat(&[]).clean();
    assert_near(bottom(&mended(&project, "Books")), 0.92, 1e-3);
}

#[test]
fn a_bottle_that_is_pushed_into_the_side_of_its_bookcase_is_no_part_of_it() {
    let bottle = Node::of("Cylinder", Mesh::cylinder(0.05, 0.25, 12)).at([-0.18, 0.92, 0.0], 0.0);
    let project = on_flat([bookcase("Cube", [0.0; 3]), bottle]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Cylinder overlap"]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Cylinder"]);
    assert_near(least(&mended(&project, "Cylinder"), 0), -0.19, 2e-3);
}

#[test]
fn books_that_fill_a_narrow_shelf_can_be_sunk_in_it() {
    let books = block("Books", [0.36, 0.3, 0.24], [0.0; 3]).at([0.0, 0.82, 0.0], 0.0);
    let project = on_flat([bookcase("Bookcase", [0.0; 3]), books]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Books buried"]);
    project.reseat(&[]).clean();
    assert_near(bottom(&mended(&project, "Books")), 0.92, 1e-3);
}

#[test]
fn a_thing_comes_out_of_a_wall_as_far_as_its_deepest_part() {
    let monitor = [("Cube.001", [0.3, 0.2, 0.3], [0.0; 3]), ("Cube.002", [0.6, 0.4, 0.09], [0.0, 0.19, -0.125])];
    let project = on_flat(shifted(&monitor, [0.0, 0.0, -2.91]).into_iter().chain([wall()]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Cube.001", "Cube.002"]);
    assert_near(least(&mended(&project, "Cube.002"), 2), -3.0, 2e-3);
}

#[test]
fn a_mug_is_sunk_as_far_as_the_top_of_a_slab_that_is_inside_out() {
    let slab = Node::of("Floor", Mesh::cuboid([3.0, 0.05, 3.0]).moved([0.0, 0.7, 0.0]).flipped());
    let project = on_flat([slab, block("Mug", [0.1, 0.15, 0.1], [0.0; 3]).at([0.0, 0.665, 0.0], 0.0)]);
    project.audit(&[]).exits(1).says("is sunk 8.5 cm");
    project.reseat(&[]).clean();
    assert_near(bottom(&mended(&project, "Mug")), 0.75, 1e-3);
}

#[test]
fn a_box_that_is_modelled_at_an_angle_is_righted_onto_its_base() {
    let mesh = Mesh::cuboid([0.4, 0.5, 0.4]).turned(DVec3::X, 20.0);
    let turn = DQuat::from_rotation_z(0.4) * DQuat::from_rotation_x(-20f64.to_radians());
    let at = |y: f64| Node::of("Box", mesh.clone()).posed(DVec3::ONE, turn, [0.0, y, 0.0]);
    let project = on_flat([at(-bottom(&at(0.0).baked()))]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Box"]);
    assert!(mended(&project, "Box").vertices().all(|at| at.y.abs() < 1e-3 || (at.y - 0.5).abs() < 1e-3));
}

#[test]
fn a_sheet_of_litter_that_stands_on_one_edge_is_laid_flat() {
    let sheet = [("Litter", [0.4, 0.004, 0.3], [0.0; 3])];
    assert_mended_whole(&on_flat(tipped(&sheet, 15.0, 0.0)), "propped", &sheet, 0.0);
}

#[test]
fn a_gap_that_passes_for_a_plinth_is_only_a_warning() {
    let cabinet = |gap| on_flat(shifted(&[("Cabinet", [0.5, 0.6, 0.5], [0.0; 3])], [0.0, gap, 0.0]));
    assert_eq!(cabinet(0.027).audit(&[]).exits(0).faults(), ["Cabinet floating"]);
    cabinet(0.035).audit(&[]).exits(1);
    on_flat(shifted(&[("Mug", [0.1; 3], [0.0; 3])], [0.0, 0.027, 0.0])).audit(&[]).exits(1);
}

#[test]
fn a_plant_goes_with_its_pot_though_it_does_not_reach_the_soil() {
    let rim = |x: f64, z: f64| Mesh::cuboid([0.3 - 2.0 * x.abs(), 0.3, 0.3 - 2.0 * z.abs()]).moved([x, 0.0, z]);
    let rims = [rim(0.14, 0.0), rim(-0.14, 0.0), rim(0.0, 0.14), rim(0.0, -0.14)];
    let pot = Node::of("Plant_pot", rims.into_iter().fold(Mesh::cuboid([0.28, 0.15, 0.28]), Mesh::and));
    let plant = Mesh::cuboid([0.03, 0.4, 0.03]).and(Mesh::cuboid([0.7, 0.3, 0.7]).moved([0.0, 0.39, 0.0]));
    let at = |y: f64| [0.0, y, -2.84];
    let project = on_flat([wall(), pot.at(at(0.0), 0.0), Node::of("Plant", plant).at(at(0.2), 0.0)]);
    project.audit(&[]).exits(1).says("cuts 19.0 cm into Wall");
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Plant", "Plant_pot"]);
    assert_near(least(&mended(&project, "Plant_pot"), 2), -2.8, 2e-3);
}

#[test]
fn a_chair_is_sunk_though_the_floor_passes_between_its_pieces() {
    let frame = Mesh::cuboid([0.6, 0.06, 0.6]).and(Mesh::cuboid([0.5, 0.7, 0.5]).moved([0.0, 0.44, 0.0]));
    let column = block("Chair.002", [0.08, 0.2, 0.08], [0.0; 3]).at([0.0, -0.005, 0.0], 0.0);
    let project = on_flat([Node::of("Chair.001", frame).at([0.0, -0.3, 0.0], 0.0), column]);
    assert_eq!(project.audit(&[]).exits(1).says("is sunk 30.0 cm").faults()[0], "Chair.001 buried");
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Chair.001", "Chair.002"]);
}

#[test]
fn a_box_comes_down_without_the_shelf_that_it_nearly_touches() {
    let parts = [
        ("Cube.001", [0.04, 1.0, 0.4], [-0.5, 0.0, 0.0]),
        ("Cube.002", [0.04, 1.0, 0.4], [0.5, 0.0, 0.0]),
        ("Cube.003", [1.0, 0.02, 0.38], [0.0, 0.308, 0.0]),
        ("Box", [0.22, 0.25, 0.22], [0.0, 0.05, 0.0]),
    ];
    assert_mended_whole(&on_flat(shifted(&parts, [0.0; 3])), "floating", &[("Box", [0.0; 3], [0.0; 3])], 0.0);
}

#[test]
fn a_stack_that_is_sunk_whole_is_no_style() {
    let stack = ["Crate_1", "Crate_2", "Crate_3", "Crate_4"].into_iter().zip(0..);
    let stack = Vec::from_iter(stack.map(|(name, at)| (name, [0.5; 3], [0.0, 0.5 * f64::from(at), 0.0])));
    let run = on_flat(shifted(&stack, [0.0, -0.8, 0.0])).audit(&[]).exits(1).says("80.0 cm");
    assert!(run.faults().contains(&"Crate_1 buried".into()));
}

#[test]
fn a_shade_stays_on_its_lamp_though_nothing_joins_them() {
    let side = |x: f64, z: f64| Mesh::cuboid([0.4 - 2.0 * x.abs(), 0.3, 0.4 - 2.0 * z.abs()]).moved([x, 0.0, z]);
    let shade = [side(-0.19, 0.0), side(0.0, 0.19), side(0.0, -0.19)].into_iter().fold(side(0.19, 0.0), Mesh::and);
    let lamp = Node::of("Lamp", Mesh::cuboid([0.5, 0.04, 0.5]).and(Mesh::cylinder(0.02, 0.8, 8)));
    let project = on_flat([lamp, Node::of("Shade", shade).at([0.0, 0.7, 0.0], 0.0)]);
    assert!(changed(&project.reseat(&[]).exits(0)).is_empty());
}

#[test]
fn a_bin_does_not_carry_the_desk_that_it_touches() {
    let desk = [("Desk", [2.0, 0.04, 1.0], [0.0, 0.4, -2.5]), ("Bin", [0.3; 3], [0.0, 0.1, -2.5])];
    let project = on_flat(shifted(&desk, [0.0; 3]).into_iter().chain([wall()]));
    assert!(!changed(&project.reseat(&[])).contains(&"Desk".into()));
    assert_near(bottom(&mended(&project, "Desk")), 0.4, 1e-6);
}

#[test]
fn keys_go_with_their_keyboard_though_the_floor_is_near() {
    let keyboard = [("Keyboard", [0.8, 0.012, 0.4], [0.0; 3]), ("Keys", [0.2, 0.01, 0.1], [0.0, 0.012, 0.1])];
    let project = on_flat(shifted(&keyboard, [0.0, 0.0, -2.9]).into_iter().chain([wall()]));
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Keyboard", "Keys"]);
}

#[test]
fn a_screen_that_touches_a_wall_goes_with_its_stand() {
    let stand = [("Cube.001", [0.5, 0.06, 0.4], [0.0; 3]), ("Cube.002", [0.06, 0.3, 0.06], [0.0, 0.05, -0.07])];
    let screen = ("Cube.003", [0.9, 0.5, 0.02], [0.0, 0.25, -0.095]);
    let project = on_flat(shifted(&[stand[0], stand[1], screen], [0.0, 0.0, -2.893]).into_iter().chain([wall()]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Cube.001", "Cube.002", "Cube.003"]);
}

#[test]
fn a_mug_and_its_handle_come_up_together() {
    let mug = [("Cylinder.001", [0.1, 0.16, 0.1], [0.0; 3]), ("Cylinder.002", [0.06, 0.14, 0.02], [0.075, 0.012, 0.0])];
    let project = on_flat(shifted(&mug, [0.0, -0.09, 0.0]));
    project.reseat(&[]).exits(0);
    assert_near(bottom(&mended(&project, "Cylinder.002")), 0.012, 1e-3);
}

#[test]
fn a_pile_of_boxes_that_is_sunk_whole_rises_whole() {
    let pile = [
        ("Carton.1", [1.0; 3], [-0.55, 0.0, 0.0]),
        ("Carton.2", [1.0; 3], [0.55, 0.0, 0.0]),
        ("Carton.3", [1.0; 3], [0.0, 0.98, 0.0]),
    ];
    for depth in [0.97, 1.15] {
        let project = on_flat(shifted(&pile, [0.0, -depth, 0.0]));
        assert_eq!(changed(&project.reseat(&[]).exits(0)).len(), 3);
        pile.iter().for_each(|(name, _, at)| assert_near(bottom(&mended(&project, name)), at[1], 2e-3));
    }
}

#[test]
fn a_pot_plant_that_is_sunk_to_its_leaves_rises_with_its_pot() {
    let plant = [
        ("HousePlant.1", [0.5, 0.35, 0.5], [0.0; 3]),
        ("HousePlant.2", [0.1, 1.2, 0.1], [0.0, 0.3, 0.0]),
        ("HousePlant.3", [0.9, 0.7, 0.9], [0.0, 0.8, 0.0]),
    ];
    let project = on_flat(shifted(&plant, [0.0, -0.9, 0.0]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)).len(), 3);
    plant.iter().for_each(|(name, _, at)| assert_near(bottom(&mended(&project, name)), at[1], 2e-3));
}

#[test]
fn a_box_comes_out_of_a_wall_and_of_the_rim_in_front_of_it() {
    let rim = Mesh::cuboid([2.0, 0.1, 0.04]).moved([0.0, 0.8, -0.48]);
    let desk = Node::of("Desk", Mesh::cuboid([2.0, 0.8, 1.0]).and(rim)).at([0.0, 0.0, -2.5], 0.0);
    let project = on_flat([wall(), desk, block("Parcel", [0.4; 3], [0.0; 3]).at([0.0, 0.8, -2.92], 0.0)]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Parcel"]);
    let parcel = mended(&project, "Parcel");
    assert_near(bottom(&parcel), 0.8, 2e-3);
    assert_near(least(&parcel, 2), -2.96, 5e-3);
}

#[test]
fn a_sunk_fridge_rises_without_the_sink_beside_it_but_an_easel_with_its_canvas() {
    let fridge = ("kitchenFridge", [0.6, 1.4, 0.6], [0.0, -0.5, 0.0]);
    let kitchen = on_flat(shifted(&[fridge, ("kitchenSink", [0.6, 0.7, 0.6], [0.595, 0.0, 0.0])], [0.0; 3]));
    assert_eq!(changed(&kitchen.reseat(&[]).exits(0)), ["kitchenFridge"]);
    let easel = [("Easel", [0.7, 1.2, 0.7], [0.0; 3]), ("Canvas", [0.5, 0.5, 0.05], [0.0, 0.4, 0.36])];
    let studio = on_flat(shifted(&easel, [0.0, -0.6, 0.0]));
    assert_eq!(changed(&studio.reseat(&[]).exits(0)), ["Canvas", "Easel"]);
    assert_near(bottom(&mended(&studio, "Canvas")), 0.4, 2e-3);
}

#[test]
fn a_bed_does_not_hang_from_the_wall_at_its_head() {
    let bed = [("Bed", [1.7, 0.7, 2.0], [0.0, 0.0, -1.995])];
    assert_mended_whole(&on_flat(shifted(&bed, [0.0, 0.6, 0.0]).into_iter().chain([wall()])), "floating", &bed, 0.0);
}

/// Two uprights, with three shelves let into them.
const RACK: [Part; 5] = [
    ("Cube.001", [0.05, 1.6, 0.05], [-0.45, 0.0, 0.0]),
    ("Cube.002", [0.05, 1.6, 0.05], [0.45, 0.0, 0.0]),
    ("Cube.003", [0.89, 0.04, 0.5], [0.0, 0.3, 0.0]),
    ("Cube.004", [0.89, 0.041, 0.5], [0.0, 0.9, 0.0]),
    ("Cube.005", [0.89, 0.042, 0.5], [0.0, 1.5, 0.0]),
];

#[test]
fn a_rack_comes_out_of_a_wall_or_the_floor_with_all_its_shelves() {
    for by in [[0.0, 0.0, -2.9], [0.0, -0.6, 0.0]] {
        let project = on_flat(shifted(&RACK, by).into_iter().chain([wall()]));
        assert_eq!(changed(&project.reseat(&[]).exits(0)).len(), RACK.len(), "{by:?}");
        RACK.iter().for_each(|(name, _, at)| assert_near(bottom(&mended(&project, name)), at[1], 2e-3));
    }
}

#[test]
fn righting_a_prop_does_not_tilt_the_upright_part_that_it_touches() {
    let printer = tipped(&[("Cube.001", [0.5, 0.6, 0.5], [0.0; 3])], 22.0, 0.0);
    let top = printer[0].baked().vertices().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    let lid = block("Cube.002", [0.1, 0.1, 0.1], [0.0; 3]).at(top.with_z(0.0).to_array(), 0.0);
    let project = on_flat(printer.into_iter().chain([lid]));
    let run = project.reseat(&[]).json();
    let turned = run["changes"].as_array().unwrap().iter().filter(|it| it["turned"].as_f64().unwrap() > 1.0);
    assert!(turned.clone().all(|it| it["id"] == "Cube.001"), "{run}");
    assert_eq!(project.audit(&[]).faults()[0], "Cube.001 propped");
}

/// A board with no thickness to speak of, on one leg. Its top is 80 cm up.
fn thin_desk() -> Node {
    Node::of("Desk", Mesh::cuboid([1.6, 0.004, 0.8]).moved([0.0, 0.796, 0.0]).and(Mesh::cuboid([0.3, 0.796, 0.8])))
}

#[test]
fn a_stack_whose_lowest_book_has_gone_through_a_desk_rises_whole() {
    let stack = [
        ("Cube.001", [0.3, 0.035, 0.24], [0.5, 0.0, 0.0]),
        ("Cube.002", [0.28, 0.035, 0.22], [0.5, 0.036, 0.0]),
        ("Cube.003", [0.26, 0.035, 0.2], [0.5, 0.072, 0.0]),
    ];
    let project = on_flat(shifted(&stack, [0.0, 0.74, 0.0]).into_iter().chain([thin_desk()]));
    assert_mended_whole(&project, "buried", &stack, 0.8);
}

#[test]
fn a_jar_is_sunk_in_its_floor_and_not_in_the_sleeve_that_is_round_it() {
    let jar = block("Jar", [0.1, 0.12, 0.1], [0.0, -0.04, 0.0]);
    let project = on_flat([jar, block("Sleeve", [0.11, 0.06, 0.11], [0.0, -0.01, 0.0])]);
    project.audit(&[]).exits(1).says("is sunk 4.0 cm into Ground");
}

#[test]
fn a_pot_is_sunk_in_a_shelf_that_is_no_deeper_than_itself() {
    let shelves = Mesh::cuboid([1.2, 0.03, 0.22]).and(Mesh::cuboid([1.2, 0.03, 0.22]).moved([0.0, 0.5, 0.0]));
    let pot = [("Jar", [0.2, 0.24, 0.2], [0.0, 0.0, -2.89])];
    let fittings = [wall(), Node::of("Shelves", shelves).at([0.0, 1.2, -2.89], 0.0)];
    assert_mended_whole(&on_flat(shifted(&pot, [0.0, 1.15, 0.0]).into_iter().chain(fittings)), "buried", &pot, 1.23);
}

#[test]
fn a_bin_that_is_just_off_the_floor_still_comes_out_of_a_cupboard() {
    let cupboard = block("Cupboard", [1.0, 1.8, 0.5], [0.0; 3]);
    let project = on_flat([cupboard, block("Bin", [0.34; 3], [0.55, 0.02, 0.0])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Bin"]);
    assert_near(least(&mended(&project, "Bin"), 0), 0.5, 2e-3);
}

#[test]
fn a_lifted_sideboard_is_not_held_by_the_tall_cupboard_beside_it() {
    let sideboard = [("Cube.001", [1.2, 0.9, 0.7], [0.15, 0.0, 0.0])];
    let cupboard = block("Cube.002", [0.6, 2.3, 0.6], [1.055, 0.0, 0.0]);
    let project = on_flat(shifted(&sideboard, [0.0, 0.3, 0.0]).into_iter().chain([cupboard]));
    assert_mended_whole(&project, "floating", &sideboard, 0.0);
}

#[test]
fn a_screen_with_a_tilt_of_its_own_is_righted_with_its_stand() {
    let turn = DAffine3::from_translation(DVec3::Y * 0.08) * DAffine3::from_rotation_x(0.6);
    let stand = [("Monitor_foot", [0.3, 0.2, 0.28], [0.0; 3]), ("Monitor_neck", [0.06, 0.3, 0.04], [0.0, 0.195, 0.13])];
    let own = DAffine3::from_translation(DVec3::new(0.0, 0.48, 0.16)) * DAffine3::from_rotation_x(-0.25);
    let screen = moved(&[("Monitor_screen", [0.6, 0.7, 0.04], [0.0, -0.36, 0.0])], turn * own);
    let project = on_flat(moved(&stand, turn).into_iter().chain(screen));
    assert_eq!(changed(&project.reseat(&[])), ["Monitor_foot", "Monitor_neck", "Monitor_screen"]);
}
