//! Changing one edit leaves the rest of the file as it was typed.

use glam::{DQuat, dvec2};
use strew_model::{Action, Coordinates, Keep};

fn written(before: &str, id: &str, action: Option<&Action>) -> String {
    let after = strew_settings::write_edit("edits.toml", before.as_bytes(), id, action, Coordinates::Gltf);
    String::from_utf8(after.unwrap()).unwrap()
}

#[test]
fn numbers_are_short_and_keys_are_quoted_only_at_need() {
    let keep = Keep {
        at: Some(dvec2(0.1 + 0.2, -0.0)),
        height: Some(2.0),
        asset: Some("props/can.glb".into()),
        scale: Some(1.1),
        rotation: Some(DQuat::from_xyzw(1e-7, 0.6, -0.0, 0.8)),
    };
    assert_eq!(
        written("", "a-1", Some(&Action::Keep(keep))),
        "a-1 = { at = [0.3, 2, 0], asset = \"props/can.glb\", scale = 1.1, rotation = [0.0000001, 0.6, 0, 0.8] }\n"
    );
    assert_eq!(written("", "my cans-1", Some(&Action::Keep(Keep::default()))), "\"my cans-1\" = \"pin\"\n");
}

#[test]
fn comments_line_ends_and_the_byte_order_mark_are_kept() {
    let before = "\u{feff}# gate\r\na-1  =  'pin'  # why\r\n# end\r\n";
    assert_eq!(written(before, "A-1", Some(&Action::Delete)), before.replace("'pin'", "\"delete\""));
    assert_eq!(written(before, "b-2", Some(&Action::Delete)), format!("{before}b-2 = \"delete\"\r\n"));
    assert_eq!(written(before, "a-1", None), "\u{feff}# gate\r\n# why\r\n# end\r\n");
}

#[test]
fn dotted_keys_stay_in_their_order_and_a_new_edit_goes_above_headings() {
    let (pairs, heading) = ("a-1.scale = 2\nb-2 = 'pin'\n'a-1'.at = [1, 2]\n", "[c-3]\nscale = 2");
    let after = written(&format!("{pairs}{heading}"), "d-4", Some(&Action::Delete));
    assert_eq!(after, format!("{pairs}d-4 = \"delete\"\n{heading}"));
}
