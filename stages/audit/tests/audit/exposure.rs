//! What still shows of a mesh that cover should hide.

use crate::scene::*;
use glam::{DAffine3, DVec3, dvec3};
use strew_audit::exposure;
use strew_model::{
    Check, Finding, Mesh, Pick, Severity,
    settings::{Audit, CheckSetting, Hide, View},
};

/// A shell that is buried but for a strip 2 m long and 4 cm wide, which stands `proud`.
fn shell(proud: f64) -> Mesh {
    joined(&[block([-5.0, -3.0, -5.0], [5.0, -0.5, 5.0]), block([-1.0, -0.5, -0.02], [1.0, proud, 0.02])])
}

fn showing(shell: Mesh, view: View, cover: &[Mesh], settings: &Audit) -> Vec<Finding> {
    let hide = Hide { meshes: vec![Pick::parse("Shell")], views: vec![view] };
    let raised = DAffine3::from_translation(DVec3::Y * 0.1);
    let cover: Vec<_> = cover.iter().map(|mesh| (mesh, raised)).collect();
    exposure(&flat_with(&[("Shell", shell)]), &hide, "seam", &cover, settings)
}

fn lid(from: f64, to: f64) -> Mesh {
    block([from, 0.0, -0.1], [to, 0.05, 0.1])
}

#[test]
fn each_run_that_shows_is_one_finding() {
    let from_above = |cover: &[Mesh]| showing(shell(0.03), View::Above, cover, &Audit::default());
    let bare = from_above(&[]);
    assert_eq!((bare.len(), bare[0].check, bare[0].id.as_str()), (1, Check::Exposed, "Shell"));
    assert_near(bare[0].value, 0.03, 1e-9);
    assert_eq!(from_above(&[lid(-0.3, 0.3)]).len(), 2);
    let slit = from_above(&[lid(-1.1, 0.5), lid(0.515, 1.1)]);
    assert_eq!(slit.len(), 1);
    assert_near(slit[0].at.x, 0.5075, 0.008);
    assert_eq!(from_above(&[lid(-1.1, 0.5), lid(0.5, 1.1)]), []);
}

#[test]
fn a_lid_hides_nothing_from_the_side() {
    let walled = [block([-1.1, -0.1, -0.1], [1.1, 0.05, 0.1])];
    for view in [View::Eye(dvec3(0.0, 0.4, 6.0)), View::Toward(dvec3(0.0, 0.1, 1.0).normalize())] {
        assert_eq!(showing(shell(0.03), view, &[lid(-1.1, 1.1)], &Audit::default()).len(), 1);
        assert_eq!(showing(shell(0.03), view, &walled, &Audit::default()), []);
    }
}

#[test]
fn what_is_barely_proud_does_not_count() {
    let count = |proud, threshold, severity| {
        let settings =
            Audit { checks: [(Check::Exposed, CheckSetting { threshold, severity })].into(), baseline: None };
        showing(shell(proud), View::Above, &[], &settings).len()
    };
    assert_eq!([count(0.0005, None, None), count(0.002, None, None)], [0, 1]);
    assert_eq!([count(0.002, Some(0.005), None), count(0.002, None, Some(Severity::Off))], [0, 0]);
}
