//! The results page. It is part of the program, so that it needs neither `--static` nor a JavaScript build.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::Redirect;
use axum::routing::get;

use super::app::App;

/// The page holds a sign-in, so nothing else may run in it, receive from it or frame it.
const POLICY: &str =
    "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../www/results/", $name)))),*]
    };
}

pub fn router() -> Router<Arc<App>> {
    let pages = [
        ("", "text/html; charset=utf-8", include_str!("../../../www/results/index.html")),
        ("icon.svg", "image/svg+xml", include_str!("../../../www/demo/icon.svg")),
    ];
    let styles = files!("colours.css", "base.css", "layout.css")
        .map(|(name, text)| (name, "text/css; charset=utf-8", text));
    let scripts = files!(
        "address.js",
        "api.js",
        "badges.js",
        "deletion.js",
        "deliveries.js",
        "detail.js",
        "dom.js",
        "files.js",
        "filters.js",
        "funnel.js",
        "list.js",
        "main.js",
        "overview.js",
        "ratings.js",
        "storage.js",
        "table.js",
        "tools.js",
        "words/en.js",
        "words/fr.js",
        "words/index.js",
        "words/zh.js"
    )
    .map(|(name, text)| (name, "text/javascript; charset=utf-8", text));

    let mut router = Router::new().route("/results", get(async || Redirect::temporary("results/")));
    for (name, kind, text) in pages.into_iter().chain(styles).chain(scripts) {
        let headers = [(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "no-cache")];
        router = router.route(&format!("/results/{name}"), get(move || std::future::ready((headers, text))));
    }
    router
}
