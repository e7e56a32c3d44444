//! What strew prints, pinned in the transcripts of `tests/snapshots`. `docs/testing.md` gives their syntax.

use crate::support::{json_text, recorded::*, *};
use regex_lite::Regex;
use sha2::{Digest, Sha256};
use std::{fs, sync::LazyLock};

/// Patterns and what replaces them: timings, and the codes of diagnostics, which have tests of their own.
static MASKS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
    [
        (r#""(elapsed_ms|busy_ms)":[\d.e-]+"#, r#""$1":TIME"#),
        (r" in \d+\.\d\d s\b", " in TIME s"),
        (r#"("severity":"\w+",)"code":"[a-z-]+",|"code":"[a-z-]+",("help")"#, "$1$2"),
    ]
    .map(|(pattern, replacement)| (Regex::new(pattern).unwrap(), replacement))
});

fn masked(text: &str) -> String {
    MASKS.iter().fold(text.into(), |text, (pattern, replacement)| pattern.replace_all(&text, *replacement).into())
}

/// With one thread, since two may both run a job that one would find in the cache.
fn strew(project: &Project, arguments: &[&str]) -> Run {
    let run = project.run_recorded(&[arguments, &["--jobs", "1"]].concat());
    Run { code: run.code, stdout: masked(&run.stdout), stderr: masked(&run.stderr) }
}

fn transcribe(run: &Run) -> String {
    let broken = |line: &str| if line.starts_with(['{', '[']) { json_text::lines(line) } else { vec![line.into()] };
    let marked =
        |mark: char, line: &str| if line.is_empty() { format!("{mark}\n") } else { format!("{mark} {line}\n") };
    let stdout = run.stdout.lines().flat_map(broken).map(|line| marked('|', &line));
    let stderr = run.stderr.lines().map(|line| marked('!', line));
    let code = run.code.expect("strew was not killed");
    stdout.chain(stderr).chain((code != 0).then(|| format!("? {code}\n"))).collect()
}

/// Does what one `$` line says, and returns the lines that follow it.
fn perform(project: &Project, command: &str) -> String {
    match command.split(' ').collect::<Vec<_>>()[..] {
        ["cp", from, to] => {
            project.write(to, project.read(from));
            String::new()
        }
        ["strew", ref arguments @ .., ">", "/dev/null"] => {
            transcribe(&Run { stdout: String::new(), ..strew(project, arguments) })
        }
        ["strew", ref arguments @ .., "|", "sha256sum"] => {
            let run = strew(project, arguments);
            transcribe(&Run { stdout: format!("{:x}", Sha256::digest(&run.stdout)), ..run })
        }
        ["strew", ref arguments @ .., "|", "jq", path] => {
            let (run, key) = (strew(project, arguments), format!("\"{}\":", &path[1..]));
            let value = json_text::members(&run.stdout).into_iter().find_map(|member| member.strip_prefix(&key));
            let stdout = value.unwrap_or_else(|| panic!("no {key} from `{command}`")).trim_end_matches(',').into();
            transcribe(&Run { stdout, ..run })
        }
        ["strew", ref arguments @ ..] => transcribe(&strew(project, arguments)),
        _ => panic!("a transcript cannot run `{command}`"),
    }
}

fn replay(name: &str) {
    let (project, file) = (Project::with_scenes(), in_tests(&format!("snapshots/{name}.txt")));
    let mut found = String::new();
    for line in fs::read_to_string(&file).unwrap().lines().filter(|line| !line.starts_with(['|', '!', '?'])) {
        found += &format!("{line}\n");
        found.extend(line.strip_prefix("$ ").map(|command| perform(&project, command)));
    }
    assert_recorded(&file, &found);
}

macro_rules! transcripts {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            replay(stringify!($name));
        })*

        #[test]
        fn every_transcript_is_replayed() {
            assert_eq!(fs::read_dir(in_tests("snapshots")).unwrap().count(), [$(stringify!($name)),*].len());
        }
    };
}

transcripts!(build, explain_families, explain_files, explain_groups, explain_layers, inspect, why_places, why_props);
