//! Scenes that someone has dressed by hand, and the commands that read them.

use super::{
    DQuat, DVec3, Mesh, Node, Project, Run, gltf,
    scenes::{block, flat},
};

/// A box with its pivot under its middle.
pub fn thing(name: &str, size: [f64; 3], at: [f64; 3]) -> Node {
    block(name, size, [0.0; 3]).at(at, 0.0)
}

/// A wall whose face is at z = -3.
pub fn wall() -> Node {
    block("Wall", [12.0, 3.0, 0.2], [0.0, 0.0, -3.1])
}

/// A 20 by 12 cm box, 5 cm thick, with its pivot under its middle.
pub fn carton(name: &str, at: [f64; 3]) -> Node {
    thing(name, [0.2, 0.05, 0.12], at)
}

/// A carton turned about its length, with its lowest edge at `at`.
pub fn tipped_carton(name: &str, at: [f64; 3], yaw: f64, degrees: f64) -> Node {
    let turn = DQuat::from_rotation_y(yaw.to_radians()) * DQuat::from_rotation_x(degrees.to_radians());
    let lowest = bottom(&carton(name, [0.0; 3]).posed(DVec3::ONE, turn, DVec3::ZERO).baked());
    carton(name, at).posed(DVec3::ONE, turn, DVec3::from(at) - DVec3::Y * lowest)
}

/// A trunk with a fallen limb beside it, as two nodes. The limb is `limb_height` off the trunk's foot.
pub fn broken_tree(name: &str, at: [f64; 3], limb_height: f64) -> Node {
    let limb = block("limb", [1.0, 0.15, 0.15], [1.2, limb_height, 0.0]);
    Node::new(name).child(Node::of("trunk", Mesh::cylinder(0.2, 3.0, 8))).child(limb).at(at, 30.0)
}

/// These nodes on 40 m of flat `Ground`.
pub fn on_flat(props: impl IntoIterator<Item = Node>) -> Project {
    Project::with(&[flat(20.0)].into_iter().chain(props).collect::<Vec<_>>(), &[])
}

/// The props that a reseat moved.
pub fn changed(run: &Run) -> Vec<String> {
    run.json()["changes"].as_array().unwrap().iter().map(|change| change["id"].as_str().unwrap().into()).collect()
}

/// Asserts that the scene has no error, and that a reseat moves nothing.
#[track_caller]
pub fn assert_left_alone(project: &Project) {
    project.audit(&[]).exits(0);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), [""; 0]);
}

/// Asserts that a reseat moves nothing, and gives this reason.
#[track_caller]
pub fn assert_listed(project: &Project, reason: &str) {
    assert_eq!(changed(&project.reseat(&[]).exits(1).says(reason)), [""; 0]);
}

pub fn bottom(mesh: &Mesh) -> f64 {
    mesh.vertices().map(|vertex| vertex.y).fold(f64::MAX, f64::min)
}

pub fn top(mesh: &Mesh) -> f64 {
    mesh.vertices().map(|vertex| vertex.y).fold(f64::MIN, f64::max)
}

/// A node of a `.glb` file with all beneath it, in the world.
#[track_caller]
pub fn in_world(file: &[u8], name: &str) -> Mesh {
    fn find(node: &Node, name: &str) -> Option<Mesh> {
        if node.name == name {
            return Some(node.baked());
        }
        let inner = node.children.iter().find_map(|child| find(child, name))?;
        Some(inner.transformed(node.transform.map(|own| own.affine()).unwrap_or_default()))
    }
    gltf::read(file).iter().find_map(|root| find(root, name)).expect("the node is in the file")
}

impl Project {
    /// Runs `strew audit --json` on `level.glb` with these further flags.
    pub fn audit(&self, flags: &[&str]) -> Run {
        self.run(&[&["audit", "--json", "--level", "level.glb"], flags].concat())
    }

    /// Runs `strew reseat --json` from `level.glb` to `mended.glb` with these further flags.
    pub fn reseat(&self, flags: &[&str]) -> Run {
        self.run(&[&["reseat", "--json", "--level", "level.glb", "--output", "mended.glb"], flags].concat())
    }
}

impl Run {
    /// Each finding as `id check`, sorted.
    #[track_caller]
    pub fn faults(&self) -> Vec<String> {
        let json = self.json();
        let text = |finding: &serde_json::Value| ["id", "check"].map(|key| finding[key].as_str().unwrap()).join(" ");
        let mut faults: Vec<String> = json["findings"].as_array().unwrap().iter().map(text).collect();
        faults.sort();
        faults
    }
}
