//! Wakes a finished build in rapier, and lists the props that move: `cargo bench --bench wake -- PIPELINE CSV`.
//!
//! strew only reads the model files here. The shapes, the masses and the contacts owe nothing to it.

#[path = "../tests/e2e/support/waking/mod.rs"]
mod waking;

use clap::Parser;
use glam::{DAffine3, DQuat};
use serde::Deserialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
    path::{Path, PathBuf},
    process::ExitCode,
};
use strew_build::{
    Options, Progress, Project,
    load::{family::LoadedFamily, level::Level},
};
use strew_fixtures::{Mesh, Triangle};
use waking::{MOVED, Mass, Prop, SECONDS};

/// The run fails if more than this share of the props move.
const MOST_MOVED_SHARE: f64 = 0.01;

/// Wakes a finished build in rapier. Exits with 1 if over 1% of the props move 1 cm in 5 s.
#[derive(Parser)]
struct Arguments {
    /// The pipeline file that was built
    pipeline: PathBuf,
    /// Its placements.csv
    placements: PathBuf,
    /// Spread each prop's mass over its triangles, instead of through its convex hull
    #[arg(long)]
    shell: bool,
    /// How many of the props that went farthest to list
    #[arg(long, default_value_t = 10)]
    worst: usize,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The columns of `placements.csv` that are needed.
#[derive(Deserialize)]
struct Row {
    id: String,
    asset: String,
    pose: String,
    group: String,
    x: f64,
    y: f64,
    z: f64,
    qx: f64,
    qy: f64,
    qz: f64,
    qw: f64,
    sx: f64,
}

impl Row {
    fn prop(&self, asset: &Mesh) -> Prop {
        let turn = DQuat::from_xyzw(self.qx, self.qy, self.qz, self.qw).normalize();
        let transform =
            DAffine3::from_scale_rotation_translation([self.sx; 3].into(), turn, [self.x, self.y, self.z].into());
        let pile = (self.pose == "piled" && !self.group.is_empty()).then(|| self.group.clone());
        Prop { mesh: asset.clone().transformed(transform), is_fixed: self.pose == "planted", pile }
    }
}

struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: usize) {}
    fn step(&self) {}
}

struct Models {
    level: Vec<Triangle>,
    /// By path, as their files stand: a row's transform includes its family's `unit` and `up`.
    assets: BTreeMap<String, Mesh>,
}

/// Reads the pipeline's level and the rows' assets, through a pipeline that names only those.
fn read_models(pipeline: &Path, rows: &[Row]) -> Result<Models, Box<dyn Error>> {
    let mut table: toml::Table = std::fs::read_to_string(pipeline)?.parse()?;
    table.retain(|key, _| ["level", "coordinates"].contains(&key));
    let paths = Vec::from_iter(rows.iter().map(|row| row.asset.as_str()).collect::<BTreeSet<_>>());
    let text = format!("{table}\n[family.all]\nrest = 'fallen'\nassets = {}", toml::Value::from(paths));
    let project = Project::without_cache(Options { pipeline: pipeline.into(), ..Options::default() });
    let models = project.work(&Silent, Some(&text), |context| {
        let (whole, mut level) = (context.load(Level::load(context)?.whole)?, Vec::new());
        let ground = &whole.terrain.ground;
        level.extend(ground.facets().map(|facet| facet.corners));
        for field in ground.height_fields() {
            field.visit_facets(field.bounds(), |facet| level.push(facet.corners));
        }
        let (family, mut assets) = (LoadedFamily::load(context, "all")?, BTreeMap::new());
        for (asset, &mesh) in family.assets.iter().zip(&family.meshes) {
            assets.insert(asset.path.clone(), Mesh { triangles: context.load(mesh)?.corners().collect() });
        }
        Ok(Models { level, assets })
    });
    models.map_err(|failure| Vec::from_iter(failure.0.into_iter().map(|mistake| mistake.message)).join("\n").into())
}

/// Whether few enough props moved.
fn run(arguments: &Arguments) -> Result<bool, Box<dyn Error>> {
    let rows: Vec<Row> = csv::Reader::from_path(&arguments.placements)?.deserialize().collect::<Result<_, _>>()?;
    if rows.iter().all(|row| row.pose == "planted") {
        return Err("there are no props to wake".into());
    }
    let Models { level, assets } = read_models(&arguments.pipeline, &rows)?;
    let prop = |row: &Row| {
        let asset = assets.get(row.asset.trim_start_matches("./"));
        asset.map(|asset| row.prop(asset)).ok_or(format!("cannot find {}", row.asset))
    };
    let mut props: Vec<Prop> = rows.iter().map(prop).collect::<Result<_, _>>()?;
    let lifted = waking::undo_bed_in(&level, &mut props);
    let distances = waking::wake(&level, &props, if arguments.shell { Mass::Shell } else { Mass::Hull });

    let mut woken: Vec<(&Row, f64)> = rows.iter().zip(distances).filter(|(row, _)| row.pose != "planted").collect();
    woken.sort_by(|a, b| b.1.total_cmp(&a.1));
    let moved = woken.iter().filter(|(_, distance)| *distance >= MOVED).count();
    println!("{moved} of {} props moved {} cm or more in {SECONDS} s", woken.len(), MOVED * 100.0);
    println!("{lifted} were first lifted out of the ground");
    for (row, distance) in woken.iter().take(arguments.worst) {
        let file = row.asset.rsplit('/').next().unwrap_or_default();
        println!("{:9.1} mm  {}  {file}  at {:.2},{:.2},{:.2}", distance * 1000.0, row.id, row.x, row.y, row.z);
    }
    Ok(moved as f64 <= MOST_MOVED_SHARE * woken.len() as f64)
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(stayed) => ExitCode::from(u8::from(!stayed)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
