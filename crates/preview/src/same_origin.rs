//! Keeps other web sites from reading the build or editing it through the user's browser.

use axum::{
    extract::Request,
    http::{HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// Any port will do, since a tunnel may forward another. Any other name could be DNS rebinding: a site's own
/// name, pointed at loopback.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

fn refusal(request: &Request) -> Option<&'static str> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(host) = text(header::HOST).filter(|host| is_loopback(host)) else {
        return Some("The preview answers only to 127.0.0.1 and localhost.\n");
    };
    let is_own = match text(header::ORIGIN) {
        Some(origin) => origin.eq_ignore_ascii_case(&format!("http://{host}")),
        // Browsers name the origin of every request but these.
        None => [Method::GET, Method::HEAD].contains(request.method()),
    };
    (!is_own).then_some("The preview answers only to its own page.\n")
}

pub(crate) async fn require_same_origin(request: Request, next: Next) -> Response {
    let mut response = match refusal(&request) {
        Some(words) => (StatusCode::FORBIDDEN, words).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
