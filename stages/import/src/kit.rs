//! Takes props out of a kit: a file that holds several, each a node with all that is under it.

use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};
use strew_formats::inside;
use strew_model::{Code, Diagnostic, Glob, Node, Scene, closest, renumber_meshes};

/// The names of the outermost nodes that match `glob` and hold triangles, sorted.
pub fn kit_props(scene: &Scene, glob: &str) -> Vec<String> {
    let glob = Glob::new(glob);
    let outermost = scene.nodes.iter().filter_map(|node| node.path.iter().find(|name| glob.matches(name)));
    outermost.collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

/// The node called `name` in the scene of `file`, turned and scaled as it is there but with its origin at zero.
pub fn kit_prop(scene: &Scene, file: &str, name: &str) -> Result<Scene, Diagnostic> {
    let mut nodes = nodes_of(&scene.nodes, &scene.origins, name).map_err(|error| inside(file, error))?;
    let meshes = renumber_meshes(&mut nodes).into_iter().map(|mesh| scene.meshes[mesh as usize].clone()).collect();
    Ok(Scene { meshes, nodes, ..Scene::default() })
}

pub(crate) fn nodes_of(nodes: &[Node], origins: &BTreeMap<u32, DVec3>, name: &str) -> Result<Vec<Node>, Diagnostic> {
    let top = |node: &Node| node.path.iter().position(|step| step == name).map(|depth| node.lineage[depth]);
    let tops: BTreeSet<u32> = nodes.iter().filter_map(top).collect();
    if tops.len() > 1 {
        return Err(Code::AmbiguousFile
            .error(format!("{} nodes are named `{name}`", tops.len()))
            .help("give each prop a name of its own, or leave these out with `exclude`"));
    }
    let Some(&origin) = tops.first().and_then(|top| origins.get(top)) else {
        let meant = closest(name, nodes.iter().flat_map(|node| &node.path).map(String::as_str));
        return Err(Code::NoMatch
            .error(format!("no visible node is named `{name}`"))
            .help(meant.map_or("check the names in the file".into(), |meant| format!("did you mean `{meant}`?"))));
    };
    let mut own: Vec<Node> = nodes.iter().filter(|node| top(node).is_some()).cloned().collect();
    own.iter_mut().for_each(|node| node.transform.translation -= origin);
    Ok(own)
}
