//! Wakes props in rapier as compound shapes that follow their triangles, and measures how far each one moves.
//!
//! The tests and `benches/wake.rs` share this module. It uses none of strew's geometry.

mod bed_in;
mod mass;
mod pieces;

pub use bed_in::undo_bed_in;
pub use mass::Mass;

use glam::{DAffine3, DVec3};
use rapier3d_f64::{
    dynamics::{FrictionModel, SpringCoefficients},
    parry::transformation::try_convex_hull,
    prelude::{Aabb, ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, SharedShape},
};
use strew_fixtures::{Mesh, Triangle};

/// A prop has moved once any vertex has been this many metres from where it began.
pub const MOVED: f64 = 0.01;
pub const SECONDS: u32 = 5;
pub const FRICTION: f64 = 0.8;
const STEPS_PER_SECOND: u32 = 240;
const SUBSTEPS: usize = 8;
/// Contacts are springs. At rapier's 30 Hz, a light prop under a heavy one gives way by millimetres.
const CONTACT_HERTZ: f64 = 120.0;
/// Overlap that the solver leaves alone, in metres. It is well under the thickness of the thinnest piece.
const ALLOWED_OVERLAP: f64 = 1e-4;
/// Contacts are found again once a pair has shifted by this many metres.
const STALE_CONTACT: f64 = 5e-4;
/// Pieces this many metres apart already have a contact. That is more than a stale one can be wrong by.
const CONTACT_REACH: f64 = 0.001;
/// The level is left out beyond this many metres from every prop. One that gets so far has long since moved.
const LEVEL_REACH: f64 = 0.5;

#[derive(Clone)]
pub struct Prop {
    /// In the world.
    pub mesh: Mesh,
    /// A planted prop stays where it is, and others may rest on it.
    pub is_fixed: bool,
    /// The pile that it was bedded in with, if any.
    pub pile: Option<String>,
}

/// Wakes all the props together on the fixed `level`. Gives the farthest that any vertex of each went, in metres.
pub fn wake(level: &[Triangle], props: &[Prop], mass: Mass) -> Vec<f64> {
    let mut world = empty_world();
    let reaches: Vec<Aabb> = props.iter().map(|prop| box_around(&prop.mesh, LEVEL_REACH)).collect();
    for &[a, b, c] in level.iter().filter(|triangle| reaches.iter().any(|reach| meets(reach, triangle))) {
        let collider = ColliderBuilder::triangle(DVec3::ZERO, b - a, c - a).translation(a);
        world.insert_collider(collider.friction(FRICTION), None);
    }
    let mut add = |prop: &Prop| {
        let origin = box_around(&prop.mesh, 0.0).center();
        let mesh = prop.mesh.clone().transformed(DAffine3::from_translation(-origin));
        let pieces = pieces::convex_pieces(&mesh).into_iter().map(|piece| (Pose::IDENTITY, piece));
        let collider = ColliderBuilder::new(SharedShape::compound(pieces.collect()));
        let collider = collider.friction(FRICTION).mass_properties(mass.of(&mesh));
        let body = if prop.is_fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        (world.insert(body.translation(origin).can_sleep(false), collider).0, origin, outermost_vertices(&mesh))
    };
    let bodies: Vec<_> = props.iter().map(&mut add).collect();
    let mut farthest = vec![0.0; props.len()];
    for _ in 0..SECONDS * STEPS_PER_SECOND {
        world.step();
        for ((handle, origin, vertices), farthest) in bodies.iter().zip(&mut farthest) {
            let body = &world.bodies[*handle];
            let (shift, turn) = (body.translation() - *origin, *body.rotation());
            let moves = vertices.iter().map(|&vertex| (shift + turn * vertex - vertex).length());
            // Rapier disables a body whose state is no longer finite, which must not pass for rest.
            *farthest = if body.is_enabled() { moves.fold(*farthest, f64::max) } else { f64::INFINITY };
        }
    }
    farthest
}

fn empty_world() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let parameters = &mut world.integration_parameters;
    parameters.dt = 1.0 / f64::from(STEPS_PER_SECOND);
    parameters.num_solver_iterations = SUBSTEPS;
    parameters.friction_model = FrictionModel::Coulomb;
    parameters.contact_softness =
        SpringCoefficients { natural_frequency: CONTACT_HERTZ, ..SpringCoefficients::contact_defaults() };
    parameters.static_contact_softness = parameters.contact_softness;
    parameters.normalized_allowed_linear_error = ALLOWED_OVERLAP;
    parameters.normalized_contact_recycle_distance = STALE_CONTACT;
    parameters.normalized_prediction_distance = CONTACT_REACH;
    // Clustering keeps four contacts of many, and may drop those that touch. A tyre on level ground then rocks.
    parameters.contact_clustering = false;
    // Sweeping is slow, and matters only to a prop that has already moved.
    parameters.max_ccd_substeps = 0;
    world
}

fn box_around(mesh: &Mesh, margin: f64) -> Aabb {
    let Aabb { mins, maxs } = Aabb::from_points(mesh.vertices());
    Aabb::new(mins - margin, maxs + margin)
}

/// Whether the triangle's own box meets `reach`.
fn meets(reach: &Aabb, &[a, b, c]: &Triangle) -> bool {
    a.min(b).min(c).cmple(reach.maxs).all() && a.max(b).max(c).cmpge(reach.mins).all()
}

fn distinct_vertices(mesh: &Mesh) -> Vec<DVec3> {
    // Adding zero turns -0 into 0.
    let mut vertices: Vec<DVec3> = mesh.vertices().map(|vertex| vertex + 0.0).collect();
    vertices.sort_by_key(bits);
    vertices.dedup();
    vertices
}

fn bits(vertex: &DVec3) -> [u64; 3] {
    (*vertex + 0.0).to_array().map(f64::to_bits)
}

/// The corners of the hull. No other vertex of a rigid body moves farther than they do.
fn outermost_vertices(mesh: &Mesh) -> Vec<DVec3> {
    let vertices = distinct_vertices(mesh);
    try_convex_hull(&vertices).map_or(vertices, |(corners, _)| corners)
}
