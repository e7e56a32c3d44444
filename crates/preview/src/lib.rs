//! The live preview: a server on loopback, and the page in `page/` that it carries.

mod page;
mod questions;
mod routes;
mod same_origin;
mod state;

use state::PreviewState;
use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    path::Path,
    sync::Arc,
    thread::JoinHandle,
};
use strew_model::{Code, Diagnostic};
use strew_pipeline::{Failure, Report, SharedSession};
use tokio::sync::oneshot;

/// Pieces and answers are made on this many threads at most, so that a page cannot starve the build.
const MOST_REQUEST_THREADS: usize = 8;
/// A fixed port lets an open page find the next run.
const USUAL_PORT: u16 = 7878;

/// Serves until it is dropped.
pub struct Preview {
    state: Arc<PreviewState>,
    port: u16,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Preview {
    /// With no `port`, takes the usual one or else any that is free.
    pub fn start(session: SharedSession, pipeline: &Path, port: Option<u16>) -> Result<Self, Diagnostic> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        listener.and_then(|listener| Self::serve(listener, PreviewState::new(session, pipeline))).map_err(|error| {
            Code::System
                .error(format!("cannot serve the preview on port {}: {error}", port.unwrap_or(USUAL_PORT)))
                .help("name another with --port, or 0 for any that is free")
        })
    }

    fn serve(listener: TcpListener, state: PreviewState) -> io::Result<Self> {
        let (state, port) = (Arc::new(state), listener.local_addr()?.port());
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(MOST_REQUEST_THREADS)
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(axum::serve(listener, routes::router(state.clone())).into_future());
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().spawn(move || runtime.block_on(stopped).unwrap_or_default())?;
        Ok(Self { state, port, running: Some((stop, thread)) })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn show_building(&self) {
        self.state.publish_building();
    }

    /// Tells every open page of a build. A failure is shown over the last good one.
    pub fn show(&self, result: &Result<Report, Failure>) {
        self.state.publish(result);
    }
}

impl Drop for Preview {
    /// The server must let go of the session, which removes its temporary files.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}
