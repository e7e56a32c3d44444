use super::{Outcome, Project};
use crate::show::{Console, Table};
use strew_model::Code;
use strew_pipeline::{FieldValue, LayerAnswer, Opening, PlaceAnswer, Point, Session, Story};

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
                console.result(&answer, || place(&answer));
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

fn opening(Opening { says, line }: &Opening) -> String {
    let line = line.as_ref().map(|place| format!("  {}:{}: {}\n", place.file, place.line, place.text.trim()));
    format!("{says}\n{}", line.unwrap_or_default())
}

/// The layers come in the order that they matter there.
fn place(answer: &PlaceAnswer) -> String {
    let mut parts = vec![opening(&answer.opening.opening)];
    parts.extend(answer.opening.deleted.iter().map(|id| format!("`strew edit clear {id}` brings it back.\n")));
    parts.extend((!answer.fields.is_empty()).then(|| fields(&answer.fields)));
    let mut layers = Vec::from_iter(&answer.layers);
    let rank = |name: &str| answer.opening.layers.iter().take_while(|gist| gist.layer != name).count();
    layers.sort_by_key(|it| rank(&it.layer));
    parts.extend(layers.into_iter().map(layer));
    parts.join("\n")
}

fn story(story: &Story) -> String {
    let mut table = Table::unheaded(2);
    table.row([
        "Prop".into(),
        format!("`{}` of family `{}` in `{}`: {}", story.id, story.family, story.layer, story.fate),
    ]);
    story.steps.iter().for_each(|step| table.row([step.title().into(), step.says.clone()]));
    format!("{}\n{table}", opening(&story.opening))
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
