//! What a prop of few triangles hides from straight above. This is several times as quick as a ray for each point.
//!
//! Its box in plan is cut into columns and rows, each with a bit for every triangle that reaches into it. Only those in
//! both the column and the row of a point are tested.

use glam::{DAffine3, DVec2, DVec3};
use strew_geometry::{Facet, Rect, plan};
use strew_model::Mesh;

type Triangles = u128;

/// More would narrow the search further, but take longer to fill.
const BANDS: usize = 16;

pub(super) struct Shadow {
    facets: Vec<Facet>,
    bounds: Rect,
    bands_per_metre: DVec2,
    /// The columns, then the rows.
    bands: [[Triangles; BANDS]; 2],
    /// The triangle that hid the last point, and so is likeliest to hide the next.
    last: usize,
}

impl Shadow {
    /// None if the mesh has too many triangles.
    pub fn of(mesh: &Mesh, transform: DAffine3) -> Option<Self> {
        (1..=Triangles::BITS as usize).contains(&mesh.triangles.len()).then_some(())?;
        let vertices = Vec::from_iter(mesh.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        let facet = |&[a, b, c]: &[u32; 3]| Facet {
            corners: [vertices[a as usize], vertices[b as usize], vertices[c as usize]],
            surface: 0,
        };
        let bounds = Rect::of(vertices.iter().copied().map(plan));
        let (facets, bands_per_metre) = (mesh.triangles.iter().map(facet).collect(), BANDS as f64 / bounds.size());
        let mut shadow = Self { facets, bounds, bands_per_metre, bands: [[0; BANDS]; 2], last: 0 };
        // Each triangle flips its bit at its first band and after its last, and a running XOR fills in between.
        let mut flips: [[Triangles; BANDS + 1]; 2] = [[0; BANDS + 1]; 2];
        for (number, own) in shadow.facets.iter().map(Facet::bounds).enumerate() {
            let (first, last) = (shadow.bands_at(own.min), shadow.bands_at(own.max));
            for (axis, flips) in flips.iter_mut().enumerate() {
                flips[first[axis]] ^= 1 << number;
                flips[last[axis] + 1] ^= 1 << number;
            }
        }
        for (bands, flips) in shadow.bands.iter_mut().zip(flips) {
            let mut held = 0;
            for (band, flip) in bands.iter_mut().zip(flips) {
                held ^= flip;
                *band = held;
            }
        }
        Some(shadow)
    }

    #[inline]
    fn bands_at(&self, point: DVec2) -> [usize; 2] {
        let at = (point - self.bounds.min) * self.bands_per_metre;
        [(at.x as u32 as usize).min(BANDS - 1), (at.y as u32 as usize).min(BANDS - 1)]
    }

    /// Whether any triangle is over `point`.
    #[inline]
    pub fn hides(&mut self, point: DVec3) -> bool {
        if !self.bounds.contains(plan(point)) {
            return false;
        }
        let is_over = |number: usize| self.facets[number].height_at(plan(point)).is_some_and(|y| y >= point.y);
        if is_over(self.last) {
            return true;
        }
        let [column, row] = self.bands_at(plan(point));
        let mut near = self.bands[0][column] & self.bands[1][row];
        while near != 0 {
            let number = near.trailing_zeros() as usize;
            if is_over(number) {
                self.last = number;
                return true;
            }
            near &= near - 1;
        }
        false
    }
}
