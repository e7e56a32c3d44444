//! Audits and mends the props that a scene already has, with no pipeline file.

mod audit;
mod audited;
mod auditor;
mod changes;
mod files;
mod mend;
mod page;
mod pose_search;
mod request;
mod reseat;
mod rest_policy;

pub use audit::audit;
pub use audited::Audited;
pub use changes::Change;
pub use request::Request;
pub use reseat::{Reseated, Unmended, reseat};
pub use strew_import::Choice;
