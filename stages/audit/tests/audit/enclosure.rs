//! Props inside a building that has no way in.

use crate::scene::*;
use glam::DVec3;
use strew_audit::enclosed;
use strew_model::{
    Check, Mesh,
    settings::{Audit, Rest},
};

/// The carton is audited on a tile that holds nothing of the building but its roof.
fn faults(building: &[(&str, Mesh)], x: f64) -> Vec<Check> {
    let carton = Props::new(Rest::Fallen, &cuboid(0.2, 0.06, 0.1)).with(|rules| rules.open_sky = false).at(x, 0.0, 0.0);
    let roof = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z]
        .iter()
        .fold(building[0].1.clone(), |mesh, &way| open_toward(&mesh, way));
    let verdict = carton.verdict(&flat_with(&[(building[0].0, roof)]));
    let inside = enclosed(&flat_with(building), &verdict.roofed, &Audit::default());
    [checks(&verdict), inside.iter().map(|(_, finding)| finding.check).collect()].concat()
}

fn shell() -> Mesh {
    open_toward(&block([-300.0, 0.0, -200.0], [5.0, 6.0, 200.0]), DVec3::NEG_Y)
}

#[test]
fn a_block_with_no_underside_is_solid_however_wide() {
    assert_eq!(faults(&[("Warehouse", shell())], 0.0), [Check::Enclosed]);
    assert_eq!(faults(&[("Warehouse", shell())], 7.0), []);
    let walls = open_toward(&shell(), DVec3::Y);
    let roof =
        [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].iter().fold(shell(), |mesh, &way| open_toward(&mesh, way));
    assert_eq!(faults(&[("Roof", roof), ("Walls", walls)], 0.0), [Check::Enclosed]);
}

#[test]
fn a_shed_with_an_open_side_and_a_room_are_not_solid() {
    assert_eq!(faults(&[("Shed", open_toward(&shell(), DVec3::NEG_X))], 0.0), []);
    assert_eq!(faults(&[("Room", flipped(&shell()))], 0.0), []);
    let floor = open_toward(&cuboid(8.0, 0.001, 8.0), DVec3::NEG_Y);
    assert_eq!(faults(&[("Hut", open_toward(&cuboid(8.0, 3.0, 8.0), DVec3::NEG_Y)), ("Floor", floor)], 0.0), []);
    let inner_walls = flipped(&open_toward(&open_toward(&cuboid(8.0, 6.0, 8.0), DVec3::Y), DVec3::NEG_Y));
    assert_eq!(faults(&[("House", shell()), ("Room", inner_walls)], 0.0), []);
}
