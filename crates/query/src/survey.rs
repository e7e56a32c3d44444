//! `strew survey`: what shows of some meshes in the bare level.

use serde::Serialize;
use strew_build::{Context, Result, gather, load::level::Level};
use strew_model::{
    Code, Coordinates, Diagnostic, Pick, picked,
    settings::{Amount, Hide, View},
};
use strew_topup::survey::{Pattern, Run, ScanStep, Totals, exact, runs, scan};

/// Its positions are as typed, in the pipeline's `coordinates`.
#[derive(Clone, Debug, Default)]
pub struct SurveyRequest {
    /// When there are none, each `hide` layer's meshes.
    pub hide: Vec<Pick>,
    /// What may hide them; everything when there are none.
    pub on: Vec<Pick>,
    pub ignore: Vec<Pick>,
    /// When there are none, each layer's own, or else the view from above.
    pub views: Vec<View>,
    /// A scan and its first step, in place of the exact survey.
    pub scan: Option<(Pattern, f64)>,
}

impl SurveyRequest {
    fn in_world(&self, coordinates: Coordinates) -> Self {
        let view = |&view| if let View::Eye(eye) = view { View::Eye(coordinates.to_world(eye)) } else { view };
        let scan = match self.scan {
            Some((Pattern::Polar(Some(at)), step)) => {
                Some((Pattern::Polar(Some(coordinates.point_to_world(at))), step))
            }
            other => other,
        };
        Self { views: self.views.iter().map(view).collect(), scan, ..self.clone() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SurveyReport {
    pub surveys: Vec<Survey>,
    pub diagnostics: Vec<Diagnostic>,
    /// How to show positions to people. Those here are the world's.
    #[serde(skip)]
    pub coordinates: Coordinates,
}

#[derive(Clone, Debug, Serialize)]
pub struct Survey {
    pub layer: Option<String>,
    pub hide: Vec<String>,
    pub length: f64,
    pub area: f64,
    pub runs: Vec<Run>,
    /// What a scan found at each step. The exact survey has none, and is always settled.
    pub steps: Vec<ScanStep>,
    pub settled: bool,
}

pub fn survey(level: &Level, context: &Context, request: &SurveyRequest) -> Result<SurveyReport> {
    let coordinates = context.settings.coordinates;
    let request = &request.in_world(coordinates);
    let typed = [&request.hide[..], &request.on, &request.ignore].concat();
    if let Some(pick) = typed.iter().find(|pick| matches!(pick, Pick::Layer(_) | Pick::Edge)) {
        let mistake = Code::BadArgument.error(format!("a survey cannot use `{pick}`"));
        return Err(mistake.help("name nodes or materials of the level").into());
    }
    level.check(context, "flags", &typed)?;
    let subjects = subjects(context, level, request)?;
    let surveys = context.each("survey", &subjects, |subject| survey_one(context, level, request, subject))?;
    Ok(SurveyReport { surveys, diagnostics: context.notes_on_level(), coordinates })
}

/// Some meshes to survey.
struct Subject {
    /// The layer that hides them, unless they were named by flags.
    layer: Option<String>,
    hide: Hide,
}

fn subjects(context: &Context, level: &Level, request: &SurveyRequest) -> Result<Vec<Subject>> {
    let views = |usual: &[View]| if request.views.is_empty() { usual.to_vec() } else { request.views.clone() };
    if !request.hide.is_empty() {
        return Ok(vec![Subject {
            layer: None,
            hide: Hide { meshes: request.hide.clone(), views: views(&[View::Above]) },
        }]);
    }
    let of_layers = context.settings.layers.iter().enumerate().filter_map(|(index, layer)| {
        let Amount::Hide(hide) = &layer.amount else { return None };
        let own = Hide { meshes: hide.meshes.clone(), views: views(&hide.views) };
        let subject = Subject { layer: Some(layer.name.clone()), hide: own };
        Some(level.check(context, &format!("layer.{index}.hide"), &hide.meshes).map(|()| subject))
    });
    let subjects = gather(of_layers)?;
    if subjects.is_empty() {
        let mistake = Code::BadArgument.error("there is nothing to survey: no layer has `hide`");
        return Err(mistake.help("name the meshes with --hide; `strew level` lists every name").into());
    }
    Ok(subjects)
}

fn survey_one(
    context: &Context,
    level: &Level,
    request: &SurveyRequest,
    Subject { layer, hide }: &Subject,
) -> Result<Survey> {
    let names: Vec<String> = hide.meshes.iter().map(Pick::to_string).collect();
    let subject = names.join(", ");
    let all = context.load(level.in_sight(context, &subject, hide)?)?;
    let [hidden, on, ignored] = [&hide.meshes, &request.on, &request.ignore].map(|picks| picked(picks, &all.surfaces));
    let is_left_out = |surface: usize| ignored[surface] || !(hidden[surface] || on[surface] || request.on.is_empty());
    let terrain = strew_import::without(&all, &(0..all.surfaces.len()).map(is_left_out).collect::<Vec<_>>());
    let (runs, steps, settled) = match request.scan {
        None => (runs(&exact(&terrain, hide)?), Vec::new(), true),
        Some(_) if hide.views != [View::Above] => {
            let mistake =
                Code::BadArgument.error(format!("a scan only looks from above, and `{subject}` has other views"));
            return Err(mistake.help("use `--method exact`, or name it with --hide and no view").into());
        }
        Some((pattern, step)) => {
            let scan = scan(&terrain, &hide.meshes, pattern, step);
            let Some(last) = scan.steps.last() else {
                let mistake = Code::PastLimit.error(format!("`{subject}` cannot be scanned at a step of {step} m"));
                return Err(mistake.help("raise --step, or use `--method exact`").into());
            };
            if !scan.has_converged {
                let message = format!("the scan of `{subject}` did not settle by a step of {:.4} m", last.step);
                context.note(
                    Code::StillShowing.warning(message).help("it may have missed something; use `--method exact`"),
                );
            }
            (scan.runs, scan.steps, scan.has_converged)
        }
    };
    let Totals { length, area, .. } = Totals::of(&runs);
    Ok(Survey { layer: layer.clone(), hide: names, length, area, runs, steps, settled })
}
