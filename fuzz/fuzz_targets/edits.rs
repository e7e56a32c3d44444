//! Reads an edits file, changes one edit as `strew edit` does, and finds the others as they were.
#![no_main]

use strew_fuzz::check_refusal;
use strew_model::{Action, Coordinates, Edit, folded};
use strew_settings::{read_edits, write_edit};

const NAME: &str = "edits.toml";

fn others<'a>(edits: &'a [Edit], id: &str) -> Vec<(&'a str, &'a Action)> {
    edits.iter().filter(|edit| folded(&edit.id) != folded(id)).map(|edit| (&*edit.id, &edit.action)).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let space = Coordinates::Unreal;
    let before = match read_edits(NAME, data, space) {
        Ok(edits) => edits,
        Err(errors) => {
            assert!(!errors.is_empty());
            return errors.iter().for_each(check_refusal);
        }
    };
    let known = [before.first(), before.last()].into_iter().flatten().map(|edit| &*edit.id);
    for id in known.chain(["my \"café\"-00000000000000a1"]) {
        for action in [None, Some(&Action::Delete), before.last().map(|edit| &edit.action)] {
            let Ok(file) = write_edit(NAME, data, id, action, space) else { continue };
            let after = read_edits(NAME, &file, space).expect("the new file can be read");
            assert_eq!(others(&after, id), others(&before, id));
            assert!(action.is_none() || others(&after, id).len() < after.len());
        }
    }
});
