//! One driver for each pattern.

mod containers;
mod cover;
mod even;
mod patches;
mod piles;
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
        Pattern::Cover(hide) => cover::place(part, hide),
    }
}
