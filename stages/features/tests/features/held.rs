//! Planning hand edits.

use crate::{band, entry, layer, part};
use glam::{DVec2, DVec3, Quat, Vec3};
use std::{collections::BTreeMap, sync::Arc};
use strew_features::{
    Asset, MeasuredFamily, Pattern,
    held::{EditPlan, Original},
};
use strew_model::{
    Action, Catalogue, Edit, Keep, Measure, Place, Pose, Prop, PropEdit, Seated, Target, Tile,
    settings::{Amount, Axes, Family, Grouping, PileKind, Rest, Sizing},
};

fn logs() -> MeasuredFamily {
    let settings = Family {
        ignore: Vec::new(),
        vertex_colours: true,
        assets: vec![],
        exclude: vec![],
        weights: vec![],
        axes: Axes::default(),
        rest: Rest::Fallen,
        sizing: Sizing::Scale([1.0, 1.0]),
        upright_share: 0.0,
        keep_up: false,
        settle: true,
        bed_in: 0.0,
        lean: [0.0; 2],
        align: 0.0,
        sink: None,
        species: None,
        intended: vec![],
    };
    let measures = Arc::new(Catalogue { assets: vec![Measure { high: DVec3::ONE, ..Measure::default() }] });
    MeasuredFamily::new(
        "logs",
        &settings,
        vec![Asset { path: "log.glb".into(), former_paths: vec![], species: "oak".into() }],
        measures,
        |_| true,
    )
}

fn original(id: u64, part: usize) -> (u64, Original) {
    let (spot, offset, rotation) = (DVec3::new(3.0, 0.0, 4.0), Vec3::ZERO, Quat::IDENTITY);
    let prop =
        Prop { id, spot, offset, rotation, scale: 1.0, asset: 0, pose: Pose::Resting, group: None, stretch: 1.0 };
    let seated = Seated { prop, rank: 0.5, home: None, radius: 0.5, height: 1.0, bed: 1.0, gap: 0.0, daylight: 0.0 };
    (id, Original { part, tile: Tile::default(), seated, yaw: None })
}

#[test]
fn each_edit_is_held_deleted_or_refused_with_its_cause() {
    let moved = Keep { at: Some(DVec2::new(9.0, 9.0)), ..Keep::default() };
    let actions = [
        Action::Keep(Keep::default()),
        Action::Keep(moved.clone()),
        Action::Keep(moved),
        Action::Delete,
        Action::Keep(Keep::default()),
        Action::Delete,
        Action::Keep(Keep { scale: Some(50.0), ..Keep::default() }),
    ];
    let edit = |(id, action)| PropEdit {
        layer: 0,
        id,
        edit: Edit { id: format!("log-{id}"), action, place: Place::default() },
    };
    let edits: Vec<PropEdit> = (1..).zip(actions).map(edit).collect();
    let originals =
        BTreeMap::from([1, 2, 3, 4, 7].map(|id| original(id, 1))).into_iter().chain([original(5, 0)]).collect();
    let parts = [
        part(
            Pattern::Piles(strew_features::pattern::piles::Piling::in_band(&band(PileKind::Heaped, 1.0))),
            Target::Count(9),
        ),
        part(Pattern::Even, Target::Count(9)),
    ];
    let (layer, family) = (layer(Amount::Count(18), vec![entry("logs", 1.0, Grouping::Even)]), logs());
    let edits = Vec::from_iter(&edits);
    let mut plan = EditPlan::new(&layer, &parts, &edits, &originals, &[&family]);

    let held = Vec::from_iter(plan.groups(&layer)[0].props.iter().map(|prop| (prop.at().x, prop.as_built.is_some())));
    assert_eq!(held, [(3.0, true), (9.0, false), (9.0, false)]);
    plan.refuse(3, "`overlap`");
    let (effects, warnings) = plan.finish();
    let tile = Tile::default();
    assert_eq!(
        (effects.replaced(1, tile), effects.deleted(1, tile), effects.counted(1, None)),
        (vec![1, 2], vec![4], 2)
    );
    assert_eq!(Vec::from_iter(warnings.keys().copied()), [3, 5, 6, 7]);
    for (warning, cause) in warnings.values().zip(["`overlap`", "in a pile", "is gone", "too large"]) {
        assert!(warning.message.contains(cause), "{warning}");
    }
}
