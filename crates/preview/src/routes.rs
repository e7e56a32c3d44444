//! Everything that is served. No route names a file on disk. They serve the page alone, and are not an interface.

use crate::{board::Board, guard::guard, page, questions::Question};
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

const LONGEST_QUESTION: usize = 16 << 10;

pub(crate) fn router(board: Arc<Board>) -> Router {
    Router::new()
        .route("/", get(async || page::file("index.html")))
        .route("/page/{*name}", get(async |Path(name): Path<String>| page::file(&name)))
        .route("/news/{after}", get(news))
        .route("/piece/{key}/{variant}", get(piece))
        .route("/ask", post(ask))
        .layer(DefaultBodyLimit::max(LONGEST_QUESTION))
        .layer(middleware::from_fn(guard))
        .with_state(board)
}

async fn news(State(board): State<Arc<Board>>, Path(after): Path<String>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], board.news_after(&after).await)
}

async fn piece(State(board): State<Arc<Board>>, Path((key, variant)): Path<(String, String)>) -> Response {
    match spawn_blocking(move || board.piece(&key, &variant)).await {
        Ok(Some(bytes)) => bytes.into_response(),
        // Asking for a piece that a save has just replaced is no error.
        Ok(None) => StatusCode::NO_CONTENT.into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

async fn ask(State(board): State<Arc<Board>>, Json(question): Json<Question>) -> impl IntoResponse {
    let reply = spawn_blocking(move || question.put_to(&board)).await;
    reply.map(Json).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}
