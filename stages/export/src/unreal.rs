//! `props-unreal.csv`: a DataTable in Unreal's space, for PCG or for the script that goes with it.

use crate::csv::name_cell;
use crate::format::{Exporter, script};
use crate::item::{Contents, Item, Transform};
use crate::paths::engine_path;
use crate::text::{IdWriter, push_list, push_metres, push_shortest};
use glam::Vec3Swizzles;
use strew_model::Diagnostic;
use strew_model::settings::Engine;

pub const DATA_TABLE: Exporter = Exporter {
    companions: script!("strew_unreal.py"),
    engine: Some(Engine::Unreal),
    ..Exporter::new("props-unreal.csv", write)
};

pub const HEADER: &[u8] = b"Name,Transform,Mesh,Layer\n";
const CENTIMETRES: f64 = 100.0;

fn write(Contents { kinds, items, paths, .. }: Contents) -> Result<Vec<u8>, Diagnostic> {
    let mut cells: Vec<Option<(IdWriter, String)>> = kinds.iter().map(|_| None).collect();
    let mut out = HEADER.to_vec();
    for Item { kind, prop } in items {
        let (kind, cells) = (&kinds[*kind as usize], &mut cells[*kind as usize]);
        let (id, after_transform) = cells.get_or_insert_with(|| {
            let mesh = name_cell(&engine_path(Engine::Unreal, paths, kind.asset));
            (IdWriter::new(kind.layer_id, name_cell), format!(",{mesh},{}\n", name_cell(kind.layer)))
        });
        id.push(&mut out, prop.id);
        out.push(b',');
        push_transform(&mut out, &Transform::of(prop, kind.axes));
        out.extend_from_slice(after_transform.as_bytes());
    }
    Ok(out)
}

/// Unreal's glTF importer swaps Y and Z. That is a reflection, so turns reverse. A rotator would not do: props that lie
/// down sit on its singularity.
fn push_transform(out: &mut Vec<u8>, transform: &Transform) {
    let [x, y, z, w] = transform.rotation.to_array();
    out.extend_from_slice(b"\"(Rotation=");
    push_components(out, [-x, -z, -y, w], push_shortest);
    out.extend_from_slice(b",Translation=");
    push_components(out, (transform.position.xzy() * CENTIMETRES).to_array(), push_metres);
    out.extend_from_slice(b",Scale3D=");
    push_components(out, transform.scale.xzy().to_array(), push_shortest);
    out.extend_from_slice(b")\"");
}

fn push_components<T>(out: &mut Vec<u8>, values: impl IntoIterator<Item = T>, push: impl Fn(&mut Vec<u8>, T)) {
    out.push(b'(');
    push_list(out, b"XYZW".iter().zip(values), |out, (axis, value)| {
        out.extend_from_slice(&[*axis, b'=']);
        push(out, value);
    });
    out.push(b')');
}
