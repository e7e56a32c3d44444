//! A placed or planted prop that does not face the angle or the point that it was given. The threshold is the slack, in
//! degrees, beyond the layer's jitter.

use super::{Definition, Fault};
use crate::{Role, subject::Subject};
use strew_geometry::{lift, plan};
use strew_model::{
    Check,
    settings::{Aim, Landmark, Rest},
};

pub(super) const CHECK: Definition = Definition {
    check: Check::Facing,
    threshold: 5.0,
    applies: |rules| {
        rules.siting.facing.is_some()
            && rules.role == Role::Scattered
            && matches!(rules.rest, Rest::Placed | Rest::Planted)
    },
    follows_from: &[Check::Propped],
    measure,
};

fn measure(subject: &Subject, slack: f64) -> Option<Fault> {
    let (body, heading) = (subject.body, subject.body.rules().siting.facing.as_ref()?);
    let centre = body.believed_spot().map_or(body.centre(), plan);
    let wanted = match heading.aim.as_ref()? {
        Aim::Angle(degrees) => strew_geometry::heading((90.0 - degrees).to_radians()),
        // From so near, the direction depends on just where the prop's centre is taken to be.
        Aim::Toward(Landmark::Point(point)) | Aim::Away(Landmark::Point(point)) if body.bounds.contains(*point) => {
            return None;
        }
        Aim::Toward(Landmark::Point(point)) => point - centre,
        Aim::Away(Landmark::Point(point)) => centre - point,
        _ => return None,
    };
    let (front, up) = (plan(body.transform.matrix3.z_axis), body.transform.matrix3.y_axis.normalize());
    let value = libm::atan2(front.perp_dot(wanted).abs(), front.dot(wanted)).to_degrees();
    // Seen from above, a prop that is tilted has turned, by up to about half of its tilt.
    let limit = heading.jitter + slack + libm::acos(up.y.min(1.0)).to_degrees() / 2.0;
    (value > limit).then(|| Fault {
        at: lift(body.centre(), body.bottom),
        value,
        limit,
        badness: value - limit,
        message: format!("faces {value:.0} degrees away from its `facing`"),
        mend: "turn it".into(),
    })
}
