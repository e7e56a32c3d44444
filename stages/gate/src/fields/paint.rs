//! `paint`: one channel of the level's vertex colours, blended across each triangle.

use crate::controls::GroundPoint;
use glam::{DAffine3, Vec3};
use serde::{Deserialize, Serialize};
use strew_geometry::{Facet, Ground, Rect};
use strew_model::{Appearance, Code, Diagnostic, settings::Channel};

/// A triangle within this many metres of a point's height is the one that it is on. Appearances are in single precision.
const SAME_SURFACE: f64 = 0.02;
/// Rec. 709 weights.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paint {
    /// The `surface` of each triangle indexes `corners`.
    triangles: Ground,
    corners: Vec<[f32; 3]>,
}

impl Paint {
    /// Of a whole level, whose files come with their transforms into the world.
    pub fn of(files: &[(&Appearance, DAffine3)], channel: Channel) -> Result<Self, Diagnostic> {
        let value = |[red, green, blue, alpha]: [f32; 4]| match channel {
            Channel::Grey => Vec3::new(red, green, blue).dot(LUMINANCE),
            Channel::Red => red,
            Channel::Green => green,
            Channel::Blue => blue,
            Channel::Alpha => alpha,
        };
        let (mut facets, mut corners) = (Vec::new(), Vec::new());
        for (appearance, transform) in files {
            for part in appearance.parts.iter().filter(|part| !part.colours.is_empty()) {
                let place =
                    |vertex: u32| transform.transform_point3(Vec3::from(part.positions[vertex as usize]).as_dvec3());
                for triangle in &part.triangles {
                    facets.push(Facet { corners: triangle.map(place), surface: corners.len() as u32 });
                    corners.push(triangle.map(|vertex| value(part.colours[vertex as usize])));
                }
            }
        }
        if facets.is_empty() {
            let help = "export the level with its vertex colours, or use a `mask`";
            return Err(Code::NoMatch.error("the level has no vertex colours for `paint` to read").help(help));
        }
        Ok(Self { triangles: Ground::new(facets, Vec::new()), corners })
    }

    pub fn cut(&self, window: Rect) -> Self {
        let (mut facets, mut corners) = (Vec::new(), Vec::new());
        self.triangles.visit_loose_facets(window, |facet| {
            facets.push(Facet { surface: corners.len() as u32, ..facet });
            corners.push(self.corners[facet.surface as usize]);
        });
        Self { triangles: Ground::within(window, facets, Vec::new()), corners }
    }

    /// Zero on ground that has no colours.
    pub(super) fn value(&self, point: &GroundPoint) -> f64 {
        let (mut nearest, mut value) = (SAME_SURFACE, 0.0);
        self.triangles.visit_loose_facets(Rect::around(point.at, 0.0), |facet| {
            if let Some(apart) = facet.height_at(point.at).map(|y| (y - point.y).abs()).filter(|apart| *apart < nearest)
            {
                let [a, b, c] = facet.in_plan().map(|corner| corner - point.at);
                let areas = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                let corners = Vec3::from(self.corners[facet.surface as usize]).as_dvec3();
                (nearest, value) = (apart, areas.dot(corners) / areas.element_sum());
            }
        });
        value
    }
}
