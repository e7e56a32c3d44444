//! How large a prop is, and the tolerances that follow from that.

use super::SceneProp;
use crate::{AssetShape, tolerance::VISIBLE};
use glam::DVec3;
use strew_geometry::Bounds;

/// A gap shows once it is this share of a prop's longest side, which is three pixels of a prop that is a hundred across.
const GAP_SHARE: f64 = 0.03;
/// The ragged underside of a rock or a plant hides a gap of this share.
const NATURAL_GAP_SHARE: f64 = 0.06;
/// In metres. Less reads as a contact shadow, and more shows under anything, since a player walks up to a large prop too.
const GAPS_THAT_SHOW: [f64; 2] = [0.015, 0.1];
/// People who place by eye push a prop this share of its size into what it touches, and nobody notices.
const DEPTH_SHARE: f64 = 0.1;
/// A prop whose thinnest side is under this share of the next is a panel, such as a picture or a door.
const PANEL: f64 = 0.25;
/// A surface is this many times as wide as what is set on it. A board need only be so one way, and nearly as wide the other.
const BROAD: f64 = 1.5;
const NEARLY: f64 = 0.7;
/// A prop that is this many times as long as another is furniture or a wall to it, and no peer.
pub(super) const FAR_LARGER: f64 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub bounds: Bounds,
    /// The sides of the box along its own axes, the shortest first.
    pub sides: [f64; 3],
    /// The direction of the shortest.
    pub thin_axis: DVec3,
    gap_share: f64,
}

impl Size {
    pub fn of(shape: &AssetShape, found: &SceneProp) -> Self {
        let (prop, gap_share) = (&found.prop, if found.is_natural { NATURAL_GAP_SHARE } else { GAP_SHARE });
        let (transform, mut bounds) = (prop.transform(), Bounds::EMPTY);
        for axis in 0..3 {
            [bounds.low[axis], bounds.high[axis]] =
                shape.graph.span(transform.matrix3.row(axis)).map(|end| end + transform.translation[axis]);
        }
        let (scale, thinnest) = (f64::from(prop.scale), shape.short_axes.first().copied().unwrap_or(DVec3::Y));
        let mut sides = (shape.size * scale).to_array();
        sides.sort_by(f64::total_cmp);
        sides[0] = sides[0].min(shape.graph.width(thinnest) * scale);
        Self { bounds, sides, thin_axis: prop.turn() * thinnest, gap_share }
    }

    pub fn height(&self) -> f64 {
        self.bounds.size().y
    }

    /// The least gap under it that a player would see.
    pub fn visible_gap(&self) -> f64 {
        (self.gap_share * self.sides[2]).clamp(GAPS_THAT_SHOW[0], GAPS_THAT_SHOW[1])
    }

    /// The least depth in the ground that a player would see.
    pub fn visible_sinking(&self) -> f64 {
        VISIBLE + DEPTH_SHARE * self.height()
    }

    /// The least depth in a wall or another prop that a player would see.
    pub fn visible_overlap(&self) -> f64 {
        VISIBLE + DEPTH_SHARE * self.sides[1]
    }

    /// Whether it is broad enough to be a surface that another prop is set on, and not a part that is joined to it.
    pub fn is_surface_for(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|size| size.bounds.in_plan().size());
        let is_flat = self.height() < PANEL * own.min_element();
        let is_wider = if is_flat {
            own.min_element() > NEARLY * theirs.min_element()
        } else {
            own.min_element() > BROAD * theirs.min_element()
        };
        is_wider && own.max_element() > if is_flat { BROAD } else { 1.0 } * theirs.max_element()
    }

    pub fn is_far_larger_than(&self, other: &Self) -> bool {
        self.sides[2] > FAR_LARGER * other.sides[2]
    }

    /// Whether it is thin enough to have been leant on something.
    pub fn may_lean(&self) -> bool {
        self.sides[0] < self.height() / 2.0
    }

    pub fn is_panel(&self) -> bool {
        self.sides[0] < PANEL * self.sides[1]
    }

    /// Whether it is a panel that is nearer to upright than to flat.
    pub fn is_upright_panel(&self) -> bool {
        self.is_panel() && self.thin_axis.y.abs() < std::f64::consts::FRAC_1_SQRT_2
    }
}
