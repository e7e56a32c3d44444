//! The list of changed transforms.

use glam::{DAffine3, DQuat, DVec3};
use serde::Serialize;
use strew_export::name_cell;
use strew_geometry::{floor, plan};
use strew_import::FoundProp;
use strew_model::Check;

/// Numbers are written to seven decimals, which hides the rounding of the arithmetic.
const STEPS_PER_UNIT: f64 = 1e7;

/// A prop that has moved, with its node's new transform in the world.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub id: String,
    /// Empty if it only moved with another.
    pub mended: Vec<Check>,
    /// The mended prop that it moved with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carried_by: Option<String>,
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// How its pivot moved, in metres.
    pub moved: DVec3,
    /// In degrees.
    pub turned: f64,
    /// How its middle moved. A pivot that is far off travels a long way in a small turn.
    #[serde(skip)]
    travel: DVec3,
}

impl Change {
    /// `middle` is where the middle of the prop has come to.
    pub(super) fn new(
        prop: &FoundProp,
        motion: DAffine3,
        middle: DVec3,
        mended: Vec<Check>,
        carried_by: Option<String>,
    ) -> Self {
        let (scale, rotation, position) = (motion * prop.frame).to_scale_rotation_translation();
        let turn = DQuat::from_mat3(&motion.matrix3);
        let turned = 2.0 * libm::atan2(turn.xyz().length(), turn.w.abs()).to_degrees();
        let moved = position - prop.frame.translation;
        Self {
            id: prop.name.clone(),
            mended,
            carried_by,
            position,
            rotation: rotation.normalize(),
            scale,
            moved,
            turned,
            travel: middle - motion.inverse().transform_point3(middle),
        }
    }

    /// What was done, in words.
    pub fn action(&self) -> String {
        /// In metres and degrees. Less than this would be written as nothing.
        const LEAST_MOVE: f64 = 5e-4;
        const LEAST_TURN: f64 = 0.5;
        let (rise, aside) = (self.travel.y, plan(self.travel).length());
        let actions = [
            (self.turned >= LEAST_TURN).then(|| format!("turned {:.0}°", self.turned)),
            (rise >= LEAST_MOVE).then(|| format!("raised {:.1} cm", 100.0 * rise)),
            (-rise >= LEAST_MOVE).then(|| format!("lowered {:.1} cm", -100.0 * rise)),
            (aside >= LEAST_MOVE).then(|| format!("moved {:.1} cm sideways", 100.0 * aside)),
        ];
        Vec::from_iter(actions.into_iter().flatten()).join(", ")
    }
}

pub(super) fn csv(changes: &[Change]) -> String {
    let mut text = String::from("id,mended,x,y,z,qx,qy,qz,qw,sx,sy,sz,dx,dy,dz,turned\n");
    for Change { id, mended, position, rotation, scale, moved, turned, .. } in changes {
        let numbers =
            [&position.to_array()[..], &rotation.to_array(), &scale.to_array(), &moved.to_array(), &[*turned]];
        let numbers: Vec<String> = numbers
            .concat()
            .into_iter()
            .map(|value| (floor(value * STEPS_PER_UNIT + 0.5) as f64 / STEPS_PER_UNIT).to_string())
            .collect();
        let mended: Vec<&str> = mended.iter().map(|check| check.name()).collect();
        text += &format!("{},{},{}\n", name_cell(id), mended.join(" "), numbers.join(","));
    }
    text
}
