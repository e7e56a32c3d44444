//! Turns the values of fields into each prop's size and colour.

use strew_model::{Address, Draw, Draws, GatedSpots, Purpose, Spot, colour_along, settings::Tint};

/// Multiplies each scale by `from` where `share` is 0, and by `to` where it is 1.
pub fn scaled(gated: &GatedSpots, draws: &Draws, [from, to]: [f64; 2], share: impl Fn(&Spot) -> f64) -> Draws {
    let scaled =
        |spot, draw: Draw| Draw { scale: (f64::from(draw.scale) * (from + (to - from) * share(spot))) as f32, ..draw };
    gated.spots.iter().zip(draws).map(|(spot, draw)| draw.map(|draw| scaled(spot, draw))).collect()
}

/// A prop's colour. `share` is the value of the tint's field, if it has one.
pub fn tint(id: u64, tint: &Tint, share: Option<f64>) -> u32 {
    let mut stream = Address(id).purpose(Purpose::Tint).stream();
    let lightness = 1.0 + stream.between([-tint.jitter, tint.jitter]);
    colour_along(&tint.colours, share.unwrap_or_else(|| stream.unit()), lightness)
}
