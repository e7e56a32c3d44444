//! A prop on its way through the stages.

use crate::{Reason, named::named_enum};
use glam::{DQuat, DVec2, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::packed;

named_enum! {
    /// Which way up a prop is.
    Pose {
        Resting = "resting",
        Standing = "standing",
        Placed = "placed",
        Planted = "planted",
        /// A member of a stack, heap, column or fill, which may lie at any angle.
        Piled = "piled",
        /// With its foot on the ground and its upper part against a wall or a prop.
        Leaning = "leaning",
        /// Fixed to a face.
        Attached = "attached",
    }
}

/// A point in plan that asks to pass the gate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: u64,
    pub at: DVec2,
    pub rank: f32,
    /// Chooses among storeys: the nearest to this height.
    pub height: Option<f64>,
    pub group: Option<u64>,
    /// Radians about +Y.
    pub yaw: Option<f32>,
    pub choice: Option<Choice>,
}

/// The prop that a pattern measured a place for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub draw: Draw,
    /// Without one, the orient stage turns it.
    pub rotation: Option<Quat>,
}

/// A point of allowed ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub id: u64,
    pub at: DVec3,
    pub normal: Vec3,
    /// Lower ranks come first, and ties go to the lower id.
    pub rank: f32,
    pub group: Option<u64>,
    /// The node that it is on, under `count_each`.
    pub home: Option<u64>,
    pub yaw: Option<f32>,
}

impl Spot {
    #[inline]
    pub fn frame(&self) -> SpotFrame {
        SpotFrame { origin: self.at, normal: self.normal.as_dvec3(), yaw: self.yaw.map(f64::from) }
    }
}

/// A spot's own coordinate frame, with the surface's normal for Y. It is all that a way of resting is told of where a
/// prop goes, and the normal may point in any direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpotFrame {
    pub origin: DVec3,
    /// Out of the surface. Its length is one only to single precision.
    pub normal: DVec3,
    /// The turn about Y that the spot prescribes, in radians. Without one, a prop may face any way.
    pub yaw: Option<f64>,
}

impl SpotFrame {
    #[inline]
    pub fn unit_normal(&self) -> DVec3 {
        self.normal.normalize()
    }

    /// The shortest rotation that takes +Y to the normal.
    #[inline]
    pub fn tilt(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::Y, self.unit_normal())
    }
}

/// Why a spot got no prop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub id: u64,
    pub at: DVec3,
    pub rank: f32,
    pub reason: Reason,
    /// By how much it missed, in the rule's own unit; zero when there is no such measure.
    pub by: f32,
    /// The node in the way.
    pub node: Option<Box<str>>,
}

impl Refusal {
    pub fn of(spot: &Spot, reason: Reason) -> Self {
        Self { id: spot.id, at: spot.at, rank: spot.rank, reason, by: 0.0, node: None }
    }
}

/// What the gate made of a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GatedSpots {
    #[serde(with = "packed")]
    pub spots: Vec<Spot>,
    /// How many props these spots should give after spacing, in millionths so that tiles add up exactly.
    #[serde(rename = "promise")]
    pub expected_millionths: u64,
    pub refused: Vec<Refusal>,
    /// One for each spot, if their pattern chose its own props.
    pub choices: Vec<Choice>,
}

/// What goes on a spot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    pub asset: u16,
    pub scale: f32,
    /// As for [`Prop`].
    pub stretch: f32,
    /// The stand that it belongs to.
    pub group: Option<u64>,
}

/// One entry for each spot; `None` where no asset suits.
pub type Draws = Vec<Option<Draw>>;
/// The same as an artifact.
pub type PackedDraws = packed::ListWithGaps<Draw>;

/// Which way up a prop goes on a spot, taking the ground there to be a plane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attitude {
    pub rotation: Quat,
    pub pose: Pose,
    /// How much steeper the ground must be able to get, as a gradient, before it tips.
    pub margin: f32,
}

/// One entry for each spot; `None` where nothing would stay.
pub type Attitudes = Vec<Option<Attitude>>;
/// The same as an artifact.
pub type PackedAttitudes = packed::ListWithGaps<Attitude>;

/// An asset under a transform.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    pub id: u64,
    /// The centre of its footprint, on the ground. The tile that owns this point owns the prop.
    pub spot: DVec3,
    /// From `spot` to the asset's pivot.
    pub offset: Vec3,
    pub rotation: Quat,
    pub scale: f32,
    /// A further scale along its own X, across its front. It is one for all but the pieces of a run.
    pub stretch: f32,
    /// Indexes the family's assets.
    pub asset: u16,
    pub pose: Pose,
    pub group: Option<u64>,
}

impl Prop {
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.spot + self.offset.as_dvec3()
    }

    #[inline]
    pub fn turn(&self) -> DQuat {
        self.rotation.as_dquat().normalize()
    }

    /// The transform from the asset's space into the world.
    #[inline]
    pub fn transform(&self) -> glam::DAffine3 {
        let mut matrix3 = glam::DMat3::from_quat(self.turn()) * f64::from(self.scale);
        matrix3.x_axis *= f64::from(self.stretch);
        glam::DAffine3 { matrix3, translation: self.position() }
    }
}

/// The id that people see, such as `litter-3fa9c2d1e07b55a0`.
pub fn prop_name(layer_id: &str, id: u64) -> String {
    format!("{layer_id}-{id:016x}")
}

/// The layer's id and the number in a [`prop_name`], if that is what `name` is.
pub fn split_prop_name(name: &str) -> Option<(&str, u64)> {
    let (layer_id, digits) = name.rsplit_once('-')?;
    let is_number = digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    Some((layer_id, u64::from_str_radix(digits, 16).ok().filter(|_| is_number)?))
}

/// A prop that touches the ground and is not yet bedded in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seated {
    pub prop: Prop,
    pub rank: f32,
    pub home: Option<u64>,
    /// No part of the footprint is farther from `prop.spot`.
    pub radius: f32,
    /// Its top, from `prop.spot`.
    pub height: f32,
    /// The length that `bed_in` is a fraction of.
    pub bed: f32,
    /// The least height of any part of it above the ground, or if it is attached, above its spot.
    pub gap: f32,
    /// The gap that is left where a planted foot spans a hollow, or where only the hull of a prop touches the ground.
    pub daylight: f32,
}

impl Seated {
    /// In metres. Less daylight than this does not show.
    pub const LEAST_DAYLIGHT: f64 = 0.0099;

    /// How far it is lowered: by `bed_in` of its size, or further if that would leave daylight under it.
    #[inline]
    pub fn bed_depth(&self, bed_in: f64) -> f64 {
        let (depth, daylight) = (bed_in * f64::from(self.bed), f64::from(self.daylight));
        if daylight - depth < Self::LEAST_DAYLIGHT { depth } else { daylight }
    }
}

/// A list of seated props as the cache holds it.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct PackedSeated(#[serde(with = "packed")] pub Vec<Seated>);

impl std::ops::Deref for PackedSeated {
    type Target = Vec<Seated>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// What seating made of a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seats {
    #[serde(with = "packed")]
    pub seated: Vec<Seated>,
    pub refused: Vec<Refusal>,
}

impl Seats {
    /// Holds every footprint.
    pub fn extent(&self) -> strew_geometry::Rect {
        use strew_geometry::{Rect, plan};
        self.seated
            .iter()
            .fold(Rect::EMPTY, |all, it| all.union(Rect::around(plan(it.prop.spot), f64::from(it.radius))))
    }

    pub fn append(&mut self, other: Self) {
        self.seated.extend(other.seated);
        self.refused.extend(other.refused);
    }
}

/// Counts of poses and gaps. The generator and the audit each make one, and the two must agree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    pub poses: BTreeMap<Pose, u64>,
    /// The least and greatest gap under the props that are resting, standing or placed.
    pub gaps: Option<[f64; 2]>,
}

impl Census {
    #[inline]
    pub fn count(&mut self, pose: Pose, gap: f64) {
        *self.poses.entry(pose).or_default() += 1;
        self.note_gap(pose, gap);
    }

    /// Takes in the gap of a prop that is counted in some other way.
    #[inline]
    pub fn note_gap(&mut self, pose: Pose, gap: f64) {
        match pose {
            Pose::Resting | Pose::Standing | Pose::Placed => self.widen([gap, gap]),
            Pose::Planted | Pose::Piled | Pose::Leaning | Pose::Attached => {}
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.poses.iter().for_each(|(pose, count)| *self.poses.entry(*pose).or_default() += count);
        other.gaps.into_iter().for_each(|gaps| self.widen(gaps));
    }

    #[inline]
    fn widen(&mut self, [low, high]: [f64; 2]) {
        self.gaps = Some(self.gaps.map_or([low, high], |own| [own[0].min(low), own[1].max(high)]));
    }
}

/// The finished props of one family on a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    #[serde(with = "packed")]
    pub props: Vec<Prop>,
    /// What the generator takes their poses and gaps to be.
    pub census: Census,
}
