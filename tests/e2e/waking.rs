//! Waking props as compound shapes tells sound poses from faulty ones, hollow props included.

use crate::support::{
    scenes::*,
    waking::{MOVED, Mass, Prop, undo_bed_in, wake},
    *,
};

fn loose(mesh: Mesh) -> Prop {
    Prop { mesh, is_fixed: false, pile: None }
}

/// Which props move on level ground. Both ways of spreading the mass must agree.
#[track_caller]
fn moved<const N: usize>(props: [Prop; N]) -> [bool; N] {
    let [solid, hollow] = [Mass::Hull, Mass::Shell].map(|mass| wake(&flat(5.0).baked().triangles, &props, mass));
    let verdicts = |distances: &[f64]| std::array::from_fn(|index| distances[index] >= MOVED);
    assert_eq!(verdicts(&solid), verdicts(&hollow), "{solid:?} and {hollow:?}");
    verdicts(&solid)
}

fn brick(base: [f64; 3]) -> Prop {
    loose(Mesh::cuboid([0.2, 0.06, 0.1]).moved(base))
}

/// 30 cm tall, and one concave part with walls and a bottom 1 cm thick.
fn bucket() -> Mesh {
    Mesh::lathe(&[[0.2, 0.0], [0.25, 0.3], [0.24, 0.3], [0.19, 0.01]], 16)
}

/// Its top is 50 cm up, on four loose legs.
fn table() -> Mesh {
    let leg = |[x, z]: [f64; 2]| Mesh::cuboid([0.04, 0.47, 0.04]).moved([x, 0.0, z]);
    let legs: Mesh = [[0.3, 0.3], [0.3, -0.3], [-0.3, 0.3], [-0.3, -0.3]].into_iter().map(leg).collect();
    legs.and(Mesh::cuboid([0.7, 0.03, 0.7]).moved([0.0, 0.47, 0.0]))
}

#[test]
fn a_stack_stays_with_a_brick_under_the_table_and_another_in_the_bucket() {
    let on_table = loose(bucket().moved([0.05, 0.5, 0.0]));
    assert_eq!(moved([loose(table()), brick([0.0; 3]), on_table, brick([0.05, 0.51, 0.0])]), [false; 4]);
}

#[test]
fn a_bucket_holds_a_brick_however_it_is_wound_and_even_as_an_open_sheet() {
    let mut sheet = Mesh::lathe(&[[0.2, 0.01], [0.25, 0.3]], 16);
    sheet.triangles.retain(|triangle| triangle.iter().any(|corner| corner.y < 0.2));
    for bucket in [bucket().flipped(), bucket().and(bucket().flipped()), sheet] {
        assert_eq!(moved([Prop { is_fixed: true, ..loose(bucket) }, brick([0.0, 0.01, 0.0])]), [false; 2]);
    }
}

#[test]
fn a_rounded_tyre_of_many_pieces_lies_quite_still() {
    let section = [[0.2, 0.01], [0.24, 0.002], [0.26, 0.0], [0.3, 0.002], [0.32, 0.05], [0.26, 0.1], [0.2, 0.09]];
    let distances = wake(&flat(5.0).baked().triangles, &[loose(Mesh::lathe(&section, 32))], Mass::Hull);
    assert_between(distances[0], 0.0, 5e-4);
}

#[test]
fn a_can_stands_quite_still_on_its_many_sided_end() {
    let can = |number: u32| Mesh::cylinder(0.033, 0.115, 24).turned(DVec3::Y, f64::from(number) * 7.0);
    let cans = Vec::from_iter((0..8).map(|number| loose(can(number).moved([f64::from(number) * 0.3, 0.0, -1.0]))));
    let distances = wake(&flat(5.0).baked().triangles, &cans, Mass::Hull);
    assert!(distances.iter().all(|&distance| distance < 5e-4), "{distances:?}");
}

#[test]
fn a_brick_on_a_buckets_hull_falls_in() {
    assert_eq!(moved([loose(bucket()), brick([0.0, 0.3, 0.0])]), [false, true]);
}

#[test]
fn a_hovering_or_overhanging_prop_moves() {
    assert_eq!(moved([brick([0.0, 0.012, 0.0]), brick([1.0, 0.008, 0.0])]), [true, false]);
    assert_eq!(moved([loose(table()), brick([0.34, 0.5, 0.1]), brick([0.36, 0.5, -0.1])]), [false, false, true]);
}

#[test]
fn friction_holds_a_steep_plank_against_a_wall_and_not_a_shallow_one() {
    let plank = |lean: f64| {
        let plank = Mesh::cuboid([0.02, 2.0, 0.2]).turned(DVec3::Z, lean);
        let low = plank.vertices().fold(DVec3::MAX, DVec3::min);
        loose(plank.moved([-low.x, -low.y, 0.0]))
    };
    let wall = Prop { is_fixed: true, ..loose(Mesh::cuboid([0.2, 3.0, 2.0]).moved([-0.1, 0.0, 0.0])) };
    assert_eq!(moved([wall.clone(), plank(15.0)]), [false, false]);
    assert_eq!(moved([wall, plank(82.0)]), [false, true]);
}

#[test]
fn a_build_stays_put_once_its_bed_in_is_undone() {
    let props = [Node::of("bucket", bucket()), Node::of("table", table())];
    let project = Project::with(&[ground(6.0, 3.0, incline(5.0))], &props);
    let rows = project.dress(&one_layer(&["rest = 'placed'", "bed_in = 0.1"], &["on = 'Ground'", "count = 8"]));
    let (level, mut props) = (&project.ground().triangles, Vec::from_iter(rows.into_iter().map(|row| loose(row.mesh))));
    assert_eq!(undo_bed_in(level, &mut props), 8);
    let distances = wake(level, &props, Mass::Shell);
    assert!(distances.iter().all(|&distance| distance < MOVED), "{distances:?}");
}
