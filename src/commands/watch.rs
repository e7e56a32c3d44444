use super::{Building, Outcome};
use crate::show::Console;
use std::time::Duration;
use strew_pipeline::{Session, SharedSession, Watcher};
use strew_preview::Preview;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    building: Building,
    /// Look for changes four times a second instead of waiting to be told, as network drives need
    #[arg(long)]
    poll: bool,
    /// Show the build in 3D in a browser on this machine
    #[arg(long)]
    serve: bool,
    /// The preview's port, or 0 for any [default: 7878, or any if that is taken]
    #[arg(long, value_name = "N", requires = "serve")]
    port: Option<u16>,
}

impl Watch {
    pub fn run(self, console: &Console) -> Outcome {
        let mut options = self.building.options();
        let (out, watcher) = (options.out(), Watcher::new(self.poll.then_some(POLL_INTERVAL)));
        // The current folder may be deleted and made again, and a relative path would stay in the old one.
        for path in [Some(&mut options.pipeline), options.out.as_mut(), options.cache.as_mut()].into_iter().flatten() {
            *path = std::path::absolute(&*path).unwrap_or_else(|_| path.clone());
        }
        let signal = watcher.signal();
        if let Err(error) = ctrlc::set_handler(move || signal.stop()) {
            tracing::warn!("Ctrl-C will end the watch abruptly: {error}");
        }
        options.is_previewed = self.serve;
        let pipeline = options.pipeline.clone();
        let session = SharedSession::new(Session::open(options));
        let preview = self.serve.then(|| Preview::start(session.clone(), &pipeline, self.port)).transpose()?;
        let address = preview.as_ref().map(|preview| format!(" The preview is at {}", preview.url()));
        let starting = || preview.iter().for_each(Preview::show_building);
        session.watch(watcher, console, starting, |result| {
            match &result {
                Ok(report) => console.report(report, &out),
                Err(failure) => console.failure(failure),
            }
            preview.iter().for_each(|preview| preview.show(&result));
            console.aside(&format!("Watching for changes. Ctrl-C stops.{}", address.as_deref().unwrap_or_default()));
            console.has_reader()
        });
        Ok(true)
    }
}
