//! Properties of contact between triangle meshes.

use crate::point_in_space;
use glam::{DQuat, DVec3};
use strew_fixtures::{Mesh, Random};
use strew_geometry::{Collider, Contact, PosedCollider};

fn collider(mesh: Mesh) -> Collider {
    Collider::welded(&mesh.triangles)
}

fn contacts(moving: &PosedCollider, fixed: &PosedCollider, margin: f64) -> Option<Vec<Contact>> {
    let mut found = Vec::new();
    moving.contacts(fixed, margin, 0.02, |contact| found.push(contact)).then_some(found)
}

fn bucket() -> Mesh {
    Mesh::lathe(&[[0.2, 0.0], [0.25, 0.3], [0.24, 0.3], [0.19, 0.01]], 16)
}

#[test]
fn a_sweep_ends_just_where_the_meshes_first_touch() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let (fixed, moving) = (collider(bucket()), collider(Mesh::rock(seed, [0.5, 0.2, 0.3])));
        let [turn, other_turn] = [(); 2].map(|()| DQuat::from_scaled_axis(point_in_space(&mut random, 3.0)));
        let (scale, way) = (random.between(1.2, 2.0), point_in_space(&mut random, 1.0).normalize());
        let (fixed, at) = (fixed.posed(1.0, other_turn, DVec3::ZERO), |gone: f64| way * (gone - 2.0));
        let gone = moving.posed(scale, turn, at(0.0)).sweep(&fixed, way, 4.0).expect("it is aimed at the bucket");
        let after = |gone: f64| moving.posed(scale, turn, at(gone));
        let beyond = |least: f64| after(0.0).sweep_beyond(&fixed, way, least, 4.0).unwrap();
        assert!(beyond(gone - 0.01) == gone && (gone..gone + 0.1).contains(&beyond(gone + 0.1)), "{seed}");
        assert!((0..20).all(|step| !after((gone - 1e-5) * f64::from(step) / 19.0).meets(&fixed, 0.0)), "{seed}");
        assert!(after(gone + 1e-5).meets(&fixed, 0.0) && contacts(&after(gone + 1e-5), &fixed, 0.0).is_none());
        let found = contacts(&after(gone - 1e-5), &fixed, 1e-3).unwrap();
        assert!(found.iter().any(|contact| contact.gap <= 1.001e-5 && contact.normal.dot(way) < 0.0), "{seed}");
    }
}

#[test]
fn a_box_on_a_floor_is_pushed_straight_up_however_the_floor_is_cut_or_wound() {
    let brick = collider(Mesh::cuboid([0.4, 0.1, 0.3]));
    let floor = |cell: f64| Mesh::ground([-1.0; 2], [1.0; 2], cell, |_, _| 0.0);
    for floor in [floor(2.0), floor(0.125), floor(0.5).flipped(), floor(0.5).and(floor(0.5).flipped())] {
        let brick = brick.posed(1.0, DQuat::from_rotation_y(0.4), DVec3::new(0.03, 1e-3, 0.01));
        let found = contacts(&brick, &collider(floor).in_place(), 2e-3).unwrap();
        assert!(found.iter().filter(|contact| contact.is_firm).count() >= 4);
        assert!(found.iter().all(|it| it.normal.y > 0.999 && (it.gap - 1e-3).abs() < 1e-6), "{found:#?}");
    }
}

#[test]
fn a_prop_falls_to_the_bottom_of_a_bucket_and_clashes_only_when_shut_in() {
    let (bucket, brick, chest) =
        (collider(bucket()), collider(Mesh::cuboid([0.1; 3])), collider(Mesh::cuboid([0.5; 3])));
    let at = |height: f64| brick.posed(1.0, DQuat::IDENTITY, DVec3::Y * height);
    assert!((at(1.0).sweep(&bucket.in_place(), DVec3::NEG_Y, 2.0).unwrap() - 0.99).abs() < 1e-9);
    assert!(!at(0.02).clashes(&bucket.in_place(), 0.005) && at(0.02).clashes(&bucket.in_place(), 0.011));
    assert!(at(0.2).clashes(&chest.in_place(), 0.0) && chest.in_place().clashes(&at(0.2), 0.0));
    assert!(!at(0.2).meets(&chest.in_place(), 0.1));
}
