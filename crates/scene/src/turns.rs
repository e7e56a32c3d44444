//! The turns that could mend a prop, the least first. None changes its heading.

use glam::{DAffine3, DQuat, DVec3};
use strew_geometry::{Bounds, Hull, plan, polygon};
use strew_model::{Measure, Mesh, Prop};

/// Each face costs an audit, so only those nearest to the present pose are tried.
const MOST_FACES: usize = 4;
/// A prop's foot is its lowest part: this share of its height.
const FOOT_SHARE: f64 = 0.05;
/// A base is flat to within this share of a prop's height, and this share as wide as the prop.
const BASE_FLATNESS: f64 = 0.01;
const BASE_SHARE: f64 = 0.4;
/// The cosine of 8 degrees. A lamp or a speaker may have its head, and so its node, that far askew on its sole.
const ASKEW_ON_SOLE: f64 = 0.99;

fn about(centre: DVec3, from: DVec3, to: DVec3) -> DAffine3 {
    let turn = DQuat::from_rotation_arc(from.normalize(), to.normalize());
    DAffine3::from_rotation_translation(turn, centre - turn * centre)
}

/// Turns a prop about the middle of its foot, until its up is vertical or square to the ground, or its sole is on that.
pub(super) fn upright(prop: &Prop, mesh: &Mesh, normal: DVec3) -> Vec<DAffine3> {
    let whole = Bounds::of(mesh.vertices.iter().copied());
    let is_in_foot = |at: &DVec3| at.y <= whole.low.y + FOOT_SHARE * whole.size().y;
    let foot = Bounds::of(mesh.vertices.iter().copied().filter(is_in_foot));
    let foot = prop.transform().transform_point3(foot.centre().with_y(whole.low.y));
    let faces = mesh.corners().filter(|corners| corners.iter().any(is_in_foot)).map(|[a, b, c]| (b - a).cross(c - a));
    let level_faces = faces.filter(|cross| cross.y.abs() > ASKEW_ON_SOLE * cross.length());
    let sole = level_faces.max_by(|a, b| a.length().total_cmp(&b.length())).map(|cross| cross * cross.y.signum());
    let ways = [(DVec3::Y, DVec3::Y), (DVec3::Y, normal)].into_iter().chain(sole.map(|sole| (sole, normal)));
    ways.map(|(own, up)| about(foot, prop.turn() * own, up)).collect()
}

/// Whether a turn of under 45 degrees would leave a prop on a broad, level base.
pub(super) fn sets_on_base(prop: &Prop, mesh: &Mesh, turn: DAffine3) -> bool {
    let points = Vec::from_iter(mesh.vertices.iter().map(|&at| (turn * prop.transform()).transform_point3(at)));
    let whole = Bounds::of(points.iter().copied());
    let width_below = |height: f64| {
        let outline = polygon::convex_hull(points.iter().copied().filter(|at| at.y <= height).map(plan));
        if outline.len() > 2 { polygon::width(&outline, polygon::narrowest(&outline)) } else { 0.0 }
    };
    turn.matrix3.y_axis.y > std::f64::consts::FRAC_1_SQRT_2
        && width_below(whole.low.y + BASE_FLATNESS * whole.size().y) > BASE_SHARE * width_below(whole.high.y)
}

/// Turns a prop about its middle, onto each of the nearest faces that it can lie on.
pub(super) fn onto_faces(prop: &Prop, asset: &Measure, normal: DVec3, may_stand: bool) -> Vec<DAffine3> {
    let standing = asset.standing.iter().filter(|_| may_stand || asset.resting.is_empty());
    let up_of = |face: &strew_model::StableFace| prop.turn() * face.rotation.conjugate() * DVec3::Y;
    let mut ups = Vec::from_iter(asset.resting.iter().chain(standing).map(up_of));
    ups.sort_by(|a, b| b.dot(normal).total_cmp(&a.dot(normal)));
    ups.into_iter().take(MOST_FACES).map(|up| about(middle(prop, &asset.hull), up, normal)).collect()
}

fn middle(prop: &Prop, hull: &Hull) -> DVec3 {
    prop.transform().transform_point3(Bounds::of(hull.vertices.iter().copied()).centre())
}

pub(super) fn is_translation(motion: DAffine3) -> bool {
    motion.matrix3 == DAffine3::IDENTITY.matrix3
}

/// A prop after a motion through the world.
pub(super) fn moved(prop: Prop, motion: DAffine3) -> Prop {
    let spot = motion.transform_point3(prop.spot);
    if is_translation(motion) {
        return Prop { spot, ..prop };
    }
    Prop { spot, rotation: (DQuat::from_mat3(&motion.matrix3) * prop.turn()).normalize().as_quat(), ..prop }
}
