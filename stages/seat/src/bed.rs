//! Beds finished props into the ground.

use strew_model::{Census, Placed, Pose, Seated};

/// Sinks each prop by `bed_in` of its size, so that no daylight shows under it.
pub fn bed<'a>(seated: impl Iterator<Item = &'a Seated>, bed_in: f64) -> Placed {
    let (mut census, mut poses) = (Census::default(), [0; Pose::ALL.len()]);
    let lowered = |seated: &Seated| {
        let (mut prop, depth) = (seated.prop, seated.bed_depth(bed_in));
        match prop.pose {
            // Each of these is borne from below.
            Pose::Resting | Pose::Standing | Pose::Placed | Pose::Planted | Pose::Piled | Pose::Leaning => {
                prop.offset.y -= depth as f32
            }
            Pose::Attached => prop.offset += (seated.toward_face() * depth).as_vec3(),
        }
        poses[prop.pose as usize] += 1;
        census.note_gap(prop.pose, f64::from(seated.gap) - depth);
        prop
    };
    let props = seated.map(lowered).collect();
    census.poses = Pose::ALL.into_iter().zip(poses).filter(|&(_, count)| count > 0).collect();
    Placed { props, census }
}
