//! Quickhull (Barber, Dobkin and Huhdanpaa) on an integer lattice. Its predicates are exact, so it neither fails nor
//! varies by platform.

use crate::Bounds;
use glam::DVec3;

/// Lattice steps from the centre of the points to their farthest side; f32 input has no more precision.
const STEPS: f64 = (1u32 << 24) as f64;
/// How many steps thick a flat, straight or single-point input is made.
const PADDING: f64 = 64.0;
/// In metres. It gives the lattice a size when all the points are one.
const LEAST_HALF_SIZE: f64 = 1e-6;

type Point = [i64; 3];

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn dot(a: Point, b: Point) -> i128 {
    (0..3).map(|axis| i128::from(a[axis]) * i128::from(b[axis])).sum()
}

fn to_vector(point: Point) -> DVec3 {
    DVec3::from_array(point.map(|value| value as f64))
}

/// How a face is joined to the rest of the hull.
#[derive(Clone, Copy)]
struct Joins {
    corners: [usize; 3],
    /// The face across the side that starts at each corner.
    neighbours: [usize; 3],
}

struct Face {
    joins: Joins,
    normal: Point,
    outside: Vec<usize>,
    alive: bool,
}

struct Builder<'a> {
    points: &'a [Point],
    faces: Vec<Face>,
    /// For each point on the latest horizon, the new face whose first side starts there.
    fan: Vec<usize>,
}

impl Builder<'_> {
    fn height(&self, face: usize, point: usize) -> i128 {
        let face = &self.faces[face];
        dot(face.normal, minus(self.points[point], self.points[face.joins.corners[0]]))
    }

    /// Adds faces and hands each of `unassigned` to the first that can see it.
    fn add(&mut self, faces: impl IntoIterator<Item = Joins>, unassigned: impl IntoIterator<Item = usize>) {
        let first = self.faces.len();
        for joins in faces {
            let [a, b, c] = joins.corners.map(|corner| self.points[corner]);
            self.faces.push(Face { joins, normal: cross(minus(b, a), minus(c, a)), outside: Vec::new(), alive: true });
        }
        for point in unassigned {
            if let Some(face) = (first..self.faces.len()).find(|&face| self.height(face, point) > 0) {
                self.faces[face].outside.push(point);
            }
        }
    }

    /// Adds the farthest point outside a face, replacing all the faces that see it with a fan to their horizon.
    fn grow(&mut self, start: usize) {
        let farthest = self.faces[start].outside.iter().max_by_key(|&&point| self.height(start, point));
        let Some(&apex) = farthest else { return };
        let (mut open, mut horizon, mut unassigned) = (vec![start], Vec::new(), Vec::new());
        self.faces[start].alive = false;
        while let Some(face) = open.pop() {
            unassigned.append(&mut self.faces[face].outside);
            let Joins { corners, neighbours } = self.faces[face].joins;
            for ((a, b), other) in crate::polygon::sides(&corners).zip(neighbours) {
                if self.height(other, apex) <= 0 {
                    horizon.push(Joins { corners: [a, b, apex], neighbours: [other; 3] });
                } else if std::mem::replace(&mut self.faces[other].alive, false) {
                    open.push(other);
                }
            }
        }
        self.link(&mut horizon);
        self.add(horizon, unassigned);
    }

    /// Joins the faces of a fan that is about to be added to each other, and to those beyond their first sides.
    fn link(&mut self, fan: &mut [Joins]) {
        let first = self.faces.len();
        for (new, &Joins { corners: [from, to, _], neighbours: [beyond, ..] }) in (first..).zip(fan.iter()) {
            self.fan[from] = new;
            let Joins { corners, neighbours } = &mut self.faces[beyond].joins;
            (0..3).filter(|&side| corners[side] == to).for_each(|side| neighbours[side] = new);
        }
        for index in 0..fan.len() {
            let next = self.fan[fan[index].corners[1]];
            (fan[index].neighbours[1], fan[next - first].neighbours[2]) = (next, first + index);
        }
    }
}

/// Four points that span a volume, or a direction in which the points have no extent.
fn simplex(points: &[Point]) -> Result<[usize; 4], DVec3> {
    let farthest = |measure: &dyn Fn(Point) -> i128| {
        let values = points.iter().map(|&point| measure(minus(point, points[0])));
        values.enumerate().max_by_key(|&(_, value)| value).filter(|&(_, value)| value > 0).map(|(index, _)| index)
    };
    let b = farthest(&|offset| dot(offset, offset)).ok_or(DVec3::X)?;
    let along = minus(points[b], points[0]);
    let c = farthest(&|offset| dot(cross(along, offset), cross(along, offset)))
        .ok_or_else(|| to_vector(along).normalize().any_orthonormal_vector())?;
    let normal = cross(along, minus(points[c], points[0]));
    let d = farthest(&|offset| dot(normal, offset).abs()).ok_or_else(|| to_vector(normal).normalize())?;
    Ok(if dot(normal, minus(points[d], points[0])) < 0 { [0, b, c, d] } else { [0, c, b, d] })
}

/// The hull's vertices, and its triangles with their outward unit normals.
pub(crate) fn quickhull(input: &[DVec3]) -> (Vec<DVec3>, Vec<([u32; 3], DVec3)>) {
    let input = if input.is_empty() { &[DVec3::ZERO] } else { input };
    let bounds = Bounds::of(input.iter().copied());
    let (centre, step) = (bounds.centre(), (bounds.size().max_element() / 2.0).max(LEAST_HALF_SIZE) / STEPS);
    let mut exact = input.to_vec();
    let (points, [a, b, c, d]) = loop {
        let snap = |point: &DVec3| ((*point - centre) / step).to_array().map(|value| crate::floor(value + 0.5));
        exact.sort_by(|a, b| snap(a).cmp(&snap(b)).then(a.element_sum().total_cmp(&b.element_sum())));
        exact.dedup_by_key(|point| snap(point));
        let points: Vec<Point> = exact.iter().map(snap).collect();
        match simplex(&points) {
            Ok(corners) => break (points, corners),
            Err(flat) => exact.extend(exact.clone().into_iter().map(|point| point + flat * step * PADDING)),
        }
    };
    let mut builder = Builder { points: &points, faces: Vec::new(), fan: vec![0; points.len()] };
    let tetrahedron = [[[a, b, c], [1, 2, 3]], [[a, d, b], [3, 2, 0]], [[b, d, c], [1, 3, 0]], [[c, d, a], [2, 1, 0]]];
    builder.add(tetrahedron.map(|[corners, neighbours]| Joins { corners, neighbours }), 0..points.len());
    let mut next = 0;
    while next < builder.faces.len() {
        builder.grow(next);
        next += 1;
    }
    let alive = || builder.faces.iter().filter(|face| face.alive);
    let mut used: Vec<usize> = alive().flat_map(|face| face.joins.corners).collect();
    used.sort_unstable();
    used.dedup();
    let mut numbers = vec![0; points.len()];
    used.iter().zip(0..).for_each(|(&point, number)| numbers[point] = number);
    let renumber = |corner: usize| numbers[corner];
    let faces = alive().map(|face| (face.joins.corners.map(renumber), to_vector(face.normal).normalize())).collect();
    (used.iter().map(|&index| exact[index]).collect(), faces)
}
