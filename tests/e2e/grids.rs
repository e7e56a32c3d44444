//! Grids, and stations on earlier props and on every storey.

use crate::support::{scenes::*, shapes::*, *};

fn grid(keys: &str) -> String {
    one_layer(&["rest = 'planted'"], &["on = 'Ground'", &format!("grid = {{ {keys} }}")])
}

fn off_lattice(point: DVec2, spacing: DVec2) -> f64 {
    point.distance((point / spacing).round() * spacing)
}

#[test]
fn a_grid_has_a_prop_at_each_multiple_of_its_spacing_from_its_origin() {
    let rows = Project::with(&[flat(10.0)], &[stake()]).dress(&grid("spacing = [2, 4], origin = [1, 1]"));
    assert_eq!(rows.len(), 10 * 5);
    rows.iter().for_each(|row| assert_near(off_lattice(row.at() - 1.0, DVec2::new(2.0, 4.0)), 0.0, 1e-4));
}

#[test]
fn a_grid_turns_and_staggers() {
    let rows = Project::with(&[flat(10.0)], &[stake()]).dress(&grid("spacing = 2, angle = 30, stagger = true"));
    assert_between(rows.len() as f64, 90.0, 110.0);
    for row in rows {
        let own = (DQuat::from_rotation_y(-30f64.to_radians()) * row.transform.translation).xz();
        let shift = DVec2::X * (own.y / 2.0).round().rem_euclid(2.0);
        assert_near(off_lattice(own - shift, DVec2::splat(2.0)), 0.0, 1e-4);
    }
}

#[test]
fn jitter_and_chance_loosen_a_grid_and_the_tile_size_changes_nothing() {
    let project = Project::with(&[flat(10.5)], &[stake()]);
    let (all, loose) =
        (project.dress(&grid("spacing = 1, jitter = 0.3")), grid("spacing = 1, jitter = 0.3, chance = 0.5"));
    let misses = Vec::from_iter(all.iter().map(|row| off_lattice(row.at(), DVec2::ONE)));
    assert!(all.len() == 21 * 21 && misses.iter().all(|&miss| miss < 0.3001));
    assert_between(median(misses), 0.19, 0.23);
    let some = project.dress(&loose);
    assert!((190..250).contains(&some.len()) && some.iter().all(|row| all.contains(row)));
    assert_eq!(project.dress(&format!("tile_size = 4\n{loose}")), some);
}

#[test]
fn a_grid_obeys_the_gates_and_holds_a_mix() {
    let rows = Project::with(&[flat(10.5)], &[stake(), pebble()]).dress(
        "family.stake = { assets = 'props/stake.glb', rest = 'planted' }
         family.pebble = { assets = 'props/pebble.glb', rest = 'placed' }
         [[layer]]
         name = 'orchard'
         on = 'Ground'
         mix = [{ family = 'stake', weight = 3 }, { family = 'pebble' }]
         grid = { spacing = 1 }
         without = { min = [-20, -20], max = [0.5, 20] }",
    );
    assert!(rows.len() == 10 * 21 && rows.iter().all(|row| row.at().x > 0.9));
    assert_between(share(&rows, |row| row.family == "stake"), 0.65, 0.85);
}

#[test]
fn stations_go_round_the_rim_of_each_earlier_prop() {
    let rows = Project::with(&[flat(6.0)], &[table(), stake()]).dress(
        "family.table = { assets = 'props/table.glb', rest = 'placed' }
         family.stake = { assets = 'props/stake.glb', rest = 'placed' }
         layer = [
             { family = 'table', on = 'Ground', count = 3 },
             { family = 'stake', on = 'layer:table', stations = { along = 'layer:table', spacing = 0.4, offset = 0.1 } },
         ]",
    );
    for table in where_layer(&rows, "table") {
        let places = where_layer(&rows, "stake").into_iter().map(|stake| table.own(stake.transform.translation));
        let places = Vec::from_iter(places.filter(|at| at.xz().abs().max_element() < 0.45));
        assert_eq!(places.len(), 8);
        places.iter().for_each(|at| assert_near(at.xz().abs().max_element(), 0.35, 1e-3));
        places.iter().for_each(|at| assert_near(at.y, 0.75, 1e-3));
    }
}

#[test]
fn stations_stand_on_every_storey_and_take_jitter_and_chance() {
    let floors = [0.0, 3.0, 6.0].map(|y| Node::of("Floor", Mesh::ground([-6.0; 2], [6.0; 2], 12.0, |_, _| y)));
    let project = Project::with(&floors, &[stake()]);
    let stations = |keys: &str| {
        let line = format!("stations = {{ along = [[-5, 0], [5, 0]], spacing = 1{keys} }}");
        project.dress(&one_layer(&["rest = 'placed'"], &["on = 'Floor'", "open_sky = false", &line]))
    };
    let rows = stations("");
    assert_eq!([0.0, 3.0, 6.0].map(|y| rows.iter().filter(|row| row.gap(|_, _| y).abs() < 1e-3).count()), [11; 3]);
    let loose = stations(", jitter = 0.2, chance = 0.6");
    assert!(loose.len() < 33 && loose.iter().all(|row| (1e-3..0.2001).contains(&off_lattice(row.at(), DVec2::ONE))));
}
