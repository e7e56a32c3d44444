//! Checks that the names in a layer match something in the level.

use crate::{
    context::Context,
    failure::{Result, gather},
    load::level::Level,
};
use strew_model::{
    Pick,
    settings::{Aim, Amount, Course, Front, Grouping, Layer, Stands, Stations},
};

/// Every list of names in a layer, with its key.
fn lists(layer: &Layer) -> Vec<(String, &[Pick])> {
    let mut lists: Vec<(String, &[Pick])> = vec![("on".into(), &layer.site.on), ("avoid".into(), &layer.site.avoid)];
    lists.push(("against".into(), &layer.site.against));
    lists.push(("overlap".into(), &layer.overlap.level));
    lists.extend(layer.controls.near.iter().enumerate().map(|(index, near)| (format!("near.{index}.to"), &*near.to)));
    lists.extend(
        layer.controls.away.iter().enumerate().map(|(index, away)| (format!("away.{index}.from"), &*away.from)),
    );
    for (entry, mix) in layer.mix.iter().enumerate() {
        match &mix.grouping {
            Grouping::Even => {}
            Grouping::Piles(_) => {}
            Grouping::Patches(patches) => lists.push((format!("mix.{entry}.patches.around"), &patches.around)),
            Grouping::Bands(bands) => {
                let bands = bands.iter().enumerate();
                lists.extend(bands.map(|(index, band)| (format!("mix.{entry}.bands.{index}.around"), &*band.around)));
            }
        }
    }
    if let Some(Stands { front: Front::Nodes { from, .. }, .. }) = &layer.stands {
        lists.push(("stands.from".into(), from));
    }
    match &layer.amount {
        Amount::Stations(Stations { along: Course::EdgeOf(picks), .. }) => lists.push(("stations.along".into(), picks)),
        Amount::Hide(hide) => lists.push(("hide".into(), &hide.meshes)),
        Amount::Slots(slots) => lists.push(("slots.of".into(), &slots.of)),
        Amount::Run(run) => {
            if let Course::EdgeOf(picks) = &run.along {
                lists.push(("run.along".into(), picks));
            }
            lists.extend(
                run.gaps.iter().enumerate().map(|(index, gap)| (format!("run.gaps.{index}.at"), gap.at.picks())),
            );
        }
        _ => {}
    }
    match layer.facing.as_ref().and_then(|heading| heading.aim.as_ref()) {
        Some(Aim::Toward(landmark)) => lists.push(("facing.toward".into(), landmark.picks())),
        Some(Aim::Away(landmark)) => lists.push(("facing.away".into(), landmark.picks())),
        Some(Aim::Along(Course::EdgeOf(picks))) => lists.push(("facing.along".into(), picks)),
        _ => {}
    }
    lists
}

/// Fails for each name in a layer that matches nothing in the level.
pub fn check(context: &Context, level: &Level, index: usize) -> Result<()> {
    let lists = lists(&context.settings.layers[index]).into_iter();
    gather(lists.map(|(key, picks)| level.check(context, &format!("layer.{index}.{key}"), picks))).map(drop)
}
