//! Hiding seams under props.

use crate::seams::*;
use glam::{DVec3, Quat, Vec3};
use strew_geometry::{TriangleTree, lift};
use strew_model::{Address, Mesh, Pose, Prop, Proposal, Seated, Seats, settings::View};
use strew_topup::cover::{Cause, CoverFamily, CoverSize, Seam, outcome, propose, seams};

const PROP_SIZE: CoverSize = CoverSize { usual: 0.2, largest: 0.25 };
const ADDRESS: Address = Address(7);

/// A slab 50 cm by 30 and 15 cm thick.
fn slab() -> Mesh {
    let vertices: Vec<DVec3> = strew_fixtures::Mesh::cuboid([0.5, 0.15, 0.3]).vertices().collect();
    Mesh { triangles: (0..vertices.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect(), vertices }
}

/// Lays a slab on level ground at each spot.
fn seat(proposals: &[Proposal]) -> Seats {
    let seated = |proposal: &Proposal| {
        let mut stream = Address(proposal.id).with(9).stream();
        let (scale, rotation) = (stream.between([0.5, 1.0]) as f32, Quat::from_rotation_y(stream.angle() as f32));
        let (id, spot, pose) = (proposal.id, lift(proposal.at, 0.0), Pose::Resting);
        let prop = Prop { id, spot, offset: Vec3::ZERO, rotation, scale, asset: 0, pose, group: None, stretch: 1.0 };
        Seated {
            prop,
            rank: 0.0,
            home: None,
            radius: 0.292 * scale,
            height: 0.15 * scale,
            bed: 0.15 * scale,
            gap: 0.0,
            daylight: 0.0,
        }
    };
    Seats { seated: proposals.iter().map(seated).collect(), refused: Vec::new() }
}

/// Runs `pass` on each seam of `shell` for as long as it needs one.
fn covered(
    shell: &strew_fixtures::Mesh,
    views: &[View],
    pass: impl Fn(&Seam, &Seats, &CoverFamily) -> Seam,
) -> Vec<Seam> {
    let slab = slab();
    let family =
        CoverFamily { meshes: &[&slab], assets: &[ADDRESS], prop_size: PROP_SIZE, bed_in: 0.04, address: ADDRESS };
    let finish = |mut seam: Seam| {
        while seam.needs_a_pass() {
            seam = pass(&seam, &seat(&propose(&seam, ADDRESS, PROP_SIZE)), &family);
        }
        seam
    };
    seams(&showing(&level(&flat(), shell), views), PROP_SIZE).unwrap().into_iter().map(finish).collect()
}

fn tightening(seam: &Seam, seats: &Seats, family: &CoverFamily) -> Seam {
    seam.tightened(seats, family, 0.6)
}

/// How many points along the top of a 4 m strip a viewer sees.
fn points_seen(seam: &Seam, view: View) -> usize {
    let slab = slab();
    let placed = |it: &Seated| slab.corners().map(|t| t.map(|at| it.prop.transform().transform_point3(at))).collect();
    let cover = TriangleTree::new(seam.placed.iter().flat_map(|it| -> Vec<_> { placed(it) }));
    let points = (0..4000).map(|step| DVec3::new(f64::from(step) / 1000.0 - 2.0, 0.03, 0.02 * f64::from(step % 3 - 1)));
    points.filter(|&point| !cover.is_blocked(point, view.from(point).0, view.from(point).1)).count()
}

#[test]
fn tightening_hides_a_seam_with_few_props() {
    let seam = &covered(&strip(4.0, 0.03), &[View::Above], tightening)[0];
    assert_eq!((points_seen(seam, View::Above), seam.left.len()), (0, 0));
    assert!(seam.placed.len() <= 24, "{}", seam.placed.len());
    assert_eq!(seam.passes[0].spacing, 0.6);
    for pair in seam.passes.windows(2) {
        assert!(pair[1].spacing < pair[0].spacing && pair[1].showing.area < pair[0].showing.area);
    }
}

#[test]
fn a_pass_that_can_place_nothing_is_reported_as_stalled() {
    let only_at_first = |seam: &Seam, seats: &Seats, family: &CoverFamily| {
        let seated = seats.seated.iter().copied().filter(|_| seam.passes.is_empty()).collect();
        seam.tightened(&Seats { seated, refused: Vec::new() }, family, 0.9)
    };
    let seam = &covered(&strip(4.0, 0.03), &[View::Above], only_at_first)[0];
    let last = *outcome("rocks", &[seam], Default::default()).0.passes.last().unwrap();
    assert!(last.stalled && last.placed == 0 && last.showing.length > 0.5, "{last:?}");
    assert_eq!(seam.passes.len(), 2);
    assert!(points_seen(seam, View::Above) > 500);
}

#[test]
fn a_spacing_wider_than_the_seam_is_tightened_until_props_fit() {
    let seam =
        &covered(&strip(4.0, 0.03), &[View::Above], |seam, seats, family| seam.tightened(seats, family, 500.0))[0];
    assert_eq!(points_seen(seam, View::Above), 0);
    assert!(seam.passes.iter().all(|pass| !pass.stalled));
}

#[test]
fn a_seam_is_hidden_from_every_eye() {
    let views = [eye(0.0, 0.5, 8.0), eye(5.0, 1.7, -3.0)];
    let seam = &covered(&strip(4.0, 0.03), &views, tightening)[0];
    assert_eq!(views.map(|view| points_seen(seam, view)), [0, 0]);
}

#[test]
fn a_seam_taller_than_any_prop_is_soon_given_up() {
    let seam = &covered(&strip(1.0, 0.3), &[View::Above], tightening)[0];
    assert!(seam.passes.len() <= 4, "{:?}", seam.passes);
    assert_eq!(seam.left.iter().map(|left| &left.cause).collect::<Vec<_>>(), [&Cause::TooSmall]);
    assert_near(seam.left[0].run.length, 1.0, 0.02);
}

#[test]
fn a_change_to_one_seam_leaves_the_cover_of_another_alone() {
    let beside = |length| strip(2.0, 0.03).and(strip(length, 0.03).moved([0.0, 0.0, 6.0]));
    let [before, after] = [1.0, 3.0].map(|length| covered(&beside(length), &[View::Above], tightening));
    let unchanged = before.iter().filter(|seam| after.iter().any(|other| other.placed == seam.placed));
    assert_eq!((before.len(), unchanged.count()), (2, 1));
}

#[test]
fn a_prop_hides_the_same_however_many_triangles_it_has() {
    let placed = |copies: usize| {
        let mut mesh = slab();
        mesh.triangles = mesh.triangles.repeat(copies);
        let pass = |seam: &Seam, seats: &Seats, family: &CoverFamily| {
            tightening(seam, seats, &CoverFamily { meshes: &[&mesh], ..*family })
        };
        covered(&strip(2.0, 0.03), &[View::Above], pass).remove(0).placed
    };
    // Past 128 triangles, it takes a ray for each sample.
    assert!(placed(1).len() > 3);
    assert_eq!(placed(1), placed(128 / slab().triangles.len() + 1));
}
