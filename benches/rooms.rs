//! How long it takes to furnish many rooms, and to rebuild them under `strew watch` once one table has been moved.
//!
//! The aims are a minute for 1,000 rooms, and 100 ms for the move.
//!
//! `cargo bench --bench rooms [-- ROOMS [TILE_SIZE]]`

use serde_json::Value;
use std::{
    error::Error,
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Instant,
};
use strew_fixtures::{Node, demo, glb};

const DEMO: &str = include_str!("../pipeline.toml");
/// Each room is this many metres each way, which holds about nine tables, and they stand this far apart.
const ROOM: [f64; 2] = [10.0, 9.0];
const PITCH: f64 = 16.0;
const MOVES: usize = 21;

/// The demo's families and its parlour's layers, with five shelves and eight pictures for each room.
fn pipeline(tile_size: f64) -> Result<String, Box<dyn Error>> {
    let between = |from: &str, to: &str| Some(&DEMO[DEMO.find(from)?..DEMO.find(to)?]);
    let (families, layers) = between("[family.", "# A field gives")
        .zip(between("# The inn's parlour", "# The inn's terrace"))
        .ok_or("the demo has changed")?;
    let layers = layers.replace("count = 3", "count_each = 5").replace("count = 6", "count_each = 8");
    let output = "[output]\nformats = ['gltf-instanced']\nsplit_size = 64";
    Ok(format!("seed = 7\ntile_size = {tile_size}\nlevel.files = ['rooms.glb']\n{families}{layers}{output}"))
}

fn level(rooms: usize) -> Vec<Node> {
    let across = rooms.isqrt().max(1);
    let room = |number: usize| {
        let [x, z] = [number % across, number / across].map(|step| (step as f64 + 0.5) * PITCH);
        Node::new(&format!("Room_{number}")).child(demo::room("Parlour", ROOM)).at([x, 0.0, z], 0.0)
    };
    (0..rooms).map(room).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<f64>().ok());
    let (rooms, tile_size) = (numbers.next().unwrap_or(1000.0) as usize, numbers.next().unwrap_or(PITCH));
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    for (name, bytes) in demo::files() {
        fs::create_dir_all(path(&format!("fixtures/{name}")).parent().ok_or("a fixture has a folder")?)?;
        fs::write(path(&format!("fixtures/{name}")), bytes)?;
    }
    fs::write(path("rooms.glb"), glb(&level(rooms)))?;
    fs::write(path("pipeline.toml"), pipeline(tile_size)?)?;
    let strew = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_strew"));
        command.args(arguments).current_dir(folder.path()).stderr(Stdio::null());
        command
    };

    let started = Instant::now();
    let build: Value = serde_json::from_slice(&strew(&["build", "--json"]).output()?.stdout)?;
    let seconds = started.elapsed().as_secs_f64();
    let layers =
        build["layers"].as_object().filter(|_| build["ok"] == true).ok_or(format!("the build failed: {build}"))?;
    let props: u64 = layers.values().filter_map(|layer| layer["placed"].as_u64()).sum();
    println!("{rooms} rooms, {props} props, tiles of {tile_size} m: {seconds:.1} s cold");

    strew(&["build", "--format", "csv", "--out", "table"]).output()?;
    let table = fs::read_to_string(path("table/placements.csv"))?;
    let cells =
        Vec::from_iter(table.lines().find(|line| line.starts_with("parlour-tables")).ok_or("no table")?.split(','));
    let (id, x, z): (_, f64, f64) = (cells[0], cells[4].parse()?, cells[6].parse()?);
    let mut watch = strew(&["watch", "--json"]).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(watch.stdout.take().ok_or("no pipe")?).lines();
    let mut measure = || -> Result<(), Box<dyn Error>> {
        lines.next().ok_or("the watch ended")??;
        let mut times = Vec::new();
        for step in 1..=MOVES {
            fs::write(path("draft"), format!("{id} = {{ at = [{}, {z}] }}", x + 0.005 * step as f64))?;
            let saved = Instant::now();
            fs::rename(path("draft"), path("pipeline.edits.toml"))?;
            // The line is printed after the outputs are in place.
            let build: Value = serde_json::from_str(&lines.next().ok_or("the watch ended")??)?;
            times.push(saved.elapsed().as_secs_f64() * 1e3);
            if build["ok"] != true || build["written"].as_array().is_none_or(Vec::is_empty) {
                return Err(format!("the move changed nothing: {build}").into());
            }
        }
        times.sort_by(f64::total_cmp);
        println!(
            "one table moved, until the outputs are written: median {:.0} ms, worst {:.0} ms",
            times[MOVES / 2],
            times[MOVES - 1]
        );
        Ok(())
    };
    let result = measure();
    watch.kill()?;
    watch.wait()?;
    result
}
