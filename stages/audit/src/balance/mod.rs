//! What holds each prop up, and whether it would stay.

mod equilibrium;
mod group;

pub(crate) use group::{Fall, Groups, Hold};
