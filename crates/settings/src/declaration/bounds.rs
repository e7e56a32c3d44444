//! The values that a number may take.

#[derive(Clone, Copy)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
    pub least_allowed: bool,
    pub in_schema: InSchema,
}

/// How much of a number's bounds the schema tells editors. The reader always enforces all of them.
#[derive(Clone, Copy, PartialEq)]
pub enum InSchema {
    BothEnds,
    /// Both ends, as if each were allowed.
    BothEndsIncluded,
    LowerEnd,
    /// Only that the number is above zero.
    Positive,
    Nothing,
}

/// In metres. An f64 this large still resolves a micrometre.
const FARTHEST: f64 = 1e9;
const PERCENT: f64 = 100.0;

impl Bounds {
    pub const SHARE: Self = Self::between(0.0, 1.0);
    pub const COORDINATE: Self = Self::between(-FARTHEST, FARTHEST).in_schema(InSchema::Nothing);
    pub const LENGTH: Self = Self::between(0.0, FARTHEST).in_schema(InSchema::LowerEnd);
    pub const POSITIVE_LENGTH: Self = Self::positive(FARTHEST).in_schema(InSchema::LowerEnd);
    /// How far one thing may affect another, which bounds the neighbours that a tile reads.
    pub const REACH: Self = Self::between(0.0, 200.0).in_schema(InSchema::LowerEnd);
    pub const POSITIVE_REACH: Self = Self::positive(Self::REACH.most).in_schema(InSchema::LowerEnd);
    pub const TURN: Self = Self::between(-360.0, 360.0).in_schema(InSchema::Nothing);
    pub const SLOPE: Self = Self::between(0.0, 90.0);
    pub const SCALE: Self = Self::between(1e-6, 1e6).in_schema(InSchema::Positive);
    /// Per square metre: at most one to each square centimetre.
    pub const DENSITY: Self = Self::positive(10_000.0).in_schema(InSchema::LowerEnd);

    pub const fn between(least: f64, most: f64) -> Self {
        Self { least, most, least_allowed: true, in_schema: InSchema::BothEnds }
    }

    pub const fn positive(most: f64) -> Self {
        Self { least_allowed: false, ..Self::between(0.0, most) }
    }

    pub const fn in_schema(self, in_schema: InSchema) -> Self {
        Self { in_schema, ..self }
    }

    pub fn holds(self, number: f64) -> bool {
        (self.least..=self.most).contains(&number) && (self.least_allowed || number != self.least)
    }

    pub fn help(self, refused: f64) -> String {
        let Self { least, most, least_allowed, .. } = self;
        if most <= 1.0 && least == 0.0 && refused >= 1.0 && self.holds(refused / PERCENT) {
            format!("it is a fraction: for {refused}% write {}", (refused / PERCENT) as f32)
        } else if least_allowed {
            format!("use a number from {least} to {most}")
        } else {
            format!("use a number above {least} and at most {most}")
        }
    }
}
