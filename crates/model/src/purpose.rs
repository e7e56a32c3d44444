//! Every reason that strew draws a random number.

use crate::Address;

/// What a draw is for. Released worlds rest on each purpose's number, so none may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Whether a proposed point passes the gate's soft rules.
    Admission,
    Asset,
    /// A prop's yaw, its face and its lean.
    Orientation,
    Scale,
    PatchMembers,
    SinkDepth,
    /// Which assets and which side of a seam cover prefers at one place.
    CoverPreference,
    /// The smaller props around a prop of cover.
    CoverCompanions,
    Band,
    /// The children of one parent, in slots or rows.
    Children,
    CountEach,
    /// The jitter and the chance of a place in a regular pattern.
    Disorder,
    /// The jitter of a heading.
    Facing,
    /// The props of one container.
    Fill,
    Grid,
    /// How high on a wall a station or a slot puts its prop.
    Height,
    /// Which entry of the mix a station or a prop of a fill gets.
    Mix,
    Noise,
    PatchCentres,
    PileMember,
    Piles,
    Run,
    Stands,
    Tint,
    /// Points that are only tried: a sample of cover, or the place that `strew why` is asked about.
    Trial,
    /// The even scatter that a layer's spacing is compared with.
    Uniform,
}

impl Purpose {
    /// A new purpose takes the hash of a new name.
    #[inline]
    pub fn number(self) -> u64 {
        let hashed = |name| Address::of(name).0;
        match self {
            // Released cover was laid with these two numbers shared. Share no others.
            Self::Admission | Self::CoverPreference => 1,
            Self::Asset | Self::CoverCompanions => 2,
            Self::Orientation => 3,
            Self::Scale => 4,
            Self::PatchMembers => 5,
            Self::SinkDepth => 6,
            Self::Band => hashed("band"),
            Self::Children => hashed("children"),
            Self::Disorder => hashed("disorder"),
            Self::Facing => hashed("facing"),
            Self::Grid => hashed("grid"),
            Self::Height => hashed("height"),
            Self::Run => hashed("run"),
            Self::CountEach => hashed("count_each"),
            Self::Fill => hashed("fill"),
            Self::Mix => hashed("mix"),
            Self::Noise => hashed("noise"),
            Self::PatchCentres => hashed("patches"),
            Self::PileMember => hashed("member"),
            Self::Piles => hashed("piles"),
            Self::Stands => hashed("stands"),
            Self::Tint => hashed("tint"),
            Self::Trial => hashed("trial"),
            Self::Uniform => hashed("uniform"),
        }
    }
}

impl Address {
    #[inline]
    pub fn purpose(self, purpose: Purpose) -> Self {
        self.with(purpose.number())
    }
}
