//! Hides what a survey found under props, pass by pass.
//!
//! What shows is divided into seams that no prop can span, and each is covered by itself. A pass proposes many spots,
//! which the caller seats; it keeps the few that hide most, and surveys again with their triangles in the way.

mod choose;
mod outcome;
mod propose;
mod report;
mod samples;
mod seam;
mod shadow;
mod trial;

pub use outcome::{CoverReport, Showing, check_trial, outcome};
pub use propose::{CoverSize, propose};
pub use report::{Cause, Pass, UnhiddenRun};
pub use seam::{CoverFamily, Seam, pooled, seams};
pub use trial::trial;
