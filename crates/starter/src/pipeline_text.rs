//! The text of the pipeline file that is offered.

use crate::{
    families::{ProposedFamily, scale},
    ground::GroundCandidate,
    values::{list, quoted, rounded},
};
use std::path::Path;
use strew_build::heightmap_table;
use strew_files::GodotProject;

/// The comment on `on` suggests this many other grounds, so that it stays short.
const MOST_OTHER_GROUNDS: usize = 3;
/// Spacing is at most this share of the distance between evenly spread props, so that the count is easily met.
const MOST_SPACING_SHARE: f64 = 0.3;

/// Begins each comment that tells of a guess.
pub(super) const CHECK: &str = "# Check: ";

/// How a level's file is to be read, where it does not say or is wrong.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Reading {
    pub is_z_up: bool,
    /// None until that has been tried.
    pub is_in_centimetres: Option<bool>,
    /// Lines for a heightmap's table.
    pub guessed_scale: &'static str,
}

pub(super) fn level_table(file: &str, reading: Reading, ignore: &[String]) -> String {
    heightmap_table(file).map(|table| table + reading.guessed_scale).unwrap_or_else(|| {
        let keys = [(reading.is_in_centimetres == Some(true), ", unit = \"cm\""), (reading.is_z_up, ", up = \"z\"")];
        let keys = String::from_iter(keys.into_iter().filter(|it| it.0).map(|it| it.1));
        let stand_ins = format!("ignore = {} # stand-ins and skies, which would cover the ground\n", list(ignore));
        format!(
            "[level]\n# If it is not in metres with Y up: {{ file = \"...\", unit = \"cm\", up = \"z\" }}\nfiles = [{}]\n{}",
            if keys.is_empty() { quoted(file) } else { format!("{{ file = {}{keys} }}", quoted(file)) },
            if ignore.is_empty() { "" } else { &stand_ins }
        )
    })
}

/// How many props a layer asks for.
#[derive(Clone, Copy)]
pub(super) enum Amount {
    Count(u64),
    /// About so many, by a density. That takes one pass, however little room there is.
    About(u64),
}

/// All of a pipeline but its ground and its amounts.
pub(super) struct Draft<'a> {
    pub level: &'a str,
    pub families: &'a [ProposedFamily],
    pub grounds: &'a [GroundCandidate],
}

impl Draft<'_> {
    /// `amounts` has one for each family. A layer with a count of zero is written as a comment.
    pub fn text(&self, ground: &GroundCandidate, amounts: &[Amount], doubts: &[String]) -> String {
        let doubts: String =
            doubts.iter().map(|doubt| format!("{CHECK}{}\n", doubt.replace(char::is_control, " "))).collect();
        let mut text = format!(
            "#:schema ./pipeline.schema.json\n# `strew build` writes out/, and `strew watch` does so on every save.\n{doubts}\n\
             seed = 1 # another number gives another arrangement\n\n{}",
            self.level
        );
        self.families.iter().for_each(|family| text += &family.table(scale(self.families, ground.area)));
        text += "\n# Layers are placed in order, and each keeps out of the props before it.";
        for (family, &amount) in self.families.iter().zip(amounts) {
            let layer = self.layer(family, ground, amount);
            let is_left_out = matches!(amount, Amount::Count(0));
            text += &format!(
                "\n{}",
                if is_left_out { layer.lines().map(|line| format!("# {line}\n")).collect() } else { layer }
            );
        }
        text + "\n" + output_table()
    }

    fn layer(&self, family: &ProposedFamily, ground: &GroundCandidate, amount: Amount) -> String {
        let others = self.grounds.iter().filter(|other| other.pick != ground.pick).take(MOST_OTHER_GROUNDS);
        let others = Vec::from_iter(others.map(|other| quoted(&other.pick)));
        let others = if others.is_empty() { String::new() } else { format!("; or try {}", others.join(", ")) };
        let (name, pick) = (family.name, quoted(&ground.pick));
        let mut text = format!(
            "[[layer]]\nname = \"{name}\"\nfamily = \"{name}\"\non = [{pick}] # `strew level` lists every name{others}\n"
        );
        if ground.is_indoors {
            text += "open_sky = false # it is indoors\n";
        }
        if let Some([low, high]) = ground.altitude.map(|heights| heights.map(|y| (y * 100.0).round() / 100.0)) {
            text += &format!("altitude = [{low}, {high}] # keeps off its roofs and wall tops\n");
        }
        let (Amount::Count(count) | Amount::About(count)) = amount;
        let count = count.max(1);
        text += &match amount {
            Amount::Count(_) => format!("count = {count} # or `density`, per square metre\n"),
            Amount::About(_) => format!("density = {} # per square metre\n", rounded(count as f64 / ground.area)),
        };
        let spacing = rounded(
            (family.size * scale(self.families, ground.area))
                .min(MOST_SPACING_SHARE * (ground.area / count as f64).sqrt()),
        );
        text += &if family.is_cover {
            "overlap = \"self\" # tufts may grow through each other\n".into()
        } else {
            format!("spacing = {spacing} # metres between props\n")
        };
        text + &format!("max_slope = {}\n# patches = {{ count = 4 }} # gathers them into groups\n", family.max_slope())
    }
}

/// In a Godot project, the format also has props measured as Godot imports them.
pub(super) fn output_table() -> &'static str {
    if GodotProject::around(Path::new("")).is_some() {
        "[output]\nformats = [\"godot\", \"csv\"] # or \"godot-multimesh\", for props by the thousand\n"
    } else {
        "[output]\nformats = [\"gltf\", \"csv\"] # also usd, godot, unreal, unity and others\n"
    }
}
