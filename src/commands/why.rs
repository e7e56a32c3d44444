use super::{Outcome, Project};
use crate::show::{Console, Table};
use strew_model::Code;
use strew_pipeline::{FieldValue, LayerAnswer, Point, Session, Story};

#[derive(clap::Args)]
pub struct Why {
    /// A prop's id; or X,Z, or X,Y,Z to choose a storey
    #[arg(value_name = "ID|X,Z", allow_hyphen_values = true)]
    subject: String,
    #[command(flatten)]
    project: Project,
}

impl Why {
    pub fn run(self, console: &Console) -> Outcome {
        let mut session = Session::open(self.project.options());
        // An id ends in a hyphen and its digits, whatever its layer is called.
        let is_id = self.subject.trim().rsplit_once('-').is_some_and(|(_, digits)| digits.len() == 16);
        match self.subject.parse::<Point>() {
            Ok(point) => {
                let answer = session.why_place(point, console)?;
                let of_fields = (!answer.fields.is_empty()).then(|| fields(&answer.fields));
                console.result(&answer, || {
                    Vec::from_iter(of_fields.iter().cloned().chain(answer.layers.iter().map(layer))).join("\n")
                });
            }
            Err(help) if self.subject.contains(',') && !is_id => {
                return Err(Code::BadArgument.error(format!("`{}` is not a place", self.subject)).help(help).into());
            }
            Err(_) => {
                let found = session.why_prop(&self.subject, None, console)?;
                console.result(&found, || story(&found));
            }
        }
        Ok(true)
    }
}

fn story(story: &Story) -> String {
    let mut table = Table::unheaded(2);
    table.row([
        "prop".into(),
        format!("`{}` of family `{}` in `{}`: {}", story.id, story.family, story.layer, story.fate),
    ]);
    story.steps.iter().for_each(|step| table.row([step.stage.into(), step.says.clone()]));
    table.to_string()
}

fn fields(values: &[FieldValue]) -> String {
    let mut table = Table::unheaded(2);
    for FieldValue { name, value, before_ramp } in values {
        let value = value.map_or("none of its ground is there".into(), |value| format!("{value:.2}"));
        let source = before_ramp.map(|before| format!(", from {before:.2} before its ramp")).unwrap_or_default();
        table.row([format!("field {name}"), value + &source]);
    }
    table.to_string()
}

fn layer(answer: &LayerAnswer) -> String {
    let mut table = Table::unheaded(2);
    answer.shortfalls.iter().for_each(|words| table.row([answer.layer.clone(), format!("falls short: {words}")]));
    answer.trials.iter().for_each(|trial| table.row([trial.part.clone(), trial.says.clone()]));
    for (index, it) in answer.nearest.iter().enumerate() {
        let label = if index == 0 { "  nearest" } else { "" };
        table.row([label.into(), format!("{:.2} m away, `{}`: {}", it.distance, it.id, it.fate)]);
    }
    table.to_string()
}
