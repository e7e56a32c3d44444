//! `strew init`: a first pipeline for a level and some props. It is tried before it is offered.

mod families;
mod ground;

use families::Draft;
use ground::Ground;
use std::path::Path;
use strew_build::{
    Failure, Progress, Project, Scope, heightmap_table,
    load::{family::LoadedFamily, level::Level},
};
use strew_model::{Code, Severity};

/// How many of the likeliest grounds are tried, each with these numbers of props to a layer.
const GROUNDS: usize = 6;
const COUNTS: [u64; 3] = [120, 30, 5];
/// Large ground is first tried with a prop for each so many square metres, up to so many props.
const ROOM: f64 = 40.0;
const MOST: f64 = 6000.0;

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    let line = format!("[{}]", items.join(", "));
    if line.len() <= 100 { line } else { format!("[\n  {},\n]", items.join(",\n  ")) }
}

fn level_table(file: &str, ignore: &[String]) -> String {
    heightmap_table(file).unwrap_or_else(|| {
        let stand_ins = format!("ignore = {} # stand-ins and skies, which would cover the ground\n", list(ignore));
        format!(
            "[level]\n# If it is not in metres with Y up: {{ file = \"...\", unit = \"cm\", up = \"z\" }}\nfiles = [{}]\n{}",
            quoted(file),
            if ignore.is_empty() { "" } else { &stand_ins }
        )
    })
}

/// The first thing wrong with the pipeline `text`.
fn trouble(project: &Project, text: &str, progress: &dyn Progress) -> Result<Option<String>, Failure> {
    project.work(progress, Some(text), |context| {
        let snapshot = strew_build::snapshot(context, Scope::default())?;
        let finding = snapshot.layers.iter().flat_map(|built| &built.checked.findings).next();
        let error = snapshot.diagnostics.iter().find(|note| note.severity == Severity::Error);
        Ok(error.map(|note| &note.message).or(finding.map(|finding| &finding.message)).cloned())
    })
}

fn text(level: &str, drafts: &[Draft], grounds: &[Ground], ground: &Ground, count: u64) -> String {
    let mut text = format!(
        "#:schema ./pipeline.schema.json\n# `strew build` writes out/, and `strew watch` does so on every save.\n\n\
         seed = 1 # another number gives another arrangement\n\n{level}"
    );
    let others: Vec<String> =
        grounds.iter().filter(|other| other.pick != ground.pick).take(3).map(|other| quoted(&other.pick)).collect();
    let others = if others.is_empty() { String::new() } else { format!("; or try {}", others.join(", ")) };
    drafts.iter().for_each(|draft| text += &draft.table(ground.area));
    text += "\n# Layers are placed in order, and each keeps out of the props before it.";
    for draft in drafts {
        let (name, count) = (draft.name, (count / draft.rarity).max(1));
        let spacing =
            families::rounded((draft.size * draft.scale(ground.area)).min(0.3 * (ground.area / count as f64).sqrt()));
        text += &format!(
            "\n[[layer]]\nname = \"{name}\"\nfamily = \"{name}\"\non = [{}] # `strew level` lists every name{others}\n\
             count = {count} # or `density`, per square metre\nspacing = {spacing} # metres between props\n\
             max_slope = 30\n# patches = {{ count = 4 }} # gathers them into groups\n",
            quoted(&ground.pick)
        );
    }
    text + "\n[output]\nformats = [\"gltf\", \"csv\"] # also usd, godot, unreal, unity and others\n"
}

/// The text of a pipeline that builds clean. `level` and `props` are paths from the current folder.
pub fn starter(level: &str, props: &[String], progress: &dyn Progress) -> Result<String, Failure> {
    let project = Project::in_current_folder("pipeline.toml");
    let is_folder = |path: &String| Path::new(path).is_dir();
    let pattern =
        |path: &String| if is_folder(path) { format!("{}/**/*", path.trim_end_matches('/')) } else { path.clone() };
    let patterns: Vec<String> = props.iter().map(pattern).collect();
    let survey = format!("{}[family.all]\nrest = 'planted'\nassets = {}\n", level_table(level, &[]), list(&patterns));
    let found = project.work(progress, Some(&survey), |context| {
        let (inventory, all) = (Level::load(context)?.inventory, LoadedFamily::load(context, "all")?);
        let drafts = families::drafts(&all, &patterns);
        Ok((ground::stand_ins(&inventory), ground::candidates(&inventory), drafts))
    });
    let (ignore, grounds, drafts) = found?;
    let level_table = level_table(level, &ignore);
    let mut first_trouble = None;
    for count in COUNTS {
        for ground in grounds.iter().take(GROUNDS) {
            let ample = families::rounded((ground.area / ROOM).min(MOST)) as u64;
            for count in (count == COUNTS[0] && ample > count).then_some(ample).into_iter().chain([count]) {
                let text = text(&level_table, &drafts, &grounds, ground, count);
                match trouble(&project, &text, progress)? {
                    Some(trouble) => first_trouble = first_trouble.or(Some(trouble)),
                    None => return Ok(text),
                }
            }
        }
    }
    let cause = first_trouble.unwrap_or_else(|| "it has no upward faces".into());
    let help = "`strew level` shows its nodes; a level that is indoors or not Y up needs a pipeline written by hand";
    Err(Code::NoGround.error(format!("found no ground in `{level}` that takes these props: {cause}")).help(help).into())
}
