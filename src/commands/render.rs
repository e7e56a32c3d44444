use super::{Outcome, Project};
use crate::show::{Console, grouped};
use std::path::PathBuf;
use strew_model::{Code, Diagnostic};
use strew_pipeline::{Cutaway, PNG_MARK, PictureRequest, Point, Session, check_replaceable, write_whole};

const LONGEST_SIDE: u32 = 4096;

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    project: Project,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// [default: overview, or a close-up with --at or --prop, or eye with --from or --toward]
    #[arg(long, value_enum, ignore_case = true)]
    view: Option<View>,
    /// Look at this place: X,Z on the ground, or X,Y,Z
    #[arg(long, value_name = "X,Z", group = "subject", allow_hyphen_values = true)]
    at: Option<Point>,
    /// Look at the prop with this id
    #[arg(long, value_name = "ID", group = "subject")]
    prop: Option<String>,
    /// Stand here: X,Z at eye level, or X,Y,Z
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true)]
    from: Option<Point>,
    /// Face this place: X,Z on the ground, or X,Y,Z
    #[arg(long, value_name = "X,Z", group = "subject", allow_hyphen_values = true)]
    toward: Option<Point>,
    /// How far to stand from the subject; for a plan, the length of its shorter side
    #[arg(long, value_name = "METRES", conflicts_with = "from", value_parser = distance)]
    distance: Option<f64>,
    /// Paint this field on the ground, and leave out the props
    #[arg(long, value_name = "NAME", conflicts_with = "prop")]
    field: Option<String>,
    /// Leave out all that is above this height, to see under a roof
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true, value_parser = height)]
    cut: Option<f64>,
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Use only 256 colours, for a file a third of the size
    #[arg(long)]
    palette: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum View {
    /// Straight down, without perspective
    Plan,
    /// As someone standing there would see it
    Eye,
    /// From the air
    Overview,
}

fn distance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|metres| (0.05..=1e6).contains(metres)).ok_or("write a length from 0.05 to 1000000")
}

fn height(text: &str) -> Result<f64, &'static str> {
    let is_in_range = |height: &f64| height.abs() <= Point::LARGEST_COORDINATE;
    text.parse().ok().filter(is_in_range).ok_or("write a height, such as 2.5")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("write a width and a height from 1 to {LONGEST_SIDE}, such as 1280x720"))
}

impl Render {
    fn request(&self) -> Result<PictureRequest, Diagnostic> {
        if !self.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
            let message = format!("{} is not the name of a PNG", self.output.display());
            return Err(Code::BadArgument.error(message).help("end `--output` in .png"));
        }
        if self.view == Some(View::Plan) && self.from.is_some() {
            return Err(Code::BadArgument
                .error("a plan has no place to stand")
                .help("centre it with `--at`, not `--from`"));
        }
        let view = match self.view {
            Some(View::Plan) => strew_render::View::Plan,
            Some(View::Eye) => strew_render::View::Eye,
            None if self.from.or(self.toward).is_some() => strew_render::View::Eye,
            None if self.at.is_some() || self.prop.is_some() => strew_render::View::CloseUp,
            Some(View::Overview) | None => strew_render::View::Overview,
        };
        let &Self { from, distance, size, .. } = self;
        Ok(PictureRequest { view, at: self.at.or(self.toward), prop: self.prop.clone(), from, distance, size })
    }

    pub fn run(self, console: &Console) -> Outcome {
        let request = self.request()?;
        check_replaceable(&self.output, PNG_MARK, "--output")?;
        let options = self.project.options();
        // A lone level has no project, so no cache belongs beside it.
        let is_lone = options.names_a_level() && options.cache.is_none();
        let mut session = if is_lone { Session::without_cache(options) } else { Session::open(options) };
        let cutaway = Cutaway { field: self.field.clone(), above: self.cut };
        let (picture, range) = session.cutaway_picture(console, &request, &cutaway)?;
        let file = self.output.display().to_string();
        let png = if self.palette { picture.image.palette_png() } else { picture.image.png() };
        write_whole(&self.output, &png).map_err(|error| {
            Code::CannotWrite
                .error(format!("cannot write {file}: {error}"))
                .help("choose a place that can be written to")
        })?;
        console.diagnostics(&picture.diagnostics);
        let mut json = serde_json::json!({ "ok": true, "written": [&file], "props": picture.props });
        range.into_iter().for_each(|range| json["range"] = serde_json::json!(range));
        console.result(&json, || match self.field.as_ref().zip(range) {
            Some((field, [low, high])) => {
                format!(
                    "Drew field `{field}` to {file}, from dark violet at {} to yellow at {}.\n",
                    low as f32, high as f32
                )
            }
            None => format!("Drew the level and its props ({}) to {file}.\n", grouped(picture.props)),
        });
        Ok(true)
    }
}
