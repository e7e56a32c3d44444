//! The lengths and the friction that several checks share.

/// The least gap or overlap that a player would notice, in metres. From eye height, two metres away, it spans about
/// five pixels of a 1080-line screen, and anything thinner reads as a contact shadow.
pub(crate) const VISIBLE: f64 = 0.01;

/// Surfaces this near can push on each other. A prop that turns to close such a gap, a quarter of the way along it,
/// moves its far end by `VISIBLE`.
pub(crate) const BEARING: f64 = VISIBLE / 4.0;

/// The coefficient of static friction. It holds a prop on 37 degrees, which is about as steep as dry rubble lies. A
/// mesh does not say what it is made of, so only what would slip at this much is a fault.
pub(crate) const FRICTION: f64 = 0.75;
