//! Refuses a model that is too large to hold, whatever its format.

use glam::DVec3;
use strew_model::{Code, Diagnostic, Node};

/// Each use of a mesh keeps its whole path, so depth multiplies memory. Real scenes nest a few dozen deep.
pub const MOST_DEPTH: usize = 512;
/// Each of these three is a gigabyte or more of memory, which a small file could claim by instancing.
const MOST_NODES: f64 = 4e6;
const MOST_TRIANGLES: f64 = 5e7;
const MOST_PATH_BYTES: f64 = 1e9;
/// Instances take no memory for their triangles, but a search for closed buildings reads them all.
const MOST_TRIANGLES_OF_INSTANCES: f64 = 2e10;
/// What a name in a path costs besides its text.
pub const NAME_OVERHEAD: usize = 48;
/// In the file's units. Areas and tile numbers stay far from overflow within it.
const FARTHEST: f64 = 1e12;

/// What flattening a node and all below it would take. Floats, since shared children can multiply past any integer.
#[derive(Clone, Copy, Default)]
pub struct SceneSize {
    pub depth: usize,
    pub nodes: f64,
    pub primitives: f64,
    pub triangles: f64,
    pub path_bytes: f64,
}

impl SceneSize {
    pub fn plus(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            nodes: self.nodes + other.nodes,
            primitives: self.primitives + other.primitives,
            triangles: self.triangles + other.triangles,
            path_bytes: self.path_bytes + other.path_bytes,
        }
    }

    pub fn check(self) -> Result<(), Diagnostic> {
        let (excess, mend) = if self.depth > MOST_DEPTH {
            (format!("nodes nested more than {MOST_DEPTH} deep"), "flatten the hierarchy")
        } else if self.nodes.max(self.primitives) > MOST_NODES {
            (format!("more than {MOST_NODES} nodes and instances"), "export only what props stand on or keep clear of")
        } else if self.triangles > MOST_TRIANGLES_OF_INSTANCES {
            (format!("more than {MOST_TRIANGLES_OF_INSTANCES} triangles with its instances"), "export less of it")
        } else if self.path_bytes > MOST_PATH_BYTES {
            (format!("more than {MOST_PATH_BYTES} bytes of node paths"), "flatten the hierarchy or shorten its names")
        } else {
            return Ok(());
        };
        Err(past_limit(&excess, mend))
    }
}

fn past_limit(excess: &str, mend: &str) -> Diagnostic {
    Code::PastLimit.error(format!("the scene claims {excess}, which is past strew's limit")).help(mend)
}

/// Refuses too many triangles to hold: those of the distinct meshes, or those of every use where they are to be baked.
pub fn check_triangles(count: f64) -> Result<(), Diagnostic> {
    let excess =
        || past_limit(&format!("more than {MOST_TRIANGLES} triangles"), "export less of it, or terrain as a heightmap");
    if count > MOST_TRIANGLES { Err(excess()) } else { Ok(()) }
}

/// How far `points` reach from the origin along each axis, once they are known to be finite.
pub fn reach<'a>(points: impl IntoIterator<Item = &'a DVec3>) -> Result<DVec3, Diagnostic> {
    let bad =
        || Code::DamagedFile.error("a vertex is NaN or infinite").help("delete or move that vertex and export again");
    let further = |reach: DVec3, point: &DVec3| point.is_finite().then(|| reach.max(point.abs())).ok_or_else(bad);
    points.into_iter().try_fold(DVec3::ZERO, further)
}

/// Refuses a node that would take a mesh of this `reach` too far out.
pub fn check_reach(node: &Node, reach: DVec3) -> Result<(), Diagnostic> {
    let reach = node.transform.matrix3.abs() * reach + node.transform.translation.abs();
    if reach.cmple(DVec3::splat(FARTHEST)).all() {
        return Ok(());
    }
    let path = node.path.join("/");
    let message = format!("node `{path}` has a NaN transform or reaches over {FARTHEST:e} units from the origin");
    Err(Code::PastLimit.error(message).help("check its position and scale, and look for a stray vertex"))
}
