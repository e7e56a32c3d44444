//! Takes the faults that a baseline accepts out of a scene's.

use strew_audit::found::Fault;
use strew_files::{Accepted, Baseline, BaselineFiles};
use strew_model::{Diagnostic, Finding};

/// `faults` are sorted, and stay so. Gives those that it took out, and what the baseline made of them all.
pub(super) fn take_accepted(
    files: &BaselineFiles,
    opened: Option<Baseline>,
    faults: &mut Vec<Fault>,
) -> Result<(Vec<Fault>, Option<Accepted>), Diagnostic> {
    let mut kept: Vec<Finding> = faults.iter().map(|fault| fault.finding.clone()).collect();
    let accepted = files.apply(opened, &mut kept)?;
    kept.sort_by(Finding::order);
    let mut kept = kept.iter().peekable();
    let taken = faults.extract_if(.., |fault| kept.next_if(|kept| kept.order(&fault.finding).is_eq()).is_none());
    Ok((taken.collect(), accepted))
}
