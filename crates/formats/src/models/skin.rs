//! Linear blend skinning, whatever the format.

use glam::{DAffine3, DMat3, DVec3};

/// The weighted mean of the joints that move one vertex.
#[derive(Clone, Copy)]
pub struct Blend {
    sum: DAffine3,
    weight: f64,
}

impl Blend {
    pub const NONE: Self = Self { sum: DAffine3::ZERO, weight: 0.0 };

    pub fn add(&mut self, joint: DAffine3, weight: f64) {
        self.sum.matrix3 += joint.matrix3 * weight;
        self.sum.translation += joint.translation * weight;
        self.weight += weight;
    }

    /// The mean, or `unweighted` if no joint has a share.
    pub fn or(self, unweighted: DAffine3) -> DAffine3 {
        let Self { sum, weight } = self;
        if weight > 0.0 {
            DAffine3::from_mat3_translation(sum.matrix3 / weight, sum.translation / weight)
        } else {
            unweighted
        }
    }
}

/// Moves each point by its own transform, if there are any.
pub fn move_points(points: &mut [DVec3], transforms: &[DAffine3]) {
    points.iter_mut().zip(transforms).for_each(|(point, transform)| *point = transform.transform_point3(*point));
}

/// The matrix that turns normals as `transform` turns their faces. It does not keep their length.
pub fn normal_matrix(transform: DAffine3) -> DMat3 {
    // The cofactors turn normals as the inverse transpose does, and still exist when an axis is scaled to zero.
    let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
    let cofactors = DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    if strew_model::mirrors(transform) { -cofactors } else { cofactors }
}
