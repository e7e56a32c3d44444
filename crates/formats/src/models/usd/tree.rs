//! Reads the prims that can be drawn into a tree whose instanced branches are shared, and measures it.

use super::transform::{Local, local};
use super::values::Prim;
use super::{curves, instancer, polygons};
use crate::models::limits::{NAME_OVERHEAD, SceneSize, check_triangles};
use glam::DAffine3;
use openusd::sdf::Path;
use std::collections::BTreeMap;
use std::rc::Rc;
use strew_model::{Code, Diagnostic, composed, is_props_node};

/// Prims are read by recursion, so they may not nest as deep as other formats' nodes.
const MOST_DEPTH: usize = 128;

/// A material that a prim binds, for itself and all under it.
#[derive(Clone)]
pub struct Binding {
    pub material: Path,
    /// Whether it overrides those below.
    pub is_strong: bool,
}

pub struct Branch {
    pub name: String,
    pub local: Local,
    pub is_instancer: bool,
    pub is_invisible: bool,
    /// Whether its purpose is one that a render shows, unless it takes its parent's.
    pub is_rendered: Option<bool>,
    pub binding: Option<Binding>,
    /// Its place in `Tree::shapes`.
    pub shape: Option<u32>,
    pub children: Children,
    size: SceneSize,
}

/// Each with the transform of its instance, under a `PointInstancer`.
pub type Children = Rc<[(DAffine3, Rc<Branch>)]>;

#[derive(Default)]
pub struct Tree {
    /// The meshes, solids and curves.
    pub shapes: Vec<Prim>,
    /// The triangles that the shapes claim, once each and then with every use.
    distinct_triangles: f64,
    pub triangles: f64,
    keeps_props: bool,
    /// What is under the instances of each of USD's own prototypes.
    instanced: BTreeMap<Path, Children>,
    /// The prototypes of `PointInstancer`s.
    scattered: BTreeMap<Path, Option<Rc<Branch>>>,
}

pub fn binding(prim: &Prim) -> Result<Option<Binding>, Diagnostic> {
    for name in ["material:binding", "material:binding:preview", "material:binding:full"] {
        if let Some(material) = prim.targets(name)?.first() {
            let is_strong = prim.stated_of(name, "bindMaterialAs")?.is_some_and(|it| it == "strongerThanDescendants");
            return Ok(Some(Binding { material: material.path().clone(), is_strong }));
        }
    }
    Ok(None)
}

fn size_of(children: &Children) -> SceneSize {
    children.iter().fold(SceneSize::default(), |all, (_, child)| all.plus(child.size))
}

impl Tree {
    /// Also gives its roots. An earlier build's props are left out, unless it `keeps_props`.
    pub fn of(roots: Vec<Prim>, keeps_props: bool) -> Result<(Self, Children), Diagnostic> {
        let (mut tree, mut existing) = (Self { keeps_props, ..Self::default() }, Vec::new());
        for root in roots {
            existing.extend(root.exists()?.then_some(root));
        }
        let roots = tree.branches(&existing, 0)?;
        check_triangles(tree.distinct_triangles)?;
        size_of(&roots).check()?;
        tree.triangles = size_of(&roots).triangles;
        Ok((tree, roots))
    }

    fn branches(&mut self, prims: &[Prim], depth: usize) -> Result<Children, Diagnostic> {
        let branches = prims.iter().filter_map(|prim| self.branch(prim, depth).transpose());
        branches.map(|branch| Ok((DAffine3::IDENTITY, branch?))).collect()
    }

    /// None if it leads to no shape.
    fn branch(&mut self, prim: &Prim, depth: usize) -> Result<Option<Rc<Branch>>, Diagnostic> {
        if depth > MOST_DEPTH {
            let message =
                format!("prims nest over {MOST_DEPTH} deep at `{}`, which is past strew's limit", prim.name());
            return Err(Code::PastLimit
                .error(message)
                .help("flatten the hierarchy, and let no instancer scatter itself"));
        }
        let kind = prim.type_name()?;
        if ["Material", "GeomSubset"].contains(&kind.as_str()) || (is_props_node(prim.name()) && !self.keeps_props) {
            return Ok(None);
        }
        let triangles = polygons::claimed_triangles(prim, &kind)?.or(curves::claimed_points(prim, &kind)?);
        let children =
            if kind == "PointInstancer" { self.instances(prim, depth)? } else { self.children(prim, depth)? };
        if triangles.is_none() && children.is_empty() {
            return Ok(None);
        }
        let (primitives, triangles) = triangles.map_or((0.0, 0.0), |count| (1.0, count));
        self.distinct_triangles += triangles;
        let all = size_of(&children).plus(SceneSize { nodes: 1.0, primitives, triangles, ..SceneSize::default() });
        let path_bytes = all.path_bytes + all.primitives * (prim.name().len() + NAME_OVERHEAD) as f64;
        let shape = (primitives > 0.0).then_some(self.shapes.len() as u32);
        self.shapes.extend(shape.map(|_| prim.clone()));
        Ok(Some(Rc::new(Branch {
            name: composed(prim.name()).into(),
            // A scope, or a prim with no type, has no transform even if it states one.
            local: if ["", "Scope"].contains(&kind.as_str()) { Local::default() } else { local(prim)? },
            is_instancer: kind == "PointInstancer",
            is_invisible: prim.is("visibility", "invisible")?,
            is_rendered: prim.text("purpose")?.map(|purpose| !["proxy", "guide"].contains(&purpose.as_str())),
            binding: binding(prim)?,
            shape,
            children,
            size: SceneSize { depth: all.depth + 1, path_bytes, ..all },
        })))
    }

    fn children(&mut self, prim: &Prim, depth: usize) -> Result<Children, Diagnostic> {
        let prototype = prim.composed.prototype().map_err(|error| prim.fault(error))?;
        if let Some(known) = prototype.as_ref().and_then(|path| self.instanced.get(path)) {
            return Ok(known.clone());
        }
        let children = self.branches(&prim.children()?, depth + 1)?;
        self.instanced.extend(prototype.map(|path| (path, children.clone())));
        Ok(children)
    }

    /// An instancer's own children are drawn only as its prototypes.
    fn instances(&mut self, prim: &Prim, depth: usize) -> Result<Children, Diagnostic> {
        let mut prototypes = Vec::new();
        for target in prim.targets("prototypes")? {
            if !self.scattered.contains_key(target.path()) {
                if !target.composed.is_valid().map_err(|error| prim.fault(error))? {
                    let mistake = Code::DamagedFile.error(format!("its prototype `{}` does not exist", target.path()));
                    return Err(prim.here(mistake.help("mend its `prototypes`")));
                }
                let branch = if target.is_active()? { self.branch(&target, depth + 1)? } else { None };
                self.scattered.insert(target.path().clone(), branch);
            }
            prototypes.push(self.scattered[target.path()].clone());
        }
        let instances = instancer::instances(prim, prototypes.len())?.into_iter();
        Ok(instances.filter_map(|(kind, transform)| Some((transform, prototypes[kind].clone()?))).collect())
    }
}
