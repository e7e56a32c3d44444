//! What import measures of each prop. Lengths are metres at scale 1, after the family's `unit` and `up`.

use crate::{Pose, settings::Rest};
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, Collider, Hull};

/// A way that a prop can lie on level ground without tipping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StableFace {
    /// Turns the prop so that this face is down. A lying prop's length then runs along X.
    pub rotation: DQuat,
    /// The sides of its support, in plan after `rotation`: the way out over each, and the gradient that tips it there.
    pub sides: Vec<(DVec2, f64)>,
    /// The least of those gradients.
    pub margin: f64,
    pub pose: Pose,
    /// For a detailed prop: a hull that is true within 30 degrees of this face and rough elsewhere, to settle it with.
    pub sketch: Option<Hull>,
}

/// A separate piece of a prop that was modelled on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Its lowest vertices, all of which must reach the ground when it is planted. Their outline comes first.
    pub sole: Vec<DVec3>,
    /// The rest of those, and points along its long edges. On a plane they are under the ground if `sole` is.
    pub inner: Vec<DVec3>,
}

/// The measurements of one asset, by which the generator poses and seats it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The corners of its box.
    pub low: DVec3,
    pub high: DVec3,
    pub triangles: u32,
    pub hull: Hull,
    /// Its real triangles.
    pub collider: Collider,
    /// As a solid in the shape of its hull.
    pub centre_of_mass: DVec3,
    pub volume: f64,
    /// The centre of mass and the area of its surface.
    pub shell_centre: DVec3,
    pub area: f64,
    /// Turns it so that its long axis is +Y, foot down, and its broad sides face along Z.
    pub upright: DQuat,
    /// The directions in which the hull is about its thinnest, the very thinnest first.
    pub short_axes: Vec<DVec3>,
    /// The faces that it can lie on with its shortest axis up.
    pub resting: Vec<StableFace>,
    /// The face that it stands on, if it could stand.
    pub standing: Option<StableFace>,
    /// The face that it was modelled on, if it stays on it.
    pub base: Option<StableFace>,
    pub pieces: Vec<Piece>,
    /// The corners of the outline of all soles together.
    pub foot: Vec<DVec3>,
    /// The width of the widest sole.
    pub foot_size: f64,
}

impl Measure {
    pub fn bounds(&self) -> Bounds {
        Bounds { low: self.low, high: self.high }
    }

    pub fn size(&self) -> DVec3 {
        self.high - self.low
    }

    /// As much as seating needs to know of it when it is so many times as long along X. It keeps only its base.
    pub fn stretched(&self, stretch: f64) -> Self {
        let by = DVec3::new(stretch, 1.0, 1.0);
        let all = |points: &[DVec3]| Vec::from_iter(points.iter().map(|&point| point * by));
        Self {
            low: self.low * by,
            high: self.high * by,
            hull: Hull::of(&all(&self.hull.vertices)),
            collider: self.collider.stretched(stretch).clone(),
            centre_of_mass: self.centre_of_mass * by,
            volume: self.volume * stretch,
            shell_centre: self.shell_centre * by,
            short_axes: self.short_axes.clone(),
            base: self.base.clone().map(|base| StableFace { sketch: None, ..base }),
            pieces: self
                .pieces
                .iter()
                .map(|piece| Piece { sole: all(&piece.sole), inner: all(&piece.inner) })
                .collect(),
            foot: all(&self.foot),
            resting: Vec::new(),
            standing: None,
            ..*self
        }
    }

    /// The points whose outline, seen from above, is the prop's footprint.
    pub fn footprint_points(&self, rest: Rest) -> &[DVec3] {
        match rest {
            Rest::Fallen | Rest::Placed | Rest::Leaning | Rest::Attached => &self.hull.vertices,
            Rest::Planted => &self.foot,
        }
    }
}

/// A family's measurements. Artifacts refer to an asset by its position here, which follows its path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub assets: Vec<Measure>,
}
