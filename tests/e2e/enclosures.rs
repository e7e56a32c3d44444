//! Under `open_sky = false`, nothing goes inside a closed building or a slab, and rooms are still dressed.

use crate::support::{scenes::*, *};

fn indoors(on: &str) -> String {
    one_layer(&["rest = 'fallen'"], &[&format!("on = '{on}'"), "count = 300", "open_sky = false"])
}

fn dressed(level: &[Node], on: &str) -> Vec<Row> {
    Project::with(level, &[pebble()]).dress(&indoors(on))
}

fn only(mut mesh: Mesh, keeps: impl Fn(DVec3) -> bool) -> Mesh {
    mesh.triangles.retain(|&[a, b, c]| keeps((b - a).cross(c - a).normalize()));
    mesh
}

/// Sunk half a metre into the ground.
fn without_underside(mesh: Mesh) -> Mesh {
    only(mesh, |normal| normal.y > -0.9).moved([0.0, -0.5, 0.0])
}

fn shell(width: f64) -> Mesh {
    without_underside(Mesh::cuboid([width, 5.0, width]))
}

/// Four walls 20 cm thick and `height` tall round a 12 m square, with a gap of `doorway` in one.
fn walls(height: f64, doorway: f64) -> Mesh {
    let wall = |length: f64, x: f64| Mesh::cuboid([length, height, 0.2]).moved([x, 0.0, 5.9]);
    let front = [-1.0, 1.0].map(|side| wall(6.0 - doorway / 2.0, side * (3.0 + doorway / 4.0)));
    [90.0, 180.0, 270.0].map(|yaw| wall(12.0, 0.0).turned(DVec3::Y, yaw)).into_iter().chain(front).collect()
}

fn roof() -> Node {
    block("Roof", [14.0, 0.2, 14.0], [0.0, 3.0, 0.0])
}

fn in_square(half: f64) -> impl Fn(&Row) -> bool {
    move |row| row.at().abs().max_element() < half
}

#[test]
fn a_block_with_no_underside_stays_empty_whatever_its_width_and_winding() {
    for width in [3.0, 30.0] {
        for mesh in [shell(width), shell(width).flipped(), shell(width).and(shell(width).flipped())] {
            let rows = dressed(&[flat(width / 2.0 + 2.0), Node::of("Block", mesh)], "Ground");
            assert_eq!(share(&rows, in_square(width / 2.0)), 0.0);
        }
    }
}

#[test]
fn a_turned_l_shaped_block_stays_empty_and_its_yard_does_not() {
    let wing = without_underside(Mesh::cuboid([24.0, 5.0, 12.0])).moved([0.0, 0.0, 6.0]);
    let building = wing.clone().and(wing.turned(DVec3::Y, 90.0)).turned(DVec3::Y, 33.0);
    let rows = dressed(&[ground(18.0, 3.0, rolling), Node::of("Block", building.moved([0.0, -1.0, 0.0]))], "Ground");
    let own = |row: &Row| (DQuat::from_rotation_y(-33f64.to_radians()) * row.transform.translation).xz();
    let in_plot: Vec<DVec2> = rows.iter().map(own).filter(|at| at.abs().max_element() < 12.0).collect();
    assert!(in_plot.len() > 20 && in_plot.iter().all(|at| at.max_element() < 0.0), "{in_plot:?}");
}

#[test]
fn a_barn_with_a_pitched_roof_in_another_node_stays_empty_but_for_under_its_eaves() {
    let barn = Mesh::prism(&[[-8.0, 0.0], [8.0, 0.0], [8.0, 4.0], [0.0, 8.0], [-8.0, 4.0]], 16.0);
    let sides = only(barn, |normal| normal.y.abs() < 0.1);
    let pitches = only(Mesh::prism(&[[-10.0, 3.0], [10.0, 3.0], [0.0, 8.0]], 20.0), |normal| normal.y > 0.1);
    let rows = dressed(&[flat(12.0), Node::of("Sides", sides), Node::of("Roof", pitches)], "Ground");
    assert_eq!(share(&rows, in_square(8.0)), 0.0);
    assert_near(share(&rows, in_square(10.0)), 144.0 / 320.0, 0.1);
}

#[test]
fn thick_walls_on_tiled_ground_shut_props_out_unless_they_have_a_doorway() {
    let tile = |number: i32| {
        let low = [number % 5, number / 5].map(|index| f64::from(index) * 4.0 - 10.0);
        Node::of(&format!("Ground_{number}"), Mesh::ground(low, low.map(|side| side + 4.0), 4.0, |_, _| 0.0))
    };
    for (doorway, expected) in [(0.0, 0.0), (0.02, 0.0), (0.8, 0.34)] {
        let level: Vec<Node> = (0..25).map(tile).chain([Node::of("Walls", walls(3.0, doorway)), roof()]).collect();
        assert_near(share(&dressed(&level, "Ground*"), in_square(5.8)), expected, expected / 4.0);
    }
}

#[test]
fn a_canopy_on_posts_and_a_roofed_pen_are_dressed_all_over() {
    let post = |[x, z]: [f64; 2]| Mesh::cuboid([0.2, 3.0, 0.2]).moved([x, 0.0, z]);
    let posts: Mesh = [[3.0, 3.0], [3.0, -3.0], [-3.0, 3.0], [-3.0, -3.0]].into_iter().map(post).collect();
    let canopy = Node::of("Canopy", posts.and(Mesh::ground([-6.0; 2], [6.0; 2], 12.0, |_, _| 3.1)));
    for level in [vec![flat(10.0), canopy], vec![flat(10.0), Node::of("Fence", walls(1.1, 0.0)), roof()]] {
        assert_near(share(&dressed(&level, "Ground"), in_square(5.8)), 0.34, 0.08);
    }
}

#[test]
fn a_lake_bed_is_not_shut_in_by_its_water() {
    let basin = ground(10.0, 0.5, |x, z| (x * x + z * z).min(64.0) / 32.0 - 1.5);
    let water = Node::of("Water", Mesh::ground([-10.0; 2], [10.0; 2], 20.0, |_, _| 0.0));
    let project = Project::with(&[basin, water, block("Pier", [1.0, 3.0, 1.0], [3.0, -2.0, 0.0])], &[pebble()]);
    assert_eq!(project.dress(&(indoors("Ground") + "altitude = [-2, -0.3]")).len(), 300);
}

#[test]
fn a_closed_interior_with_its_own_floor_is_dressed() {
    let floor = block("Floor", [12.0, 0.2, 12.0], [0.0, -0.1, 0.0]);
    let house = [flat(10.0), floor, Node::of("Walls", walls(3.0, 0.0)), roof()];
    assert_eq!(share(&dressed(&house, "Floor"), in_square(5.8)), 1.0);
    let room = Node::of("Room", Mesh::cuboid([8.0, 2.5, 8.0]).flipped());
    let layer = indoors("Room") + "altitude = [-1, 1]";
    assert_eq!(Project::with(&[room], &[pebble()]).dress(&layer).len(), 300);
}

#[test]
fn a_block_with_no_underside_stays_empty_indoors_too() {
    for width in [0.4, 2.0, 9.0] {
        let pillar = Node::of("Pillar", without_underside(Mesh::cuboid([width, 3.0, width])));
        let rows = dressed(&[flat(6.0), Node::of("Walls", walls(3.0, 0.0)), roof(), pillar], "Ground");
        assert_eq!(share(&rows, in_square(width / 2.0)), 0.0);
    }
}

#[test]
fn a_shell_with_a_doorway_or_its_own_floor_is_dressed() {
    let floor = Node::of("Floor", Mesh::ground([-3.0; 2], [3.0; 2], 6.0, |_, _| 0.05));
    assert_eq!(dressed(&[flat(6.0), floor, Node::of("Hut", shell(6.0))], "Floor").len(), 300);
    let jamb = |x: f64| only(Mesh::cuboid([2.5, 4.5, 6.0]), |normal| normal.z > 0.9).moved([x, 0.0, 0.0]);
    let hut = only(shell(6.0), |normal| normal.z < 0.9).and(jamb(-1.75)).and(jamb(1.75));
    assert_near(share(&dressed(&[flat(6.0), Node::of("Hut", hut)], "Ground"), in_square(3.0)), 0.25, 0.08);
}

#[test]
fn nothing_goes_inside_a_slab_however_its_faces_are_wound() {
    let slab = || Mesh::cuboid([12.0, 0.4, 12.0]);
    let flipping = |is_flipped: fn(DVec3) -> bool| {
        only(slab(), is_flipped).flipped().and(only(slab(), |normal| !is_flipped(normal)))
    };
    let windings = [
        slab().flipped(),
        flipping(|normal| normal.y < -0.9),
        flipping(|normal| normal.y > 0.9),
        slab().and(slab().flipped()),
    ];
    for mesh in windings {
        let on_itself = dressed(&[Node::of("Slab", mesh.clone())], "Slab");
        assert_eq!(share(&on_itself, |row| row.transform.translation.y > 0.3), 1.0);
        let sunk = dressed(&[flat(9.0), Node::of("Slab", mesh.moved([0.0, -0.1, 0.0]))], "Ground");
        assert_eq!(share(&sunk, in_square(6.0)), 0.0);
    }
}

#[test]
fn the_tile_size_changes_nothing_and_a_new_building_moves_no_prop_outside_it() {
    let layer = indoors("Ground").replace("count = 300", "density = 0.3");
    let project = Project::with(&[flat(24.0), Node::of("Block", shell(30.0))], &[pebble()]);
    let rows = project.dress(&layer);
    project.build(&[]).refused("inside-solid");
    assert_eq!(rows, project.dress(&format!("tile_size = 8\n{layer}")));

    let bare = Project::with(&[flat(24.0)], &[pebble()]).dress(&layer);
    let outside = |rows: &[Row]| Vec::from_iter(rows.iter().filter(|row| !in_square(16.0)(row)).cloned());
    assert_eq!(outside(&rows), outside(&bare));
}

#[test]
fn nothing_goes_inside_a_boulder_where_another_rock_cuts_through_it() {
    let shelf = Node::of("Shelf", Mesh::ground([-3.0; 2], [3.0; 2], 6.0, |_, _| 0.4));
    let open_at_the_back = only(Mesh::cuboid([4.0, 1.5, 4.0]).moved([0.0, -0.5, 0.0]), |normal| normal.z > -0.9);
    let rows = dressed(&[flat(5.0), Node::of("Boulder", open_at_the_back), shelf], "Ground");
    assert!(rows.iter().all(|row| row.at().abs().max_element() > 2.0));
}
