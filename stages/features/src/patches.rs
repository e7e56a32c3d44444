use strew_geometry::{heading, plan};
use strew_model::{Address, Proposal, Purpose, Spot, Square};

/// No member lies more than this many spreads from its centre.
pub const PATCH_REACH: f64 = 4.0;

/// The first `most` members of each patch that fall on one tile. A member's rank is its number in its patch.
pub fn members(centres: &[Spot], spread: f64, most: f64, square: Square) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for centre in centres {
        let address = Address(centre.id).purpose(Purpose::PatchMembers);
        let mut stream = address.stream();
        for number in 0u32.. {
            let rank = f64::from(number) + stream.unit();
            if rank > most {
                break;
            }
            let radii = std::iter::repeat_with(|| (2.0 * stream.exponential()).sqrt());
            let radius = radii.into_iter().find(|&radius| radius <= PATCH_REACH).unwrap_or_default();
            let at = plan(centre.at) + heading(stream.angle()) * radius * spread;
            if square.owns(at) {
                let (id, height, group) = (address.with(u64::from(number)).0, Some(centre.at.y), Some(centre.id));
                proposals.push(Proposal { id, at, rank: rank as f32, height, group, yaw: None });
            }
        }
    }
    proposals
}

/// A spread at which `members` props of this `width` read as one patch.
///
/// `room` is the least distance between two of them, and `even_gap` their distance if they were scattered evenly.
pub fn natural_spread(members: f64, width: f64, room: f64, even_gap: f64) -> f64 {
    // In a Rayleigh patch, the median distance to the nearest member is about this many spreads over root members.
    const NEAREST: f64 = 1.7;
    let gap = (3.0 * width).min(0.3 * even_gap).max(1.2 * room);
    gap * members.max(1.0).sqrt() / NEAREST
}
