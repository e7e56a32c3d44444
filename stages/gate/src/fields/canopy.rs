//! `canopy`: how far a point is under the crown of an earlier prop. A crown is a disc as wide as the prop's box.

use crate::controls::GroundPoint;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;
use strew_geometry::{PlanGrid, Rect, plan};
use strew_model::{Occupants, Seated};

/// Cover falls from 1 to 0 over this outer share of a crown's radius.
const THIN_SHARE: f64 = 0.4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Crown {
    centre: DVec2,
    radius: f64,
    /// Ground above or below these heights is on another storey.
    span: [f64; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crowns {
    crowns: Vec<Crown>,
    window: Rect,
    #[serde(skip)]
    grid: OnceLock<PlanGrid>,
}

impl Crown {
    fn of(props: &Occupants, seated: &Seated) -> Self {
        let (asset, prop) = (&props.catalogue.assets[usize::from(seated.prop.asset)], seated.prop);
        let centre = plan(prop.transform().transform_point3(asset.low.midpoint(asset.high)));
        let radius = plan(asset.size()).element_sum() / 4.0 * f64::from(prop.scale);
        // On a hillside the ground under a crown falls by up to its width.
        Self { centre, radius, span: [prop.spot.y - 2.0 * radius, prop.spot.y + f64::from(seated.height)] }
    }

    fn bounds(&self) -> Rect {
        Rect::around(self.centre, self.radius)
    }
}

impl Crowns {
    /// Those that reach over `window`.
    pub fn of(earlier: &[Occupants], window: Rect) -> Self {
        let all = earlier.iter().flat_map(|props| props.seated.iter().map(move |seated| Crown::of(props, seated)));
        Self { crowns: all.filter(|crown| crown.bounds().overlaps(window)).collect(), window, grid: OnceLock::new() }
    }

    pub(super) fn cover(&self, point: &GroundPoint) -> f64 {
        let grid =
            self.grid.get_or_init(|| PlanGrid::new(self.crowns.len(), self.window, |it| self.crowns[it].bounds()));
        let near = grid.at(point.at).iter().map(|&index| &self.crowns[index as usize]);
        let overhead = near.filter(|crown| (crown.span[0]..crown.span[1]).contains(&point.y));
        let depths = overhead.map(|crown| (1.0 - crown.centre.distance(point.at) / crown.radius) / THIN_SHARE);
        depths.fold(0.0, f64::max).min(1.0)
    }
}
