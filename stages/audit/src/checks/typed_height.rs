//! A scene's prop that misses the ground because its height was typed in. The threshold is the least number of
//! different ground levels under the props that share the height.

use super::{Definition, Fault, buried, floating};
use crate::{Role, batch_context::BatchContext, body::Body, ground_finder::GroundFinder, subject::Subject};
use std::collections::BTreeMap;
use strew_geometry::floor;
use strew_model::{Check, Prop};

/// Props over two levels of ground may share a height by chance. Over three, it was typed.
const LEAST_LEVELS: f64 = 3.0;

pub(super) const CHECK: Definition = Definition {
    check: Check::TypedHeight,
    threshold: LEAST_LEVELS,
    applies: |rules| rules.role == Role::Found,
    follows_from: &[],
    measure,
};

/// Grounds nearer in height than this are one level.
const LEVEL: f64 = 0.005;
/// A height that was typed and stored as f32 is off by less than this many metres, and this share of itself.
const ROUNDING: f64 = 1e-6;
const RELATIVE_ROUNDING: f64 = 2e-7;
/// Whatever the threshold, props over one level of ground have good reason to share a height.
const FEWEST_LEVELS: f64 = 2.0;

/// How many props share a pivot height, and over how many levels of ground.
struct Tally {
    props: usize,
    levels: usize,
}

/// A tally for each pivot height that is a whole number of centimetres.
pub(crate) struct TypedHeights(BTreeMap<i64, Tally>);

impl TypedHeights {
    pub fn among<'a>(contexts: &'a [BatchContext<'a>]) -> Self {
        let mut grounds = BTreeMap::<i64, Vec<f64>>::new();
        for context in contexts.iter().filter(|context| context.batch.rules.role == Role::Found) {
            for prop in context.batch.props {
                if let Some(height) = whole_centimetres(prop) {
                    grounds.entry(height).or_default().push(GroundFinder::of(&Body::new(context, prop)).spot().y);
                }
            }
        }
        let tally = |(height, mut levels): (i64, Vec<f64>)| {
            let props = levels.len();
            levels.sort_by(f64::total_cmp);
            levels.dedup_by(|next, kept| *next - *kept < LEVEL);
            (height, Tally { props, levels: levels.len() })
        };
        Self(grounds.into_iter().map(tally).collect())
    }
}

/// The pivot's height, if it is a whole number of centimetres to single precision.
fn whole_centimetres(prop: &Prop) -> Option<i64> {
    let height = prop.position().y;
    let whole = floor(100.0 * height + 0.5);
    ((height - whole as f64 / 100.0).abs() <= ROUNDING + RELATIVE_ROUNDING * height.abs()).then_some(whole)
}

fn measure(subject: &Subject, least_levels: f64) -> Option<Fault> {
    let height = whole_centimetres(subject.body.prop)?;
    let &Tally { props, levels } = subject.typed_heights.0.get(&height)?;
    if (levels as f64) < least_levels.max(FEWEST_LEVELS) {
        return None;
    }
    let misses = |check: &Definition| (check.measure)(subject, subject.checks.threshold(check));
    let miss = misses(&floating::CHECK).or_else(|| misses(&buried::CHECK))?;
    let height = height as f64 / 100.0;
    let message = format!("is one of {props} props at a height of exactly {height:.3} m, and {}", miss.message);
    Some(Fault { message, ..miss })
}
