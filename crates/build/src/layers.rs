//! Places and checks each layer in turn.

use crate::{
    check::{self, CheckedLayer},
    context::Context,
    failure::Result,
    load::project::LoadedProject,
    place::{layer, layer_driver::LayerDriver},
    placed::PlacedLayer,
    reuse::{Reuse, Start},
    snapshot::BuiltLayer,
};
use std::sync::OnceLock;
use strew_model::{Diagnostic, Tile};
use strew_runner::{Digest, Error};

/// Up to the layer at `last`. By default, the last that the options ask for.
pub(crate) fn build_layers(context: &Context, project: &LoadedProject, last: Option<usize>) -> Result<Vec<BuiltLayer>> {
    let count = last.map_or(context.options.narrowing.layer_count(&context.settings.layers), |last| last + 1);
    let layers = match context.reuse.map(|reuse| begin(context, project, reuse)).transpose()? {
        None | Some(Start::First) => in_turn(context, project, count),
        Some(Start::Afresh | Start::Skipping) => overlapped(context, project, count),
    }?;
    context.journal.turn_to(None);
    Ok(layers)
}

/// Has `reuse` find where the ground has changed, by cutting again all that the last builds read.
fn begin(context: &Context, project: &LoadedProject, reuse: &Reuse) -> Result<Start> {
    let start = reuse.begin(&context.settings, context.files.digest().then(project.basis_of_steps()));
    let (level, key) = (&project.level, Digest::of(b"ground"));
    let about = |&(tile, margin): &(Tile, f64)| (tile, level.whole.digest().and(&margin.to_le_bytes()));
    context
        .steps("ground", key, &reuse.grounds_read(), about, |&(tile, margin)| level.ground(context, tile, margin))?;
    Ok(start)
}

fn place<'a>(
    context: &'a Context<'a>,
    project: &'a LoadedProject,
    earlier: Vec<&'a PlacedLayer>,
) -> Result<(LayerDriver<'a>, PlacedLayer)> {
    let index = earlier.len();
    context.journal.turn_to(Some(index));
    let (driver, placed) = layer::place(context, project, earlier, index)?;
    context.reuse.iter().for_each(|reuse| reuse.replace_layer(index, placed.tile_props()));
    Ok((driver, placed))
}

fn in_turn(context: &Context, project: &LoadedProject, count: usize) -> Result<Vec<BuiltLayer>> {
    let mut layers: Vec<BuiltLayer> = Vec::new();
    for _ in 0..count {
        let built =
            place(context, project, layers.iter().map(|built| &built.placed).collect()).and_then(|(driver, placed)| {
                let (checked, notes) = check::check(&driver, &placed, &context.notes())?;
                notes.into_iter().for_each(|note| context.note(note));
                Ok(BuiltLayer { placed, checked })
            });
        match built {
            Err(Error::Cancelled) if context.is_halting() => break,
            built => layers.push(built?),
        }
    }
    Ok(layers)
}

/// Checks each layer while the next are placed. An edit touches too few tiles to keep two threads busy otherwise.
fn overlapped(context: &Context, project: &LoadedProject, count: usize) -> Result<Vec<BuiltLayer>> {
    /// With its notes, and how many the build had before them.
    type Checked = Result<((CheckedLayer, Vec<Diagnostic>), usize)>;
    let placed: Vec<OnceLock<PlacedLayer>> = (0..count).map(|_| OnceLock::new()).collect();
    let mut checked: Vec<Option<Checked>> = (0..count).map(|_| None).collect();
    rayon::in_place_scope_fifo(|scope| {
        for (index, outcome) in checked.iter_mut().enumerate() {
            let (driver, layer) = place(context, project, placed.iter().map_while(OnceLock::get).collect())?;
            let (layer, notes) = (placed[index].get_or_init(|| layer), context.notes());
            scope
                .spawn_fifo(move |_| *outcome = Some(check::check(&driver, layer, &notes).map(|it| (it, notes.len()))));
        }
        Ok::<_, Error>(())
    })?;
    let (checked, mut layers) = (checked.into_iter().flatten().collect::<Result<Vec<_>>>()?, Vec::new());
    for (placed, ((checked, notes), earlier_notes)) in placed.into_iter().zip(checked).rev() {
        context.insert_notes(earlier_notes, notes);
        layers.extend(placed.into_inner().map(|placed| BuiltLayer { placed, checked }));
    }
    layers.reverse();
    Ok(layers)
}
