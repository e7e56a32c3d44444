//! All that the layers are built from.

use crate::{
    context::Context,
    failure::{Result, both, gather},
    load::{
        edits,
        family::LoadedFamily,
        fields::{self, FieldFiles},
        level::Level,
        masks, names,
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_features::{MeasuredFamily, idle_moves};
use strew_model::{Action, PropEdit, Severity, settings::Amount};
use strew_runner::Digest;

pub struct LoadedProject {
    pub level: Level,
    /// Those that some layer uses, sorted by name.
    families: Vec<Arc<LoadedFamily>>,
    /// By the name of each field.
    pub(crate) field_files: BTreeMap<String, FieldFiles>,
    /// In the order typed.
    pub edits: Vec<PropEdit>,
}

impl LoadedProject {
    /// Reports all that is wrong with the files at once. `edits_file` stands in for the content of the edits file.
    pub fn load(context: &Context, edits_file: Option<&[u8]>) -> Result<Self> {
        let layers = &context.settings.layers;
        let used: BTreeSet<&String> = layers.iter().flat_map(|layer| &layer.mix).map(|entry| &entry.family).collect();
        let level = Level::load(context).and_then(|level| {
            // The only errors noted so far are of lines that the level lacks.
            let lines = context.notes().into_iter().filter(|note| note.severity == Severity::Error);
            let names = (0..layers.len()).map(|index| names::check(context, &level, index));
            let of_fields = context.settings.fields.iter().map(|field| fields::check_names(context, &level, field));
            gather(names.chain(of_fields).chain(lines.map(|note| Err(note.into())))).map(|_| level)
        });
        let families = gather(used.into_iter().map(|name| LoadedFamily::load_usable(context, name)));
        let masks = gather((0..layers.len()).map(|index| masks::of_layer(context, index)));
        let ((level, mut families), (_, field_files)) =
            both(both(level, families), both(masks, fields::load(context)))?;
        let edits = match edits_file {
            Some(bytes) => edits::parse(context, bytes)?,
            None => edits::parse(context, &edits::read(context)?)?,
        };
        let assets = families.iter().flat_map(|family| &family.assets);
        for (number, warning) in idle_moves(&context.settings.moved, assets) {
            context.note(warning.at(context.place(&format!("moved.{number}.to"))));
        }
        for family in &mut families {
            let mut runs =
                layers.iter().filter(|layer| matches!(layer.amount, Amount::Run(_))).flat_map(|layer| &layer.mix);
            if runs.any(|entry| entry.family == family.name) {
                family.measured.widen_for_runs();
            }
            let users = layers.iter().filter(|layer| layer.mix.iter().any(|entry| entry.family == family.name));
            let factors = users.flat_map(|layer| &layer.variation.scale_by).flat_map(|scale_by| scale_by.to);
            family.measured.widen_by(factors.fold(1.0, f64::max));
            for PropEdit { layer, edit, .. } in &edits {
                let is_in_its_layer = layers[*layer].mix.iter().any(|entry| entry.family == family.name);
                if let Action::Keep(keep) = &edit.action {
                    family.measured.widen_for(keep, is_in_its_layer);
                }
            }
        }
        Ok(Self { level, families: families.into_iter().map(Arc::new).collect(), field_files, edits })
    }

    /// Covers what steps take for granted of it beside its files. Heights may change, and so may what was made of them.
    pub(crate) fn basis_of_steps(&self) -> Digest {
        // An edit can widen a family's size, which decides how far jobs look.
        let sizes = Vec::from_iter(self.families.iter().map(|family| [family.size.radius, family.size.reach]));
        let fields = self.field_files.values().map(|files| (files.paint, files.mask.as_ref().map(|it| &it.settings)));
        Digest::of_value(&(sizes, Vec::from_iter(fields), self.level.digest_beyond_ground()))
    }

    /// A family that some layer uses.
    pub fn family(&self, name: &str) -> &Arc<LoadedFamily> {
        self.families.iter().find(|family| family.name == name).expect("every family in a mix is loaded")
    }

    pub fn measured_families(&self) -> Vec<&MeasuredFamily> {
        self.families.iter().map(|family| &family.measured).collect()
    }

    /// The edits of one layer's props.
    pub fn edits_of(&self, layer: usize) -> impl Iterator<Item = &PropEdit> {
        self.edits.iter().filter(move |edit| edit.layer == layer)
    }
}
