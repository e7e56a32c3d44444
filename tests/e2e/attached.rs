//! Props that are fixed to walls and ceilings.

use crate::support::{scenes::*, triangles::*, *};
use strew_fixtures::demo;

/// 8 m by 6 m inside and 2.8 m tall. Its +Z wall has a window from X = -2.8 to -1.2, and a doorway from 1.45 to 2.55.
fn room(yaw: f64) -> Project {
    let room = demo::room("Room", [8.0, 6.0]).at([0.0; 3], yaw);
    Project::with(&[room], &[block("picture", [0.6, 0.4, 0.04], [0.3, 0.1, 0.2])])
}

fn hung(keys: &[&str]) -> String {
    one_layer(&["rest = 'attached'"], &[&["open_sky = false"], keys].concat())
}

const PICTURES: [&str; 3] = ["on = 'Room_Walls'", "height = [1.3, 1.9]", "count = 20"];

fn middle(row: &Row) -> DVec3 {
    row.transform.transform_point3(DVec3::new(0.3, 0.3, 0.2))
}

#[test]
fn pictures_hang_upright_on_the_inside_of_walls_clear_of_openings_and_of_each_other() {
    for yaw in [0.0, 27.0] {
        let (project, back) = (room(yaw), DQuat::from_rotation_y(-f64::to_radians(yaw)));
        let rows = project.dress(&hung(&PICTURES));
        for (number, row) in rows.iter().enumerate() {
            let (at, front) = (back * middle(row), back * row.axis(DVec3::Z));
            assert!(row.pose == "attached" && row.axis(DVec3::Y).y > 0.99999);
            assert_between(at.y, 1.299, 1.901);
            assert_near(-at.dot(front) + 0.02, if front.x.abs() > 0.5 { 4.0 } else { 3.0 }, 1e-3);
            assert!(
                front.z > -0.5 || ((at.x + 2.0).abs() > 1.1 && (at.x - 2.0).abs() > 0.85),
                "{row:?} is over an opening"
            );
            assert!(
                !cross(&row.mesh, project.ground())
                    && !rows[..number].iter().any(|other| cross(&row.mesh, &other.mesh))
            );
        }
        assert_eq!(project.dress(&format!("tile_size = 4\n{}", hung(&PICTURES))), rows);
    }
}

#[test]
fn one_height_hangs_them_all_in_line() {
    let rows = room(0.0).dress(&hung(&["on = 'Room_Walls'", "height = 1.7", "count = 12"]));
    rows.iter().for_each(|row| assert_near(middle(row).y, 1.7, 1e-4));
}

#[test]
fn lamps_hang_from_a_ceiling_and_not_on_its_roof() {
    let rows = room(0.0).dress(&hung(&["on = 'Room_Ceiling'", "height = [2, 3]", "grid = { spacing = 2 }"]));
    assert_eq!(rows.len(), 9);
    rows.iter().for_each(|row| assert_near(row.span(|vertex| vertex.y)[1], 2.8, 1e-3));
}

#[test]
fn stations_put_signs_along_a_wall_at_one_height() {
    let line = "stations = { along = [[-3, -2.8], [3, -2.8]], spacing = 1.5 }";
    let rows = room(0.0).dress(&hung(&["on = 'Room_Walls'", "height = 2", line]));
    assert_eq!(rows.len(), 5);
    assert!(rows.iter().all(|row| middle(row).yz().abs_diff_eq(DVec2::new(2.0, -2.98), 1e-3)), "{rows:#?}");
}

#[test]
fn a_picture_keeps_out_of_a_cupboard_and_may_hang_over_a_bench() {
    let props = [block("cupboard", [2.0, 2.4, 0.5], [0.0; 3]), block("bench", [2.0, 0.5, 0.5], [0.0; 3])];
    let mut project = room(0.0);
    props.iter().for_each(|prop| project.prop(&format!("props/{}.glb", prop.name), prop));
    let rows = project.dress(
        "family.cupboard = { assets = 'props/cupboard.glb', rest = 'placed' }
         family.bench = { assets = 'props/bench.glb', rest = 'placed' }
         family.picture = { assets = 'props/picture.glb', rest = 'attached' }
         layer = [
             { family = 'cupboard', on = 'Room_Floor', open_sky = false, against = 'Room_Walls', count = 3 },
             { family = 'bench', on = 'Room_Floor', open_sky = false, against = 'Room_Walls', count = 3 },
             { family = 'picture', on = 'Room_Walls', open_sky = false, height = [1.2, 2.2], count = 14 },
         ]",
    );
    let is_by = |picture: &Row, layer: &str| {
        let is_within = |at: DVec3| at.x.abs() < 1.25 && (-0.3..0.0).contains(&at.z);
        where_layer(&rows, layer).iter().any(|other| {
            is_within(other.own(middle(picture))) && other.axis(DVec3::Z).dot(picture.axis(DVec3::Z)) > 0.9
        })
    };
    let pictures = where_layer(&rows, "picture");
    assert!(pictures.iter().any(|it| is_by(it, "bench")) && !pictures.iter().any(|it| is_by(it, "cupboard")));
}

#[test]
fn a_picture_can_be_pinned_and_moved_to_another_wall() {
    let project = room(0.0);
    let rows = project.dress(&hung(&PICTURES));
    project.run(&["edit", "pin", &rows[0].id]).exits(0);
    project.run(&["edit", "move", &rows[1].id, "3.8,2.4,0.5"]).exits(0);
    let raised = middle(&rows[2]) - rows[2].axis(DVec3::Z) * 0.02 + DVec3::Y * 0.05;
    project.run(&["edit", "move", &rows[2].id, &format!("{},{},{}", raised.x, raised.y, raised.z)]).exits(0);
    project.build(&[]).clean();
    assert_near(middle(by_id(&project.rows())[rows[2].id.as_str()]).y, raised.y, 1e-4);
    project.build(&["--set", "seed=8"]).clean();
    let edited = project.rows();
    assert!(by_id(&edited)[rows[0].id.as_str()].transform.abs_diff_eq(rows[0].transform, 1e-3));
    assert!(middle(by_id(&edited)[rows[1].id.as_str()]).abs_diff_eq(DVec3::new(3.98, 2.4, 0.5), 1e-3));
}

#[test]
fn props_on_and_under_a_pitched_roof_pass_the_audit() {
    let roof = Node::of("Roof", Mesh::cuboid([6.0, 0.1, 6.0]).turned(DVec3::Z, 40.0).moved([0.0, 4.0, 0.0]));
    let props = [Node::of("cake", Mesh::cylinder(0.1, 0.1, 12)), block("tile", [0.3, 0.01, 0.3], [0.0; 3])];
    let text = one_layer(&["rest = 'attached'"], &["on = 'Roof'", "count = 100"]);
    assert_eq!(Project::with(&[flat(5.0), roof], &props).dress(&text).len(), 100);
}

#[test]
fn a_crack_between_boards_is_no_opening() {
    let board = |number: u8| Mesh::cuboid([0.17, 2.5, 0.1]).moved([0.2 * f64::from(number), 0.0, 0.0]);
    let wall = Node::of("Fence", (1..40).map(board).fold(board(0), Mesh::and));
    let project = Project::with(&[flat(12.0), wall], &[block("picture", [0.4, 0.3, 0.03], [0.0; 3])]);
    assert_eq!(project.dress(&hung(&["on = 'Fence'", "height = [0.5, 2]", "count = 30"])).len(), 30);
}
