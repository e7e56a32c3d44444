//! The codes of diagnostics in `--json`.

use crate::support::scenes::yard;
use strew_model::Code;

#[test]
fn each_kind_of_trouble_has_its_code() {
    let project = yard();
    project.write("broken.glb", "glTF");
    for (setting, exit, code) in [
        ("layer.rocks.cuont=3", 2, "unknown-key"),
        ("layer.rocks.count=-1", 2, "bad-value"),
        ("layer.rocks.count=[", 2, "syntax"),
        ("layer.rocks.slope=[60,80] layer.rocks.max_slope=9", 2, "conflicting-keys"),
        ("layer.rocks.on=Lawn", 2, "no-match"),
        ("level.files=absent.glb", 2, "missing-file"),
        ("level.files=broken.glb", 2, "damaged-file"),
        ("family.rock.scale=5000", 2, "past-limit"),
        ("layer.rocks.spacing=30", 1, "shortfall"),
        ("layer.rocks.altitude=[-900,900]", 0, "no-effect"),
    ] {
        let flags = Vec::from_iter(setting.split(' ').flat_map(|setting| ["--set", setting]));
        let found = project.build(&flags).exits(exit).json();
        assert_eq!(found["diagnostics"][0]["code"], code, "{setting}: {found}");
    }
}

#[test]
fn an_absent_file_is_missing_whichever_command_names_it() {
    let project = yard();
    for command in
        ["audit --level absent.glb --placed Rock", "diff absent.csv absent.csv", "build --baseline absent.csv"]
    {
        let found = project.run(&Vec::from_iter(command.split(' ').chain(["--json"]))).exits(2).json();
        assert_eq!(found["diagnostics"][0]["code"], "missing-file", "{command}: {found}");
    }
}

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let rows =
        include_str!("../../docs/messages.md").lines().filter_map(|line| line.strip_prefix("| `")?.split_once('`'));
    assert_eq!(Vec::from_iter(rows.map(|(code, _)| code)), Code::ALL.map(Code::name));
}
