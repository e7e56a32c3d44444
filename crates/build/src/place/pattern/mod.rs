//! One driver for each pattern.

mod children;
mod containers;
mod cover;
mod even;
mod grid;
mod patches;
mod piles;
mod run;
pub(crate) mod stands;
mod stations;

use crate::{failure::Result, place::part_driver::PartDriver, placed::PlacedPart};
use strew_features::Pattern;

pub fn place(part: &PartDriver) -> Result<PlacedPart> {
    match &part.plan.pattern {
        Pattern::Even | Pattern::Band(_) => even::place(part),
        Pattern::Piles(piling) => piles::place(part, piling),
        Pattern::Patches(settings) => patches::place(part, settings),
        Pattern::Stations(settings) => stations::place(part, settings),
        Pattern::Fill(share) => containers::place(part, *share),
        Pattern::Grid(settings) => grid::place(part, settings),
        Pattern::Slots(slots) => children::in_slots(part, slots),
        Pattern::Rows(rows) => children::in_rows(part, rows),
        Pattern::Run(settings) => run::place(part, settings),
        Pattern::Cover(hide) => cover::place(part, hide),
    }
}
