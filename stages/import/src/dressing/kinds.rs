//! Sorts props into kinds: those whose names differ only by a number, or that use the same meshes.

use super::{assignment::PropNodes, tree::Tree, words};
use std::collections::BTreeMap;
use strew_geometry::{DisjointSets, floor};
use strew_model::{Mesh, name_words, split_prop_name};

/// Scales are alike if they round to the same one of this many steps to a doubling.
const SCALE_STEPS: f64 = 4.0;
/// The same for areas.
const AREA_STEPS: f64 = 16.0;
/// A box has no more triangles than this, and boxes of one area may be anything.
const MOST_PLAIN_TRIANGLES: usize = 12;

pub(super) struct Kinds {
    /// For each prop, its place in `names`.
    pub of_props: Vec<usize>,
    pub names: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Words(Vec<String>),
    /// All of them, since things that are made of an editor's cubes and cylinders share some.
    Meshes(Vec<usize>),
    /// An editor's cube may be stretched into anything, so its scale counts too.
    ScaledMeshes(Vec<usize>, [i64; 3]),
    /// Where transforms were applied, each copy has a mesh of its own. They keep their triangles and their area.
    Form(usize, i64),
    Layer(String),
}

impl Kinds {
    /// `meshes` has the places in `distinct` of each prop's meshes.
    pub fn of(tree: &Tree, props: &[PropNodes], meshes: &[Vec<usize>], distinct: &[Mesh]) -> Self {
        let area = |mesh: &Mesh| mesh.corners().map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f64>();
        let areas = Vec::from_iter(distinct.iter().map(area));
        let name = |prop: usize| tree.nodes[props[prop].slots[0].node].name.as_str();
        // A build names each prop for its layer, and puts instanced ones in a node of that name.
        let layer = |prop: usize| {
            let node = &tree.nodes[props[prop].slots[0].node];
            let folder = node.parent.filter(|_| node.is_from_a_build && node.is_instanced);
            let folder = folder.map(|parent| tree.nodes[parent].name.as_str()).filter(|it| node.name.starts_with(it));
            split_prop_name(&node.name).map(|(layer, _)| layer).or(folder)
        };
        let (mut sets, mut first) = (DisjointSets::new(props.len()), BTreeMap::new());
        for (index, prop) in props.iter().enumerate() {
            let (words, matrix, own) = (words::telling(name(index)), prop.frame.matrix3, &meshes[index]);
            let steps =
                |axis: usize| floor(SCALE_STEPS * libm::log2(matrix.col(axis).length().max(f64::MIN_POSITIVE)) + 0.5);
            let likenesses = match layer(index) {
                Some(layer) => vec![Likeness::Layer(layer.into())],
                None if words.is_empty() => {
                    let (triangles, area) = (distinct[own[0]].triangles.len(), areas[own[0]]);
                    let area = area * libm::cbrt(matrix.determinant() * matrix.determinant());
                    let form = Likeness::Form(triangles, floor(AREA_STEPS * libm::log2(area.max(f64::MIN_POSITIVE))));
                    let form = (triangles > MOST_PLAIN_TRIANGLES && prop.uses.len() == 1).then_some(form);
                    form.into_iter().chain([Likeness::ScaledMeshes(own.clone(), [0, 1, 2].map(steps))]).collect()
                }
                None if own.iter().all(|&mesh| distinct[mesh].triangles.len() <= MOST_PLAIN_TRIANGLES) => {
                    vec![Likeness::Words(words)]
                }
                None => vec![Likeness::Words(words), Likeness::Meshes(own.clone())],
            };
            for likeness in likenesses {
                sets.join(*first.entry((prop.rest.name(), likeness)).or_insert(index), index);
            }
        }
        let (mut of_props, mut names) = (vec![0; props.len()], Vec::new());
        for members in sets.groups() {
            members.iter().for_each(|&member| of_props[member] = names.len());
            names.push(layer(members[0]).map_or_else(|| label(name(members[0])), String::from));
        }
        Self { of_props, names }
    }
}

/// A name without the numbering at its end.
fn label(name: &str) -> String {
    let kept = name.trim_end_matches(|letter: char| !letter.is_alphabetic());
    let is_bracketed = name[kept.len()..].starts_with(')');
    if name_words(name).is_empty() { name } else { &name[..kept.len() + usize::from(is_bracketed)] }.into()
}
