//! Small levels and props to audit.

use glam::{DQuat, DVec2, DVec3, Vec3, dvec3};
use strew_audit::{AssetShape, Batch, Names, Role, Rules, Siting, Verdict, audit, examine};
use strew_geometry::{Facet, Ground, HeightField, Hull, Split, heading, lift};
use strew_model::{
    Check, Mesh, Pick, Pose, Prop, Surface, Terrain,
    settings::{Audit, Rest},
};

pub fn convex(points: &[DVec3]) -> Mesh {
    let hull = Hull::of(points);
    Mesh { vertices: hull.vertices, triangles: hull.faces }
}

pub fn block(low: [f64; 3], high: [f64; 3]) -> Mesh {
    let corner = |bits: usize| DVec3::from_array([0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]));
    convex(&(0..8).map(corner).collect::<Vec<_>>())
}

/// A box with its pivot in the middle of its base.
pub fn cuboid(x: f64, y: f64, z: f64) -> Mesh {
    block([-x / 2.0, 0.0, -z / 2.0], [x / 2.0, y, z / 2.0])
}

pub fn cylinder(radius: f64, height: f64, sides: u32) -> Mesh {
    let rim = (0..sides).map(|side| heading(std::f64::consts::TAU * f64::from(side) / f64::from(sides)) * radius);
    convex(&rim.flat_map(|point| [lift(point, 0.0), lift(point, height)]).collect::<Vec<_>>())
}

pub fn joined(parts: &[Mesh]) -> Mesh {
    let mut whole = Mesh::default();
    for part in parts {
        let first = whole.vertices.len() as u32;
        whole.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
        whole.vertices.extend(&part.vertices);
    }
    whole
}

pub fn moved(mesh: &Mesh, by: DVec3) -> Mesh {
    Mesh { vertices: mesh.vertices.iter().map(|&vertex| vertex + by).collect(), ..mesh.clone() }
}

pub fn flipped(mesh: &Mesh) -> Mesh {
    Mesh { triangles: mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect(), ..mesh.clone() }
}

/// Without the faces that look along `direction`.
pub fn open_toward(mesh: &Mesh, direction: DVec3) -> Mesh {
    let stays = |(_, [a, b, c]): &(_, [DVec3; 3])| (b - a).cross(c - a).normalize().dot(direction) < 0.99;
    let triangles = mesh.triangles.iter().copied().zip(mesh.corners()).filter(stays).map(|kept| kept.0).collect();
    Mesh { triangles, ..mesh.clone() }
}

/// The surface that a line of radii and heights sweeps about Y. Its front is to the right of the line.
pub fn turned_on_lathe(profile: &[(f64, f64)]) -> Mesh {
    const SIDES: u32 = 24;
    let ring = |&(radius, y): &(f64, f64)| {
        (0..SIDES)
            .map(move |side| lift(heading(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES)) * radius, y))
    };
    let quad = |index: u32| {
        let next = index - index % SIDES + (index + 1) % SIDES;
        [[index, next + SIDES, next], [index, index + SIDES, next + SIDES]]
    };
    let triangles = (0..SIDES * (profile.len() as u32 - 1)).flat_map(quad).collect();
    Mesh { vertices: profile.iter().flat_map(ring).collect(), triangles }
}

/// A metre square and 75 cm high, of five loose parts.
pub fn table() -> Mesh {
    let leg = |(x, z)| moved(&cuboid(0.06, 0.71, 0.06), dvec3(x, 0.0, z));
    let legs = [(-0.45, -0.45), (-0.45, 0.45), (0.45, -0.45), (0.45, 0.45)].map(leg);
    joined(&[&legs[..], &[block([-0.5, 0.7, -0.5], [0.5, 0.75, 0.5])]].concat())
}

/// A sheet 20 m square that faces up.
pub fn sheet(height: impl Fn(f64, f64) -> f64) -> Mesh {
    let vertices = [(-10.0, -10.0), (-10.0, 10.0), (10.0, 10.0), (10.0, -10.0)].map(|(x, z)| dvec3(x, height(x, z), z));
    Mesh { vertices: vertices.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

fn surface(name: &str) -> Surface {
    Surface { path: vec![name.into()], ..Surface::default() }
}

pub fn level(nodes: &[(&str, Mesh)]) -> Terrain {
    let facets = nodes
        .iter()
        .zip(0..)
        .flat_map(|(node, surface)| node.1.corners().map(move |corners| Facet { corners, surface }));
    Terrain {
        ground: Ground::new(facets.collect(), Vec::new()),
        surfaces: nodes.iter().map(|node| surface(node.0)).collect(),
    }
}

pub fn flat() -> Terrain {
    flat_with(&[])
}

pub fn flat_with(nodes: &[(&str, Mesh)]) -> Terrain {
    level(&[&[("Ground", sheet(|_, _| 0.0))], nodes].concat())
}

/// A height field with a sample every metre from -10 to 10.
pub fn hills(height: impl Fn(f64, f64) -> f64) -> Terrain {
    let field = HeightField {
        origin: DVec2::splat(-10.0),
        cell_size: DVec2::ONE,
        first: [0, 0],
        columns: 21,
        rows: 21,
        base: 0.0,
        heights: Vec::from_iter((0..21 * 21).map(|i| height(f64::from(i % 21 - 10), f64::from(i / 21 - 10)) as f32))
            .into(),
        split: Split::Main,
        surface: 0,
    };
    Terrain { ground: Ground::new(Vec::new(), vec![field]), surfaces: vec![surface("Ground")] }
}

/// Props of one mesh. Their ids count from zero, and their names are "prop-" and the id in hexadecimal.
#[derive(Clone)]
pub struct Props {
    pub layer: &'static str,
    pub rules: Rules,
    pub shapes: Vec<AssetShape>,
    pub props: Vec<Prop>,
}

impl Props {
    pub fn new(rest: Rest, mesh: &Mesh) -> Self {
        let rules = Rules {
            rest,
            on: vec![Pick::parse("Ground")],
            open_sky: true,
            headroom: 0.0,
            spacing: 0.0,
            settle: true,
            bed_in: rest.usual_bed_in(),
            sink: None,
            role: Role::Scattered,
            may_overlap: false,
            collides_by_shape: false,
            lean: [10.0, 20.0],
            against: Vec::new(),
            siting: Siting::default(),
        };
        Self { layer: "props", rules, shapes: vec![examine(mesh)], props: Vec::new() }
    }

    pub fn with(&self, change: impl FnOnce(&mut Rules)) -> Self {
        let mut props = self.clone();
        change(&mut props.rules);
        props
    }

    pub fn role(&self, role: Role) -> Self {
        self.with(|rules| rules.role = role)
    }

    pub fn at(&self, x: f64, y: f64, z: f64) -> Self {
        self.turned_at(DQuat::IDENTITY, dvec3(x, y, z))
    }

    /// Adds a prop. Its label and its spot are nonsense, which the audit must not believe.
    pub fn turned_at(&self, rotation: DQuat, pivot: DVec3) -> Self {
        let (mut props, offset) = (self.clone(), Vec3::new(4.0, -2.0, 8.0));
        props.props.push(Prop {
            id: self.props.len() as u64,
            spot: pivot - offset.as_dvec3(),
            offset,
            rotation: rotation.as_quat(),
            scale: 1.0,
            stretch: 1.0,
            asset: 0,
            pose: Pose::Piled,
            group: Some(1),
        });
        props
    }

    /// Adds a prop whose lowest vertex is at `height`.
    pub fn lowest_at(&self, mesh: &Mesh, rotation: DQuat, height: f64) -> Self {
        let lowest = mesh.vertices.iter().map(|&vertex| (rotation * vertex).y).fold(f64::MAX, f64::min);
        self.turned_at(rotation, dvec3(0.0, height - lowest, 0.0))
    }

    pub fn batch(&self) -> Batch<'_> {
        let Self { layer, rules, shapes, props } = self;
        Batch { layer, names: Names::Hashed("prop"), rules, shapes, props }
    }

    pub fn verdict(&self, terrain: &Terrain) -> Verdict {
        audit(terrain, &[self.batch()], &[], &Audit::default())
    }

    pub fn faults(&self, terrain: &Terrain) -> Vec<Check> {
        checks(&self.verdict(terrain))
    }

    /// Of these and `others` together, which are of the same layer.
    pub fn faults_with(&self, terrain: &Terrain, others: &Self) -> Vec<Check> {
        checks(&audit(terrain, &[self.batch(), others.batch()], &[], &Audit::default()))
    }

    pub fn of_earlier_layer(&self) -> Self {
        Self { layer: "earlier", ..self.clone() }
    }

    pub fn faults_beside(&self, terrain: &Terrain, neighbours: &Self) -> Vec<Check> {
        checks(&audit(terrain, &[self.batch()], &[neighbours.batch()], &Audit::default()))
    }
}

pub fn checks(verdict: &Verdict) -> Vec<Check> {
    verdict.findings.iter().map(|finding| finding.check).collect()
}

pub fn about_x(degrees: f64) -> DQuat {
    DQuat::from_rotation_x(degrees.to_radians())
}

pub fn about_z(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
