//! Each stage function as a job. A job's body only loads its inputs and makes the call.

pub mod audit;
pub mod cover;
pub mod features;
pub mod fields;
pub mod fill;
pub mod gate;
pub mod import;
pub(crate) mod merged;
pub(crate) mod mix;
pub(crate) mod neighbours;
pub mod orient;
pub mod seat;
pub mod summary;
pub mod topup;

use crate::job::kind::JobKind;

/// Every kind of job that placing and auditing ask for.
pub fn kinds() -> impl Iterator<Item = &'static JobKind> {
    let modules = [
        audit::KINDS,
        cover::KINDS,
        features::KINDS,
        fields::KINDS,
        gate::KINDS,
        import::KINDS,
        merged::KINDS,
        orient::KINDS,
        seat::KINDS,
        fill::KINDS,
        summary::KINDS,
        topup::KINDS,
    ];
    modules.into_iter().flatten()
}
