//! Builds that are killed, cut off, raced, or have their inputs or their cache changed under them.

use crate::support::{dressed::carton, scenes::*, *};
use std::{collections::BTreeMap, fs, process::Stdio, thread, time::Duration};

/// Two builds of many files, which share some names.
const OLD: [&str; 6] = ["--format", "gltf", "--set", "output.split_size=10", "--set", "seed=1"];
const NEW: [&str; 6] = ["--format", "gltf", "--set", "output.split_size=4", "--set", "seed=2"];

/// The files of `out`, without those that were still being made.
fn outputs(project: &Project) -> BTreeMap<String, Vec<u8>> {
    project.files("out").into_iter().filter(|(name, _)| !name.ends_with(".part")).collect()
}

fn built(project: &Project, flags: &[&str]) -> BTreeMap<String, Vec<u8>> {
    project.build(flags).clean();
    outputs(project)
}

fn quiet_build(project: &Project, flags: &[&str]) -> std::process::Command {
    let mut command = project.command(&[&["build", "--format", "csv"], flags].concat());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

#[test]
fn a_build_that_is_killed_leaves_whole_outputs_and_the_next_is_right() {
    let project = yard();
    let (new, old) = (built(&project, &NEW), built(&project, &OLD));
    let has_begun_a_file = || {
        fs::read_dir(project.path("out"))
            .unwrap()
            .flatten()
            .any(|file| file.path().extension() == Some("part".as_ref()))
    };
    let has_published = || new.keys().any(|name| !old.contains_key(name) && project.path(name).exists());
    let has_cached = || project.path("cold").exists();
    let moments: [&dyn Fn() -> bool; 4] = [&|| true, &has_cached, &has_begun_a_file, &has_published];
    for (moment, delay) in moments.into_iter().flat_map(|moment| [(moment, 0), (moment, 10)]) {
        for (flags, right) in [(OLD, &old), (NEW, &new)] {
            ["out", "cold"].iter().for_each(|folder| drop(fs::remove_dir_all(project.path(folder))));
            built(&project, &OLD);
            let mut build = quiet_build(&project, &NEW).args(["--cache", "cold"]).spawn().unwrap();
            while !moment() && build.try_wait().unwrap().is_none() {
                thread::yield_now();
            }
            thread::sleep(Duration::from_millis(delay));
            build.kill().and_then(|()| build.wait()).unwrap();
            for (name, bytes) in outputs(&project).iter().filter(|(name, _)| !name.starts_with("out/.")) {
                assert!([old.get(name), new.get(name)].contains(&Some(bytes)), "{name} is torn");
            }
            assert!(built(&project, &[&flags[..], &["--cache", "cold"]].concat()) == *right);
        }
    }
}

#[test]
fn two_builds_into_one_folder_leave_all_of_one_and_nothing_of_the_other() {
    let project = yard();
    let results = [OLD, NEW].map(|flags| built(&project, &flags));
    for round in 0..4 {
        let cache = format!("cache-{}", round / 2);
        let builds = [OLD, NEW].map(|flags| quiet_build(&project, &flags).args(["--cache", &cache]).spawn().unwrap());
        assert_eq!(builds.map(|mut build| build.wait().unwrap().code()), [Some(0); 2]);
        assert!(results.contains(&project.files("out")));
    }
}

#[test]
fn one_flipped_bit_or_a_foreign_file_in_the_cache_changes_nothing() {
    let project = yard();
    let right = built(&project, &[]);
    let cache = project.files(".strew");
    let other = Project::with(&[flat(4.0)], &[pebble()]);
    other.dress(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 5"]));
    for (name, bytes) in &cache {
        let flipped = (1..=12).map(|step| {
            let mut bytes = bytes.clone();
            let at = (bytes.len() - 1) * step / 12;
            bytes[at] ^= 1;
            bytes
        });
        for damaged in flipped.chain(other.files(".strew").into_values()).chain([Vec::new()]) {
            cache.iter().for_each(|(name, bytes)| project.write(name, bytes));
            project.write(name, damaged);
            assert!(built(&project, &[]) == right, "{name}");
        }
    }
}

#[cfg(unix)]
#[test]
fn an_input_that_changes_during_a_build_starts_it_again() {
    use std::io::{BufRead, BufReader};
    let mut project = yard();
    let (flags, rock) = (["--format", "gltf"], "props/rocks/rock_1.glb");
    let (old, old_rock) = (built(&project, &flags), project.read(rock));
    // Holding the folder's lock stops the build after it has read everything and before it writes.
    let lock = fs::File::open(project.path("out")).unwrap();
    lock.lock().unwrap();
    let mut build = quiet_build(&project, &flags).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(build.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("waiting for another build")));
    project.prop(rock, &pebble());
    lock.unlock().unwrap();
    assert!(log.any(|line| line.contains("starting again")) && build.wait().unwrap().success());

    let new = outputs(&project);
    assert!(new != old && new == built(&project, &["--format", "gltf", "--cache", "fresh"]));
    project.write(rock, old_rock);
    assert!(built(&project, &flags) == old);
}

#[test]
fn an_input_that_never_stops_changing_gives_one_version_or_none() {
    let project = yard();
    let (flags, rock) = (["--format", "gltf"], "props/rocks/rock_1.glb");
    let versions = [project.read(rock), strew_fixtures::glb(&[pebble()])];
    let from = |version: &Vec<u8>, cache: &str| {
        project.write(rock, version);
        built(&project, &[&flags[..], &["--cache", cache]].concat())
    };
    let results = versions.each_ref().map(|version| from(version, "calm"));
    let mut build = quiet_build(&project, &flags).args(["--cache", "stormy"]).spawn().unwrap();
    for version in versions.iter().cycle().take_while(|_| build.try_wait().unwrap().is_none()) {
        project.write(rock, version);
        thread::sleep(Duration::from_millis(1));
    }
    assert!(matches!(build.wait().unwrap().code(), Some(0 | 2)) && results.contains(&outputs(&project)));
    assert!(versions.each_ref().map(|version| from(version, "stormy")) == results);
}

#[test]
fn a_closed_pipe_changes_no_commands_exit_code() {
    let project = Project::with(&[flat(4.0), carton("Carton", [3.0, 0.0, 3.0])], &[pebble()]);
    let id = project.dress(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 5"]))[0].id.clone();
    project.build(&["--until", "seat", "--bundle", "bundle"]).exits(0);
    let scene = "--level level.glb --fallen Carton";
    let commands = format!(
        "--help;--version;build -vvv --github;level;assets;schema;completions bash;cache;inspect seat;why {id};\
         diff out out;render --size 8x8 --output look.png;survey --hide Carton;audit {scene};\
         reseat {scene} --output new.glb;stage seat --from bundle --to replayed;edit pin {id}"
    );
    let status = |project: &Project, line: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(&Vec::from_iter(line.split(' ')));
        command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code()
    };
    for flag in ["", " --json"] {
        commands.split(';').for_each(|line| assert_eq!(status(&project, &format!("{line}{flag}")), Some(0), "{line}"));
        assert_eq!(status(&Project::new(), &format!("init --demo{flag}")), Some(0));
        assert_eq!(status(&project, &format!("build --set layer.things.spacing=9{flag}")), Some(1));
        assert_eq!(status(&project, &format!("build missing.toml{flag}")), Some(2));
    }
}

#[test]
fn a_watch_ends_at_its_first_result_after_the_pipe_is_closed() {
    let project = yard();
    let mut watch = project.command(&["watch"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(watch.stdout.take());
    // Its first result may have come before the pipe was closed.
    let ended = (0..600).find_map(|number| {
        project.pipeline(&format!("{YARD}# {number}"));
        thread::sleep(Duration::from_millis(200));
        watch.try_wait().unwrap()
    });
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert_eq!(ended.and_then(|status| status.code()), Some(0));
}
