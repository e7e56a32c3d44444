//! Audits and mends the props that a scene already has, with no pipeline file.

mod accepted;
mod audit;
mod audited;
mod changes;
mod doubts;
mod files;
mod loaded;
mod mend;
mod page;
mod request;
mod reseat;
mod restraint;
mod settings_text;
mod setup;
mod turns;

pub use audit::{AuditOutputs, audit, audit_scene};
pub use audited::{Audited, Group, KindStyle};
pub use changes::Change;
pub use request::Request;
pub use reseat::{ReseatOutputs, Reseated, Unmended, reseat, reseat_scene};
pub use setup::{Flags, Setup};
pub use strew_import::{Choice, Decision, NodeRole};
