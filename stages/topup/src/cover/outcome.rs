//! What a `hide` layer did, and the messages for what it could not hide.

use super::{Cause, Pass, Seam, UnhiddenRun, report::combined, trial::is_hopeless};
use crate::survey::Run;
use serde::Serialize;
use strew_model::{Code, Coordinates, LayerDiagnostic, ReasonText};

/// How many of the places that still show get a message each.
const MOST_MESSAGES: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct CoverReport {
    pub passes: Vec<Pass>,
    /// What it could not hide, longest first.
    pub showing: Vec<Showing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Showing {
    #[serde(flatten)]
    pub run: Run,
    /// The commonest reason that spots there got no prop.
    pub cause: &'static str,
}

/// Fails if the passes that turned a trial's `bare` excerpts into `covered` show that the whole job would fail.
pub fn check_trial(layer: &str, bare: &Seam, covered: &Seam, coordinates: Coordinates) -> Result<(), LayerDiagnostic> {
    let Some(worst) = covered.left.first().filter(|_| is_hopeless(bare, covered)) else { return Ok(()) };
    let (place, cause) = (coordinates.show(worst.run.at), describe(&worst.cause));
    let message = format!("`{layer}` cannot hide most of what shows: in a trial at {place}, {cause}");
    Err(Code::StillShowing.error(message).help(worst.cause.words().mend).about("hide"))
}

/// Sums up a layer's seams after their last passes.
pub fn outcome(layer: &str, seams: &[&Seam], coordinates: Coordinates) -> (CoverReport, Vec<LayerDiagnostic>) {
    let mut messages = Vec::new();
    if seams.is_empty() {
        let warning = Code::NoEffect.warning(format!("`{layer}` had no effect: nothing that `hide` names shows"));
        messages.push(warning.help("check `hide` and `hide_from`, or remove the layer").about("hide"));
    }
    let mut left: Vec<(&Seam, &UnhiddenRun)> =
        seams.iter().flat_map(|&seam| seam.left.iter().map(move |left| (seam, left))).collect();
    left.sort_by(|(_, a), (_, b)| b.run.length.total_cmp(&a.run.length));
    for (number, &(seam, UnhiddenRun { run, cause })) in left.iter().enumerate().take(MOST_MESSAGES) {
        let ending = match seam.passes.last() {
            Some(last) if last.stalled => format!("stalled in pass {}", seam.passes.len()),
            _ => format!("gave up after {} passes", seam.passes.len()),
        };
        let place = format!("{:.2} m still shows at {}", run.length, coordinates.show(run.at));
        let mut message = format!("`{layer}` {ending}: {place}, where {}", describe(cause));
        if number + 1 == MOST_MESSAGES && left.len() > MOST_MESSAGES {
            message += &format!("; --json lists {} more places", left.len() - MOST_MESSAGES);
        }
        messages.push(Code::StillShowing.error(message).help(cause.words().mend).about("hide"));
    }
    let showing = left.iter().map(|(_, left)| Showing { run: left.run.clone(), cause: left.cause.words().name });
    (CoverReport { passes: combined(seams), showing: showing.collect() }, messages)
}

fn describe(cause: &Cause) -> String {
    let ReasonText { name, meaning, .. } = cause.words();
    let blocker =
        if let Cause::Refused(_, Some(node)) = cause { format!(", most often `{node}`") } else { String::new() };
    format!("most spots failed as `{name}` ({meaning}{blocker})")
}
