//! The text of the CSV.

use crate::samples::{item, kind, row_of_items, table};
use glam::{DVec3, Quat};
use strew_export::{Column, ColumnValues, Item, Kind, csv_header, csv_rows, export, is_own_output};
use strew_model::{Prop, prop_name, settings::Format};

#[test]
fn a_row_reads_as_documented() {
    let kinds = [Kind { layer_id: "w", ..kind("wood", "../props/a.glb", None) }];
    let mut grouped = item(0, 0x0123_4567_89ab_cdef, DVec3::new(-1.5, -1e-9, 4_000_000.000_012_4));
    grouped.prop =
        Prop { rotation: Quat::from_xyzw(-0.0, 0.6, 0.0, -0.8), scale: 1.1, group: Some(10), ..grouped.prop };
    let loose = item(0, 1, DVec3::new(0.999_999_6, -0.05, 120.0));
    assert_eq!(
        String::from_utf8([csv_header(&[]), csv_rows(&kinds, &[grouped, loose], &[])].concat()).unwrap(),
        "id,layer,family,asset,x,y,z,qx,qy,qz,qw,sx,sy,sz,pose,group,species\n\
         w-0123456789abcdef,wood,plants,../props/a.glb,-1.5,0,4000000.000012,0,0.6,0,-0.8,1.1,1.1,1.1,planted,\
         w-000000000000000a,fir\n\
         w-0000000000000001,wood,plants,../props/a.glb,1,-0.05,120,0,0,0,1,1,1,1,planted,,fir\n"
    );
}

#[test]
fn extra_columns_come_last_and_leave_the_others_as_they_are() {
    let (kinds, items) = ([kind("wood", "a.glb", None)], row_of_items(1, 3, DVec3::ZERO, 1.0));
    let columns = [
        Column { name: "parent", values: ColumnValues::Text(&[Some("Table, 1"), None, Some("=A1")]) },
        Column { name: "wet, or dry", values: ColumnValues::Numbers(&[Some(0.25), Some(-3.0), None]) },
    ];
    let text = |columns| String::from_utf8(export(Format::Csv, &kinds, &items, columns, &[]).unwrap()).unwrap();
    let (plain, extended) = (text(&[]), text(&columns));
    let endings = [",parent,\"wet, or dry\"\n", ",\"Table, 1\",0.25\n", ",,-3\n", ",'=A1,\n"];
    assert_eq!(extended, plain.lines().zip(endings).flat_map(|(line, ending)| [line, ending]).collect::<String>());
    assert!(is_own_output(extended.as_bytes()));
}

#[test]
fn numbers_of_every_size_read_back_exactly_and_have_no_exponent() {
    let scales = (1..f32::MAX.to_bits()).step_by(1_000_003).map(f32::from_bits);
    let plain = item(0, 1, DVec3::ZERO);
    let items: Vec<_> = scales.map(|scale| Item { prop: Prop { scale, ..plain.prop }, ..plain }).collect();
    for (row, item) in table(&[kind("wood", "a.glb", None)], &items).iter().zip(&items) {
        assert_eq!(row["sz"].parse(), Ok(item.prop.scale));
        assert_eq!(row["sz"].len(), item.prop.scale.to_string().len(), "{}", row["sz"]);
        assert!(!row["sz"].contains('e'));
    }
}

#[test]
fn runs_of_rows_join_up() {
    let (kinds, items) = ([kind("wood", "a.glb", None); 2], row_of_items(2, 9, DVec3::ZERO, 1.0));
    let runs: Vec<_> = items.chunks(4).map(|run| csv_rows(&kinds, run, &[])).collect();
    assert_eq!(runs.concat(), csv_rows(&kinds, &items, &[]));
}

/// The cells of a prop whose every name is `name`, as `[id, group, layer, family, species, asset]`.
fn cells_named(name: &str) -> [String; 6] {
    let mut item = item(0, 1, DVec3::ZERO);
    item.prop.group = Some(2);
    let rows = table(&[Kind { family: name, species: name, ..kind(name, name, None) }], &[item]);
    assert_eq!(rows.len(), 1);
    ["id", "group", "layer", "family", "species", "asset"].map(|column| rows[0][column].clone())
}

#[test]
fn awkward_names_survive_quoting() {
    for name in ["a,b", "\"big\" rock", "two\r\nlines", "a;b\tc", " Épicéa ", "../props/a=b.glb", "ffffffffffffffff"]
    {
        assert_eq!(cells_named(name), [&prop_name(name, 1), &prop_name(name, 2), name, name, name, name]);
    }
}

#[test]
fn names_that_a_spreadsheet_would_run_stay_text() {
    for name in ["=1+1", "+A1", "-2+3", "@SUM(A1,A2)", "\t=1", " =1", "＝1", "=\"a\"", "-inf"] {
        let text = format!("'{name}");
        let expected = [&prop_name(&text, 1), &prop_name(&text, 2), &text, &text, &text, &format!("./{name}")];
        assert_eq!(cells_named(name).each_ref(), expected);
    }
}

#[test]
fn a_negative_number_is_no_formula_until_an_id_is_joined_to_it() {
    assert_eq!(cells_named("-1.5")[1..], ["'-1.5-0000000000000002", "-1.5", "-1.5", "-1.5", "-1.5"]);
}
