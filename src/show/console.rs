use super::{diagnostic, report};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    sync::OnceLock,
};
use strew_model::{Code, Diagnostic};
use strew_pipeline::{Failure, Progress, Report, Shard};
use tracing::Level;

pub struct Console {
    json: bool,
    bar: ProgressBar,
    /// Why stdout takes no more.
    lost: OnceLock<io::Error>,
}

/// Writes logs to stderr without tearing the progress bar.
struct Log(ProgressBar);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // With stderr closed there is nobody left to tell.
        let _ = self.0.suspend(|| io::stderr().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Console {
    pub fn new(json: bool, verbosity: u8) -> Self {
        let style = ProgressStyle::with_template("{msg:>24!} {bar:32.green} {percent:>3}%")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style);
        let level = [Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE][usize::from(verbosity.min(3))];
        let log = bar.clone();
        let logs = tracing_subscriber::fmt().with_max_level(level).with_target(false);
        logs.with_timer(tracing_subscriber::fmt::time::uptime()).with_writer(move || Log(log.clone())).init();
        Self { json, bar, lost: OnceLock::new() }
    }

    /// Prints `value` as a line of JSON, or else `text`.
    pub fn result(&self, value: &impl Serialize, text: impl FnOnce() -> String) {
        self.verbatim(&if self.json { serde_json::to_string(value).unwrap_or_default() + "\n" } else { text() });
    }

    pub fn verbatim(&self, text: &str) {
        self.bar.finish_and_clear();
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            self.lost.get_or_init(|| error);
        }
    }

    /// Prints lines for a CI system, which reads both streams. They keep out of JSON.
    pub fn annotate(&self, lines: &str) {
        self.bar.finish_and_clear();
        if self.json {
            let _ = io::stderr().write_all(lines.as_bytes());
        } else {
            self.verbatim(lines);
        }
    }

    /// False once stdout has been closed, as by `head`.
    pub fn has_reader(&self) -> bool {
        self.lost.get().is_none()
    }

    /// Fails if a result was lost, as on a full disk. A reader that has closed the pipe wanted no more.
    pub fn check_delivered(&self) -> Result<(), Diagnostic> {
        let Some(error) = self.lost.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) else {
            return Ok(());
        };
        Err(Code::CannotWrite.error(format!("cannot write to stdout: {error}")).help("check that its disk has room"))
    }

    /// A line for people that is no part of the result.
    pub fn aside(&self, text: &str) {
        self.bar.finish_and_clear();
        let _ = writeln!(io::stderr(), "{text}");
    }

    pub fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        // An old Windows console shows colour only once asked to.
        let in_colour = io::stderr().is_terminal()
            && !anstyle_query::no_color()
            && anstyle_query::windows::enable_ansi_colors() != Some(false);
        diagnostics.iter().for_each(|item| self.aside(&format!("{}\n", diagnostic::render(item, in_colour))));
    }

    pub fn report(&self, report: &Report, out: &Path) {
        self.diagnostics(&report.diagnostics);
        self.result(report, || report::render(report, out));
    }

    pub fn shard(&self, shard: Shard, report: &Report) {
        self.result(report, || report::render_shard(shard, report));
    }

    pub fn failure(&self, failure: &Failure) {
        self.diagnostics(&failure.0);
        self.result(&Report { diagnostics: failure.0.clone(), ..Report::default() }, String::new);
    }
}

impl Progress for Console {
    fn begin(&self, phase: &str, steps: usize) {
        if !self.bar.is_hidden() {
            self.bar.reset();
            self.bar.set_length(steps as u64);
            self.bar.set_message(phase.to_owned());
        }
    }

    fn step(&self) {
        self.bar.inc(1);
    }
}
