//! Everything that is served. No route names a file on disk. A route that has been released keeps working.

use crate::{page, questions::Question, same_origin::require_same_origin, state::PreviewState};
use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Path, State},
    http::{StatusCode, header::CONTENT_TYPE},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use std::sync::Arc;
use tokio::task::spawn_blocking;

/// In bytes. The longest hold the points of a stroke, or the ids of stale edits.
const LONGEST_QUESTION: usize = 256 << 10;

pub(crate) fn router(state: Arc<PreviewState>) -> Router {
    Router::new()
        .route("/", get(async || page::file("index.html")))
        .route("/page/{*name}", get(async |Path(name): Path<String>| page::file(&name)))
        .route("/news/{after}", get(status))
        .route("/piece/{key}/{variant}", get(piece))
        .route("/ask", post(ask))
        .layer(DefaultBodyLimit::max(LONGEST_QUESTION))
        .layer(middleware::from_fn(require_same_origin))
        .with_state(state)
}

async fn status(State(state): State<Arc<PreviewState>>, Path(after): Path<String>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], state.status_after(&after).await)
}

async fn piece(State(state): State<Arc<PreviewState>>, Path((key, variant)): Path<(String, String)>) -> Response {
    match spawn_blocking(move || state.piece(&key, &variant)).await {
        Ok(Some(bytes)) => bytes.into_response(),
        // Asking for a piece that a save has just replaced is no error.
        Ok(None) => StatusCode::NO_CONTENT.into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

async fn ask(State(state): State<Arc<PreviewState>>, Json(question): Json<Question>) -> impl IntoResponse {
    let reply = spawn_blocking(move || question.answer(&state)).await;
    reply.map(Json).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}
