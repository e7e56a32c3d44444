//! How long a save takes to reach the demo world's outputs under `strew watch`, and whether memory stays flat.
//!
//! The aim is 100 ms for each save.
//!
//! `cargo bench --bench watch [-- REBUILDS]`

use serde_json::Value;
use std::{
    error::Error,
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Instant,
};

const DEMO: &str = include_str!("../pipeline.toml");

/// Each is a name, some text of the pipeline, and what it becomes. No save repeats an earlier one.
fn edits(round: usize) -> [(&'static str, &'static str, String); 5] {
    let nudge = (round + 1) as f64 * 1e-4;
    [
        ("a comment", "# The lane", format!("# The lane, {round}")),
        ("`bed_in` of the rocks", "[family.rock]", format!("[family.rock]\nbed_in = {}", 0.03 + nudge / 10.0)),
        ("`density` of the last layer", "density = 0.28", format!("density = {}", 0.28 + nudge)),
        ("`seed` of an early layer", "count = 130", format!("count = 130\nseed = {}", round + 1)),
        ("`spacing` of the glade", "spacing = 0.2\n", format!("spacing = {}\n", 0.2 + nudge)),
    ]
}

fn resident_mb(process: u32) -> Option<f64> {
    let from_proc = fs::read_to_string(format!("/proc/{process}/status"))
        .ok()
        .and_then(|status| Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.to_owned()));
    let from_ps = || {
        String::from_utf8(Command::new("ps").args(["-o", "rss=", "-p", &process.to_string()]).output().ok()?.stdout)
            .ok()
    };
    from_proc.or_else(from_ps)?.trim().parse::<f64>().ok().map(|kilobytes| kilobytes / 1024.0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let rebuilds = std::env::args().find_map(|argument| argument.parse::<usize>().ok()).unwrap_or(1000).max(10);
    let folder = tempfile::tempdir()?;
    for (name, bytes) in strew_fixtures::demo::files() {
        let path = folder.path().join(format!("fixtures/{name}"));
        fs::create_dir_all(path.parent().ok_or("a fixture has a folder")?)?;
        fs::write(path, bytes)?;
    }
    let (pipeline, draft) = (folder.path().join("pipeline.toml"), folder.path().join("draft"));
    fs::write(&pipeline, DEMO)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_strew"));
    command.args(["watch", "--json"]).arg(&pipeline).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watch = command.spawn()?;
    let mut lines = BufReader::new(watch.stdout.take().ok_or("no pipe")?).lines();
    let mut measure = || -> Result<(), Box<dyn Error>> {
        lines.next().ok_or("the watch ended")??;
        let (mut times, mut current) = (edits(0).map(|_| Vec::new()), edits(0).map(|edit| edit.1.to_owned()));
        println!("rebuilds  resident MB");
        for number in 0..rebuilds {
            let (edits, kind) = (edits(number / times.len()), number % times.len());
            assert!(DEMO.contains(edits[kind].1), "the demo no longer has {:?}", edits[kind].1);
            current[kind].clone_from(&edits[kind].2);
            let apply = |text: String, (edit, new): (&(_, &str, _), &String)| text.replacen(edit.1, new, 1);
            fs::write(&draft, edits.iter().zip(&current).fold(DEMO.into(), apply))?;
            let saved = Instant::now();
            fs::rename(&draft, &pipeline)?;
            // The line is printed after the outputs are in place.
            let line = lines.next().ok_or("the watch ended")??;
            times[kind].push(saved.elapsed().as_secs_f64() * 1e3);
            let build: Value = serde_json::from_str(&line)?;
            if build["layers"].as_object().is_none_or(serde_json::Map::is_empty) {
                return Err(format!("a build failed: {line}").into());
            }
            if (number + 1).is_multiple_of(rebuilds / 10) {
                let memory = resident_mb(watch.id()).map_or("unknown".into(), |size| format!("{size:.1}"));
                println!("{:>8}  {memory:>11}", number + 1);
            }
        }
        println!("\n{:<28}  median ms  95th ms", "save to outputs");
        for ((name, ..), mut times) in edits(0).into_iter().zip(times) {
            times.sort_by(f64::total_cmp);
            println!("{name:<28}  {:>9.1}  {:>7.1}", times[times.len() / 2], times[times.len() * 95 / 100]);
        }
        Ok(())
    };
    let result = measure();
    watch.kill()?;
    watch.wait()?;
    result
}
