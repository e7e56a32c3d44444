//! One layer on one tile, as it stands after one stage.

use super::wire::Packer;
use crate::candidate::{Candidate, candidates_of};
use glam::{DVec3, Quat, Vec3};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use strew_build::{KeptTile, Result, TriedTile, jobs::audit::Check};
use strew_model::{Pose, Prop};
use strew_runner::{Label, Runner};

/// The fate of a candidate that the gate let through.
const PASSED: &str = "passed";
/// A tile with more candidates sends a sample, which bounds the size of a reply.
pub(super) const MOST_CANDIDATES: u64 = 100_000;

/// One part's artifacts on a tile. Its assets are the layer's kinds from `first_kind` on.
pub(super) struct PartArtifacts {
    pub first_kind: u32,
    pub tried: Option<TriedTile>,
    pub kept: Option<KeptTile>,
}

impl PartArtifacts {
    pub fn candidates(&self, runner: &Runner) -> Result<u64> {
        let refused = self.tried.map(|tried| runner.load(tried.refusals)).transpose()?;
        let seated = self.kept.map(|kept| runner.load(kept.selection)).transpose()?;
        Ok(refused.map_or(0, |it| it.candidates()) + seated.map_or(0, |it| it.counts.candidates()))
    }
}

struct ShownProp {
    kind: u32,
    prop: Prop,
    gap: Option<f32>,
}

/// A candidate that is shown as a dot.
struct Mark {
    id: u64,
    at: DVec3,
    fate: &'static str,
}

#[derive(Default)]
pub(super) struct Chunk {
    props: Vec<ShownProp>,
    marks: Vec<Mark>,
}

/// A candidate's asset with its pivot on the spot, as modelled or else turned.
fn unseated(candidate: &Candidate, is_turned: bool) -> Option<Prop> {
    let drawn = candidate.draw.map(|draw| Prop {
        id: candidate.id,
        spot: candidate.at,
        offset: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: draw.scale,
        stretch: draw.stretch,
        asset: draw.asset,
        pose: Pose::Placed,
        group: draw.group.or(candidate.spot.and_then(|spot| spot.group)),
    });
    // Piles, cover and hand edits keep no record from before seating.
    let seated = candidate.seated.map(|seated| seated.prop);
    let turn = candidate.attitude.map(|attitude| attitude.rotation).or(seated.map(|prop| prop.rotation));
    let rotation = if is_turned { turn? } else { Quat::IDENTITY };
    Some(Prop { offset: Vec3::ZERO, rotation, ..drawn.or(seated)? })
}

impl Chunk {
    /// The finished props; with their gaps as the audit measures them, if it is given.
    pub fn finished(runner: &Runner, parts: &[PartArtifacts], audit: Option<&Check>) -> Result<Self> {
        let mut gaps = BTreeMap::new();
        if let Some(job) = audit {
            let audited = runner.load(runner.run(Label { subject: "the preview", tile: None }, job)?)?;
            // Members of piles rest on each other, so their height above the ground is no gap.
            let readings = audited.verdict.readings.iter().filter(|reading| reading.pose != Pose::Piled);
            gaps.extend(readings.filter_map(|reading| Some((reading.id, reading.gap?))));
        }
        let mut chunk = Self::default();
        for (part, kept) in parts.iter().filter_map(|part| Some((part, part.kept?))) {
            runner.load(kept.placed)?.props.iter().for_each(|prop| chunk.add(part, *prop, gaps.get(&prop.id).copied()));
        }
        Ok(chunk)
    }

    /// The props that got through `stage`, and a mark for each that it refused. `None` for an unknown stage.
    pub fn after(runner: &Runner, parts: &[PartArtifacts], candidates: u64, stage: &str) -> Result<Option<Self>> {
        // Ids are hashes, so the lowest are a fair sample.
        let last = (u64::MAX as f64 * MOST_CANDIDATES as f64 / candidates as f64) as u64;
        let mut chunk = Self::default();
        for part in parts {
            for it in candidates_of(runner, part.tried.as_ref(), part.kept.as_ref(), &|id, _| id <= last)? {
                let (has_passed, seated) = (it.spot.is_some() || it.seated.is_some(), it.seated.map(|it| it.prop));
                let (has_arrived, prop) = match stage {
                    "gate" => (true, None),
                    "features" => (has_passed, unseated(&it, false)),
                    "orient" => (it.draw.is_some(), unseated(&it, true)),
                    "seat" => (it.attitude.is_some(), seated),
                    "topup" => (seated.is_some(), it.placed),
                    _ => return Ok(None),
                };
                match prop {
                    Some(prop) => chunk.add(part, prop, None),
                    None if has_arrived => {
                        let fate = if stage == "gate" && has_passed { PASSED } else { it.fate() };
                        chunk.marks.push(Mark { id: it.id, at: it.at, fate });
                    }
                    None => {}
                }
            }
        }
        Ok(Some(chunk))
    }

    fn add(&mut self, part: &PartArtifacts, prop: Prop, gap: Option<f32>) {
        self.props.push(ShownProp { kind: part.first_kind + u32::from(prop.asset), prop, gap });
    }

    pub fn pack(&self) -> Vec<u8> {
        let (props, marks, mut packer) = (|| self.props.iter(), || self.marks.iter(), Packer::default());
        let origin = props().map(|it| it.prop.spot).chain(marks().map(|mark| mark.at)).next().unwrap_or_default();
        let near = |at: DVec3| (at - origin).as_vec3();
        // The length of the quaternion carries the stretch, which nearly every prop is without.
        let transform = |prop: &Prop| {
            [near(prop.position()).extend(prop.scale).to_array(), (prop.rotation * prop.stretch).to_array()]
        };
        let fates = Vec::from_iter(marks().map(|mark| mark.fate).collect::<BTreeSet<_>>());
        let header = json!({
            "origin": origin,
            "ids": packer.ids(props().map(|it| it.prop.id)),
            "kinds": packer.integers(props().map(|it| it.kind)),
            "transforms": packer.floats(props().flat_map(|it| transform(&it.prop)).flatten()),
            "groups": packer.integers(props().map(|it| it.prop.group.map_or(0, |group| group as u32 | 1))),
            "gaps": packer.floats(props().map(|it| it.gap.unwrap_or(f32::NAN))),
            "markIds": packer.ids(marks().map(|mark| mark.id)),
            "markPositions": packer.floats(marks().flat_map(|mark| near(mark.at).to_array())),
            "markFates": packer.integers(marks().map(|mark| fates.partition_point(|&fate| fate < mark.fate) as u32)),
            "fates": fates,
        });
        packer.finish(&header)
    }
}
