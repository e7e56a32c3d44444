//! The generator's count of poses and gaps, held against the audit's.

use crate::scene::*;
use strew_audit::{Role, compare_censuses};
use strew_model::{Census, Pose, settings::Rest};

/// What the comparison says when the generator claims these poses and gaps for `props`.
fn complaint(props: &Props, claims: &[(Pose, f64)]) -> Option<String> {
    let (mut props, mut claimed) = (props.clone(), Census::default());
    for (prop, &(pose, gap)) in props.props.iter_mut().zip(claims) {
        prop.pose = pose;
        claimed.count(pose, gap);
    }
    let found = compare_censuses("bricks", &claimed, &props.verdict(&flat()).recount, 0.2).err()?;
    Some(found.diagnostic.message.split_once(": ")?.1.to_owned())
}

fn bricks() -> Props {
    Props::new(Rest::Fallen, &cuboid(0.4, 0.1, 0.2))
}

#[test]
fn a_wrong_pose_or_a_wrong_gap_fails() {
    let two = bricks().at(0.0, -0.004, 0.0).at(1.0, -0.012, 0.0);
    assert_eq!(complaint(&two, &[(Pose::Resting, -0.004), (Pose::Resting, -0.012)]), None);
    let wrong_gap = complaint(&two, &[(Pose::Resting, -0.004), (Pose::Resting, -0.004)]);
    assert_eq!(wrong_gap.unwrap(), "gaps of -0.0040 to -0.0040 m against -0.0120 to -0.0040 m");
    for pose in [Pose::Standing, Pose::Placed, Pose::Planted, Pose::Piled, Pose::Leaning] {
        let wrong_pose = complaint(&two, &[(Pose::Resting, -0.004), (pose, -0.012)]).unwrap();
        assert!(wrong_pose.starts_with(&format!("1 resting against 2, 1 {} against 0", pose.name())), "{wrong_pose}");
    }
}

#[test]
fn gaps_are_compared_though_a_member_at_the_rim_of_a_heap_touches_no_other() {
    let mut heaps =
        bricks().role(Role::Pile).at(0.0, 0.0, 0.0).at(0.0, 0.1, 0.0).at(0.45, 0.0, 0.0).at(3.0, -0.01, 0.0);
    heaps.props[3].group = Some(2);
    let claims = |gap| [(Pose::Piled, 0.0), (Pose::Piled, 0.1), (Pose::Piled, 0.0), (Pose::Resting, gap)];
    assert_eq!(complaint(&heaps, &claims(-0.01)), None);
    assert!(complaint(&heaps, &claims(0.0)).unwrap().starts_with("gaps"));
}

#[test]
fn a_member_that_is_claimed_to_be_on_the_ground_must_be() {
    let stack = bricks().role(Role::Pile).at(0.0, 0.0, 0.0).at(0.0, 0.1, 0.0);
    assert!(complaint(&stack, &[(Pose::Resting, 0.0), (Pose::Resting, 0.0)]).unwrap().starts_with("gaps"));
}
