//! `strew init`: a first pipeline for a level and some props. It is tried before it is offered.

mod amounts;
mod doubts;
mod families;
mod ground;
mod pipeline_text;
mod rests;
mod survey;
mod values;

use families::ProposedFamily;
use ground::{GroundCandidate, Grounds};
use pipeline_text::{Amount, CHECK, Draft, Reading, level_table, output_table};
use std::path::Path;
use strew_build::{
    Failure, Progress, Project, Scope,
    load::{family::LoadedFamily, level::Level},
};
use strew_model::{Code, Severity};
use values::list;

/// How many of the likeliest grounds are tried. Each try is a build.
const MOST_GROUNDS_TRIED: usize = 3;
/// A level that centimetres would leave with fewer square metres of floor than this is in some other unit.
const SMALLEST_FLOOR: f64 = 4.0;

/// What a level and a pack were found to be.
struct Found {
    reading: Reading,
    ignore: Vec<String>,
    grounds: Vec<GroundCandidate>,
    families: Vec<ProposedFamily>,
    /// The level's triangles to the square metre.
    detail: f64,
    doubts: Vec<String>,
}

/// What came of building a pipeline.
struct Tried {
    /// For each layer.
    placed: Vec<u64>,
    is_last_layer_thin: bool,
    /// The first thing that makes the build unclean.
    problem: Option<String>,
}

fn try_out(project: &Project, text: &str, progress: &dyn Progress) -> Result<Tried, Failure> {
    project.work(progress, Some(text), |context| {
        let snapshot = strew_build::snapshot(context, Scope::default())?;
        let finding = snapshot.layers.iter().flat_map(|built| &built.checked.findings).next();
        let error = snapshot.diagnostics.iter().find(|note| note.severity == Severity::Error);
        let last =
            snapshot.layers.last().and_then(|built| context.place(&format!("layer.{}.density", built.placed.index())));
        Ok(Tried {
            placed: snapshot.layers.iter().map(|built| built.checked.report.placed).collect(),
            is_last_layer_thin: snapshot
                .diagnostics
                .iter()
                .any(|note| note.code == Code::Shortfall && note.place.as_deref() == last),
            problem: error.map(|note| &note.message).or(finding.map(|finding| &finding.message)).cloned(),
        })
    })
}

/// The props that could not be loaded for want of triangles, such as a USD asset's layers of materials.
fn without_geometry(failure: &Failure) -> Vec<String> {
    let empty = failure.0.iter().filter(|error| error.code == Code::NoGeometry);
    empty.filter_map(|error| Some(error.message.split_once(": the prop has no ")?.0.to_owned())).collect()
}

/// A folder stands for its models, or if it has none, for its Godot scenes.
fn pattern_for(path: &str) -> String {
    if !Path::new(path).is_dir() {
        return path.into();
    }
    let [models, scenes] = ["*", "*.tscn"].map(|files| format!("{}/**/{files}", path.trim_end_matches('/')));
    let finds_any = |pattern: &str| !strew_files::expand_glob(Path::new("."), pattern, &[]).0.is_empty();
    if !finds_any(&models) && finds_any(&scenes) { scenes } else { models }
}

fn look_at(
    project: &Project,
    level: &str,
    patterns: &[String],
    empty: &[String],
    reading: Reading,
    progress: &dyn Progress,
) -> Result<Found, Failure> {
    let pack = format!("[family.all]\nrest = 'planted'\nassets = {}\nexclude = {}\n", list(patterns), list(empty));
    let text = format!("{}{pack}{}", level_table(level, reading, &[]), output_table());
    let found = project.work(progress, Some(&text), |context| {
        let Level { whole, inventory, .. } = Level::load(context)?;
        let terrain = &context.load(whole)?.terrain;
        if !reading.is_z_up && doubts::is_z_up(terrain, &inventory) {
            return Ok(Err(Reading { is_z_up: true, ..reading }));
        }
        if reading.is_in_centimetres.is_none() && doubts::is_in_centimetres(terrain, &inventory) {
            return Ok(Err(Reading { is_in_centimetres: Some(true), ..reading }));
        }
        let (all, ignore) = (LoadedFamily::load(context, "all")?, ground::stand_ins(&inventory));
        let changes = [
            (reading.is_z_up, "The level lay on its side, so it is read with Z up."),
            (
                reading.is_in_centimetres == Some(true),
                "The level's walls were far too tall for metres, so it is read in centimetres.",
            ),
        ];
        let mut doubts = Vec::from_iter(changes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        let of_files = context.notes().into_iter().filter(|note| note.code == Code::AmbiguousFile);
        doubts.extend(of_files.map(|note| format!("{}; {}.", note.message, note.help.unwrap_or_default())));
        let (of_props, odd) = doubts::of_props(&all, &inventory);
        doubts.extend(doubts::of_level(terrain, &inventory).into_iter().chain(of_props));
        doubts.extend(doubts::left_out(empty, "without a mesh"));
        let Grounds { candidates: grounds, water } = if ignore.is_empty() {
            ground::candidates(terrain, &inventory)
        } else {
            let rest = strew_import::without(terrain, &ground::are_stand_ins(&inventory));
            ground::candidates(&rest, &strew_import::inventory(&rest))
        };
        if reading.is_in_centimetres == Some(true) && grounds.first().is_none_or(|best| best.area < SMALLEST_FLOOR) {
            return Ok(Err(Reading { is_in_centimetres: Some(false), ..reading }));
        }
        doubts.extend(water.map(|it| {
            format!("`{it}` is taken for water, since other ground goes under it. If it is land, add it to `on`.")
        }));
        let stained = strew_query::stained_assets(context, &all);
        let families = families::propose(&all, patterns, &[&odd, empty].concat(), &stained);
        Ok(Ok(Found { reading, ignore, grounds, families, detail: doubts::detail(terrain, &inventory), doubts }))
    });
    match found {
        Ok(Ok(found)) => Ok(found),
        Ok(Err(better)) => look_at(project, level, patterns, empty, better, progress),
        Err(failure) if empty.is_empty() && !without_geometry(&failure).is_empty() => {
            let again = look_at(project, level, patterns, &without_geometry(&failure), reading, progress)?;
            if again.families.is_empty() { Err(failure) } else { Ok(again) }
        }
        Err(failure) => Err(failure),
    }
}

/// As `look_at`. A heightmap whose scale cannot be worked out gets a guessed one, so that there is a file to correct.
fn look_or_guess(
    project: &Project,
    level: &str,
    patterns: &[String],
    progress: &dyn Progress,
) -> Result<Found, Failure> {
    const GUESSES: [&str; 3] = [
        "cell_size = 1 # metres between samples: a guess\n",
        "height_range = [0, 50] # metres at the lowest and the highest value: a guess\n",
        "cell_size = 1 # a guess\nheight_range = [0, 50] # a guess\n",
    ];
    let look = |guessed_scale| {
        look_at(project, level, patterns, &[], Reading { guessed_scale, ..Reading::default() }, progress)
    };
    look("").or_else(|failure| {
        let mut guesses = GUESSES.into_iter().filter(|_| strew_build::heightmap_table(level).is_some());
        let Some(mut found) = guesses.find_map(|guess| look(guess).ok()) else { return Err(failure) };
        let said = failure
            .0
            .into_iter()
            .map(|it| format!("The heightmap's scale is a guess. {}; {}.", it.message, it.help.unwrap_or_default()));
        found.doubts.extend(said);
        Ok(found)
    })
}

/// The text of a pipeline, which builds clean unless one of its `guesses` says that it may not.
///
/// `level` and `props` are paths from the current folder.
pub fn starter(level: &str, props: &[String], progress: &dyn Progress) -> Result<String, Failure> {
    let project = Project::in_current_folder("pipeline.toml");
    let patterns: Vec<String> = props.iter().map(|path| pattern_for(path)).collect();
    let Found { reading, ignore, grounds, families, detail, mut doubts } =
        look_or_guess(&project, level, &patterns, progress)?;
    let draft = Draft { level: &level_table(level, reading, &ignore), families: &families, grounds: &grounds };
    for ground in grounds.iter().take(MOST_GROUNDS_TRIED) {
        let scale = families::scale(&families, ground.area);
        let wanted = Vec::from_iter(families.iter().map(|family| amounts::wanted(family, scale, ground.area)));
        let shrunk = (scale < 1.0).then(|| {
            format!(
                "The props are scaled by {scale} to suit the level. If you give a `unit`, set each `scale` back to 1."
            )
        });
        if detail > amounts::MOST_DETAIL_TRIED {
            let untried = "The level is so detailed that builds are slow, so this pipeline has not been tried.";
            doubts.extend(shrunk.into_iter().chain([untried.into()]));
            let few = Vec::from_iter(wanted.iter().map(|&wanted| Amount::Count(wanted.min(amounts::FEW))));
            return Ok(draft.text(ground, &few, &doubts));
        }
        let samples = Vec::from_iter(wanted.iter().map(|&wanted| Amount::About(amounts::sample(wanted))));
        let placed = try_out(&project, &draft.text(ground, &samples, &[]), progress)?.placed;
        if placed.iter().all(|&count| count == 0) {
            continue;
        }
        let mut amounts =
            Vec::from_iter((0..families.len()).map(|it| amounts::sure(&families[it], wanted[it], placed[it])));
        doubts.extend(shrunk);
        let unplaced = families.iter().zip(&placed).filter(|(_, placed)| **placed == 0);
        doubts.extend(
            unplaced
                .map(|(family, _)| format!("None of `{}` found room, so that layer is commented out.", family.name)),
        );
        let Tried { placed, is_last_layer_thin, problem } =
            try_out(&project, &draft.text(ground, &amounts, &[]), progress)?;
        // Grass is last. Where the ground cannot meet its density, a count of what did fit gives no warning.
        if let (Some(amount @ Amount::About(_)), Some(&fitted), true) =
            (amounts.last_mut(), placed.last(), is_last_layer_thin)
        {
            *amount = Amount::Count(fitted);
        }
        doubts.extend(problem.map(|problem| format!("The first build will not be clean: {problem}.")));
        return Ok(draft.text(ground, &amounts, &doubts));
    }
    doubts.push(
        "No ground was found that takes these props. Put its name in `on`, and take the `#` off each layer.".into(),
    );
    let none = Vec::from_iter(families.iter().map(|_| Amount::Count(0)));
    Ok(draft.text(grounds.first().unwrap_or(&GroundCandidate::unknown()), &none, &doubts))
}

/// What the comments of a pipeline from `starter` ask its user to check.
pub fn guesses(pipeline: &str) -> Vec<&str> {
    pipeline.lines().filter_map(|line| line.strip_prefix(CHECK)).collect()
}
