//! Full disks and read-only folders.

use crate::support::{scenes::*, *};
use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    process::Command,
};

/// Writes past `blocks` of 512 or 1024 bytes fail, as they do on a full disk.
fn with_room_for(blocks: u32) -> String {
    format!("trap '' XFSZ && ulimit -f {blocks}")
}

#[test]
fn a_full_disk_keeps_the_last_outputs_and_leaves_nothing_behind() {
    let project = yard();
    let flags = ["build", "--format", "csv", "--format", "gltf"];
    project.run(&flags).exits(0);
    let (good, cache) = (project.files("out"), project.files(".strew"));
    let reseeded = [&flags[..], &["--set", "seed=2"]].concat();
    for blocks in [0, 1, 16] {
        project.run_after(&with_room_for(blocks), &reseeded).exits(2).says("cannot write out/").says("has room");
        assert!(project.files("out") == good && project.files(".strew") == cache);
    }
    project.run(&reseeded).exits(0);
    let recovered = project.files("out");
    project.run(&[&reseeded[..], &["--cache", "fresh"]].concat()).exits(0);
    assert!(recovered != good && recovered == project.files("out"));
}

#[test]
fn a_disk_with_room_for_the_outputs_but_not_the_cache_is_only_a_warning() {
    let project = yard();
    project.build(&["--cache", "reference", "--out", "right"]).clean();
    let blocks = project.read("right/placements.csv").len() as u32 / 512 + 1;
    project.run_after(&with_room_for(blocks), &["build", "--format", "csv"]).exits(0).says("could not write the cache");
    assert!(project.read("out/placements.csv") == project.read("right/placements.csv"));
}

#[test]
fn a_full_disk_keeps_the_last_picture_and_report() {
    let project = yard();
    for command in
        [&["render", "--size", "32x32", "--output", "art/look.png"][..], &["build", "--junit", "art/junit.xml"]]
    {
        project.run(command).exits(0);
        let good = project.files("art");
        project.run_after(&with_room_for(0), command).exits(2).says("cannot write art/");
        assert!(project.files("art") == good);
    }
}

#[test]
fn a_result_that_does_not_fit_on_stdouts_disk_exits_2() {
    let project = yard();
    for command in [&["schema"][..], &["level"], &["assets", "--json"]] {
        let setup = format!("{} && exec > result.txt", with_room_for(0));
        project.run_after(&setup, command).exits(2).says("cannot write to stdout");
    }
}

/// Builds while `folder` is read-only. Root may write anywhere, so it hands the build to a user who may not.
fn build_with_read_only(project: &Project, folder: &str, flags: &[&str]) -> Run {
    let shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_strew")]).current_dir(project.path("."));
        assert!(shell.status().unwrap().success());
    };
    shell(&format!("cp \"$0\" strew && chmod -R a+rwX . && chmod -R a-w {folder}"));
    let mut command = Command::new(project.path("strew"));
    if fs::metadata(project.path("strew")).unwrap().uid() == 0 {
        const NOBODY: u32 = 65534;
        command.uid(NOBODY).gid(NOBODY);
    }
    let output = command.args(["build", "--format", "csv"]).args(flags).current_dir(project.path(".")).output();
    fs::set_permissions(project.path(folder), fs::Permissions::from_mode(0o777)).unwrap();
    Run::of(output.unwrap())
}

#[test]
fn a_read_only_output_folder_exits_2_but_can_be_checked() {
    let project = yard();
    project.build(&[]).clean();
    let good = project.files("out");
    build_with_read_only(&project, "out", &["--set", "seed=2"]).exits(2).says("cannot write out/").says("--out");
    build_with_read_only(&project, "out", &["--check"]).exits(0);
    assert!(project.files("out") == good);
}

#[test]
fn a_read_only_cache_is_still_read() {
    let project = yard();
    project.build(&[]).clean();
    let flags = ["--json", "--set", "layer.litter.seed=2"];
    let run = build_with_read_only(&project, ".strew", &flags).clean().says("could not write the cache");
    assert_eq!(run.number("/stages/import/ran"), 0);
}
