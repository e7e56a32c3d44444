//! Changes some transforms in someone's glTF file, by splicing its text so that all else keeps its bytes.

mod container;
mod instances;
mod splice;

use container::Container;
use glam::{DMat4, DQuat, DVec3};
use instances::AddedData;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use splice::{Span, Splices};
use strew_model::{Diagnostic, Rewrite};

/// What a path must escape to be a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A number that changes by less than this share of its size has only been through a matrix and back.
const ROUNDING: f64 = 1e-12;

/// A `.glb` or `.gltf` file with `rewrites` made.
///
/// `to_old_folder` leads from the new file's folder to the old one's, such as `../levels/`, and is empty if they are one.
pub fn rewrite(file: &[u8], rewrites: &[Rewrite], to_old_folder: &str) -> Result<Vec<u8>, Diagnostic> {
    let container = Container::open(file)?;
    let mut json = Splices::new(&container.text);
    let root = json.root()?;
    if !to_old_folder.is_empty() {
        redirect(&mut json, root, to_old_folder)?;
    }
    let nodes = json.list(root, "nodes")?;
    let node = |index: u32| nodes.get(index as usize).copied().ok_or_else(splice::unreadable);
    let mut added_data = AddedData::new(&json, root, container.binary_length())?;
    for rewrite in rewrites {
        match rewrite {
            Rewrite::Node { node: index, turn, translation } => {
                move_node(&mut json, node(*index)?, *turn, *translation)?
            }
            Rewrite::Instances { node: index, rotations, translations } => {
                added_data.move_instances(&mut json, node(*index)?, rotations.as_deref(), translations)?;
            }
        }
    }
    let added = added_data.finish(&mut json, root)?;
    if json.is_empty() { Ok(file.to_vec()) } else { container.close(&json.apply(), &added) }
}

/// Keeps the form that the node has: a matrix, or its three parts.
fn move_node(json: &mut Splices, node: Span, turn: Option<DQuat>, translation: DVec3) -> Result<(), Diagnostic> {
    if let Some(span) = json.member(node, "matrix")? {
        let old: [f64; 16] = json.parse(span)?;
        let mut new =
            turn.map_or(DMat4::from_cols_array(&old), |turn| DMat4::from_quat(turn) * DMat4::from_cols_array(&old));
        new.w_axis = translation.extend(1.0);
        return replace_numbers(json, span, &new.to_cols_array());
    }
    let old_rotation = json.member(node, "rotation")?.map(|span| json.parse(span)).transpose()?;
    let rotation =
        turn.map(|turn| (turn * old_rotation.map_or(DQuat::IDENTITY, DQuat::from_array)).normalize().to_array());
    let parts =
        [("translation", Some(&translation.to_array()[..])), ("rotation", rotation.as_ref().map(|all| &all[..]))];
    for (key, numbers) in parts.into_iter().filter_map(|(key, numbers)| Some((key, numbers?))) {
        match json.member(node, key)? {
            Some(span) => replace_numbers(json, span, numbers)?,
            None => json.set(node, key, &json!(numbers))?,
        }
    }
    Ok(())
}

/// Replaces only the numbers that differ by more than rounding, so that a diff shows what moved.
fn replace_numbers(json: &mut Splices, list: Span, numbers: &[f64]) -> Result<(), Diagnostic> {
    for (span, &new) in json.items(list)?.into_iter().zip(numbers) {
        let old: f64 = json.parse(span)?;
        if (old - new).abs() > ROUNDING * old.abs().max(1.0) {
            json.replace(span, &json!(new));
        }
    }
    Ok(())
}

/// Makes relative references lead to the same files from the new folder.
fn redirect(json: &mut Splices, root: Span, to_old_folder: &str) -> Result<(), Diagnostic> {
    let to_old_folder = utf8_percent_encode(to_old_folder, RESERVED);
    for entry in [json.list(root, "buffers")?, json.list(root, "images")?].concat() {
        let Some(span) = json.member(entry, "uri")? else { continue };
        let uri: String = json.parse(span)?;
        let first_step = uri.split(['/', '\\']).next().unwrap_or_default();
        if !first_step.is_empty() && !first_step.contains(':') {
            json.replace(span, &json!(format!("{to_old_folder}{uri}")));
        }
    }
    Ok(())
}
