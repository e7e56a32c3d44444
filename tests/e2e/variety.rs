//! Projects as different people and systems save them, and names that look like commands.

use crate::support::dressed::carton;
use crate::support::scenes::{block, flat, pebble};
use crate::support::*;
use strew_fixtures::{GlbFile, glb};

const PIPELINE: &str = "seed = 7
include = ['kit/forêt.toml']
edits = 'édits.toml'
level.files = ['niveau/pré.gltf']

[[layer]]
name = 'côté nord'
family = 'déchet'
on = ['Pr? *']
avoid = ['Rosée']
count = 30
stands = { count = 3 }
spacing = 1.0
";
const FAMILY: &str = "[family.'déchet']
assets = ['mes débris/*.glb', 'boîte.glb#Pièce*']
rest = 'fallen'
weights = { 'étui' = 2.0 }
";

type Spelling = fn(&str) -> String;

/// As macOS writes file names.
fn decomposed(text: &str) -> String {
    let accents = [('é', "e\u{301}"), ('è', "e\u{300}"), ('ê', "e\u{302}"), ('ô', "o\u{302}"), ('î', "i\u{302}")];
    accents.iter().fold(text.into(), |text, (letter, apart)| text.replace(*letter, apart))
}

fn plain(text: &str) -> String {
    text.into()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A project whose file names and node names are spelt these ways, and whose text files go through `save`.
fn project(file: Spelling, node: Spelling, save: fn(&str) -> Vec<u8>) -> Project {
    let project = Project::new();
    let ground = Node { name: node("Pré bas"), ..flat(10.0) };
    let mut level = GlbFile::open(&glb(&[ground, block(&node("Rosée"), [4.0, 0.1, 4.0], [0.0; 3])]));
    level.json["buffers"][0]["uri"] = node("données 1.bin").into();
    project.write(&file("niveau/pré.gltf"), save(&format!("{:#}", level.json)));
    project.write(&file("niveau/données 1.bin"), &level.binary);
    for (name, length) in [("étui", 0.2), ("fût", 0.3), ("épée", 0.4), ("zinc", 0.5)] {
        let prop = block("part", [length, 0.04, 0.1], [0.0; 3]);
        project.write(&file(&format!("kit/mes débris/{name}.glb")), glb(&[prop]));
    }
    project.write(&file("kit/boîte.glb"), glb(&[Node { name: node("Pièce"), ..pebble() }]));
    project.write(&file("kit/forêt.toml"), save(FAMILY));
    project.write("pipeline.toml", save(PIPELINE));
    project
}

fn built(project: Project) -> Project {
    project.build(&[]).clean();
    project
}

fn clean() -> Project {
    built(project(plain, plain, |text| text.into()))
}

fn first_id(project: &Project) -> String {
    project.csv().lines().nth(1).unwrap().split(',').next().unwrap().into()
}

#[test]
fn text_gives_the_same_bytes_however_it_was_saved_or_typed() {
    let savers: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| text.replace('/', "\\").into(),
        |text| text.replace("'fallen'", "'Fallen'").replace("= 1.0", "= 1").replace("= 30", "= 30.0").into(),
        |text| decomposed(text).into(),
    ];
    let expected = clean().csv();
    for (index, save) in savers.into_iter().enumerate() {
        assert_eq!(built(project(plain, plain, save)).csv(), expected, "saver {index}");
    }
    assert_eq!(built(project(plain, decomposed, |text| text.into())).csv(), expected);
}

#[test]
fn decomposed_file_names_give_the_same_props_and_paths_that_open() {
    let (clean, mac) = (clean(), built(project(decomposed, plain, |text| text.into())));
    assert_eq!(decomposed(&mac.csv()), decomposed(&clean.csv()));
    for row in mac.csv().lines().skip(1) {
        let file = row.split(',').nth(3).unwrap().split('#').next().unwrap();
        assert!(mac.path(file).exists(), "{row}");
    }
    mac.write("clean.csv", clean.csv());
    mac.write("apart.csv", decomposed(&clean.csv()));
    mac.run(&["diff", "clean.csv", "out"]).exits(0);
    mac.run(&["diff", "clean.csv", "apart.csv"]).exits(0);
}

#[test]
fn a_decomposed_name_on_the_command_line_means_the_same() {
    let project = built(project(decomposed, plain, |text| text.into()));
    let (id, layer) = (decomposed(&first_id(&project)), decomposed("côté nord"));
    project.build(&["--layer", &layer, "--set", &format!("layer.{layer}.count=9")]).clean();
    project.run(&["why", &id]).exits(0);
    project.write(&decomposed("édits.toml"), format!("'{}' = 'pin'\n", first_id(&project)));
    project.run(&["edit", "delete", &id]).exits(0);
    assert_eq!(project.read(&decomposed("édits.toml")), format!("'{}' = \"delete\"\n", first_id(&project)).as_bytes());
}

#[test]
fn an_extension_may_be_in_capitals() {
    let shouted = built(project(|name| name.replace(".glb", ".GLB"), plain, |text| text.into()));
    assert_eq!(shouted.csv().lines().count(), 31);
    let files = shouted.run(&["assets"]).exits(0).stdout;
    assert!(["zinc.GLB", "boîte.GLB#Pièce"].iter().all(|name| files.to_lowercase().contains(&name.to_lowercase())));
}

#[test]
fn a_baseline_is_the_same_however_it_was_saved() {
    let project = Project::with(&[flat(5.0), carton(&decomposed("Canette é "), [0.0, 0.13, 0.0])], &[]);
    let texts = [
        "check\tid\nfloating\tCanette é\n".into(),
        "sep=;\nAccepted in May\n\nID; Check; note\r\nCanette é ;Floating;known\r\n".into(),
        decomposed("id,check\nCanette é,floating\n").into(),
        utf16("id\tcheck\r\nCanette é\tfloating\r\n"),
    ];
    for text in texts {
        project.write("accepted.csv", text);
        let run = project.audit(&["--fallen", "canette É*", "--baseline", "accepted.csv"]).clean();
        assert_eq!(run.number("/baseline/accepted"), 1);
    }
}

#[test]
fn a_nodes_name_gives_no_order_to_a_terminal_a_ci_system_or_a_spreadsheet() {
    let name = "=cmd()\n::error::\u{1b}[2J\"<script>@\\";
    let project = Project::with(&[flat(5.0), carton(name, [0.0, 0.13, 0.0])], &[]);
    let audit = ["audit", "--level", "level.glb", "--fallen"];
    let found = project.run(&[&audit[..], &["=cmd*", "--github", "--junit", "strew.xml"]].concat()).exits(1);
    let missed = project.run(&[&audit[..], &["=cmd() ::error::"]].concat()).exits(2).says("did you mean");
    let output = [found.stdout, found.stderr, missed.stdout, missed.stderr].concat();
    let orders = Vec::from_iter(output.lines().filter(|line| line.trim_start().starts_with("::")));
    assert!(orders.len() == 1 && orders[0].starts_with("::error title=floating%3A =cmd()%0A%3A%3A"), "{output}");
    assert!(!output.contains('\u{1b}'), "{output}");

    let xml = String::from_utf8(project.read("strew.xml")).unwrap();
    assert!(xml.contains("=cmd()&#10;::error::\u{fffd}[2J&#34;&#60;script&#62;@\\") && !xml.contains("<script"));
    project.reseat(&["--fallen", "=cmd*"]).exits(0);
    let changes = project.read("mended.changes.csv");
    let row = csv::Reader::from_reader(&changes[..]).into_records().next().unwrap().unwrap();
    assert_eq!(row[0], format!("'{name}"));
}
