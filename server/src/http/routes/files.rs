//! Visitors' files: the upload, and the download by a key or a signed link.

use std::sync::Arc;
use std::time::Duration;

use askback::flow::UploadedFile;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::http::header::{
    CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use http_body_util::BodyExt;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::flows::flow_at;
use crate::files::{self, Signature};
use crate::guards::Client;
use crate::http::access::{Caller, authorise};
use crate::http::app::App;
use crate::http::body::{Asked, At, invalid};
use crate::refusal::{Code, Refusal};

const ENCODED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

#[derive(Deserialize)]
pub struct Upload {
    /// A step's id, or the `step` of a field's view.
    step: String,
    field: String,
    #[serde(default)]
    name: String,
    /// The version of the flow that a page runs.
    version: Option<String>,
}

pub async fn upload(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(upload): Asked<Upload>,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    mut body: Body,
) -> Result<Json<UploadedFile>, Refusal> {
    let received = receive(&app, &id, &upload, client, &headers, &mut body).await;
    if received.is_err() {
        // Closing on a caller who is still sending resets the connection, and it would never see the refusal.
        tokio::spawn(tokio::time::timeout(Duration::from_secs(2), async move {
            while let Some(Ok(_)) = body.frame().await {}
        }));
    }
    received.map(Json)
}

async fn receive(
    app: &App,
    id: &str,
    upload: &Upload,
    client: Client,
    headers: &HeaderMap,
    body: &mut Body,
) -> Result<UploadedFile, Refusal> {
    let mut served = app.catalog.get(id)?;
    let is_visitor = served.is_open_to_browsers();
    if !is_visitor {
        authorise(app, Caller::Backend, Some(id), headers, client).await?;
    } else if let Some(version) = &upload.version {
        served = flow_at(app, id, version).await?;
    }
    // In a repeat, a view adds the number of the pass after a dot.
    let step = upload.step.split('.').next().and_then(|step| served.flow.questioner(step));
    let field = step.and_then(|step| step.fields.iter().find(|field| field.name == upload.field));
    let rules = field.and_then(|field| field.file.as_ref());
    let rules = rules.ok_or_else(|| invalid("step and field must name a field of the type \"file\""))?;
    app.files.receive((id, rules), &upload.name, body, (is_visitor.then_some(client), app.read_timeout)).await
}

/// The catalog is not asked, since a withdrawn flow's results keep their files.
pub async fn download(
    State(app): State<Arc<App>>,
    At((id, file_id)): At<(String, String)>,
    signature: Result<Query<Signature>, QueryRejection>,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    match signature {
        Ok(Query(signature)) if app.files.links.admits(&id, &file_id, &signature) => {}
        Ok(_) => {
            let message = "this link has expired or is not whole; the results page still has the file";
            return Err(Refusal::new(Code::Unauthorized, message));
        }
        Err(_) => drop(authorise(&app, Caller::Manager, Some(&id), &headers, client).await?),
    }
    let unknown = || Refusal::new(Code::NotFound, "there is no such file; it may have been erased");
    let file = app.files.find(&id, &file_id).await?.ok_or_else(unknown)?;
    let bytes = app.files.storage()?.read(&file.id).await.map_err(files::unavailable)?;
    // Anything but a picture is only saved, under a type that no page can load as a script or a style.
    let (disposition, media_type) = match file.media_type.as_str() {
        picture if files::is_picture(picture) => ("inline", picture),
        _ => ("attachment", "application/octet-stream"),
    };
    let name = file.name.replace(['/', '\\'], "_");
    let headers = [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_LENGTH, file.size.to_string()),
        (
            CONTENT_DISPOSITION,
            format!("{disposition}; filename*=UTF-8''{}", utf8_percent_encode(&name, ENCODED_IN_NAMES)),
        ),
        (X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".to_owned()),
    ];
    Ok((headers, Body::from_stream(bytes)).into_response())
}
