//! What the results page knows of flows: which have results, their labels, their funnels and their webhooks' secrets.

use std::collections::BTreeSet;
use std::sync::Arc;

use askback::flow::{Flow, StepKind};
use axum::extract::State;
use axum::{Extension, Json};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::catalog::Served;
use crate::credentials::Access;
use crate::http::app::App;
use crate::http::body::{Asked, At, invalid};
use crate::refusal::Refusal;
use crate::results::{
    Days, Funnel, FunnelPlace, Medium, computed_outputs, has_server_made_secret, rfc3339, server_made_secret,
};
use crate::store::Cursor;

/// A flow as it is served, or else as it was served last: its results outlive it.
pub async fn served_or_retired(app: &App, id: &str) -> Result<Served, Refusal> {
    let unknown = match app.catalog.known(id) {
        Ok(served) => return Ok(served),
        Err(unknown) if id.contains('\0') => return Err(unknown),
        Err(unknown) => unknown,
    };
    let source = app.store.last_flow_source(id).await?.ok_or(unknown)?;
    // With no fields, all the answers are still listed, as those of fields that the flow no longer has.
    let without_fields = |_| Flow::from_value(json!({ "id": id, "steps": [{ "id": "end", "type": "end" }] }));
    Ok(Flow::from_json(&source).or_else(without_fields).and_then(Served::new)?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub locale: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlowsWithResults {
    flows: Vec<FlowWithResults>,
    /// Whether the caller is the server's owner, and not one flow's key.
    is_owner: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FlowWithResults {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// The zone of its days: the flow's own, or else UTC.
    time_zone: &'static str,
    /// Its fields and its other places of the funnel, in the order of its file.
    places: Vec<LabelledPlace>,
    /// The names of its inputs.
    inputs: Vec<String>,
    /// The names of its outputs that are no copy of an answer or an input.
    computed: Vec<String>,
    /// How its results are delivered.
    media: Vec<Medium>,
    /// Whether it is no longer served, or no longer keeps results.
    is_retired: bool,
    /// Whether it has `results.partial`.
    keeps_unfinished: bool,
    /// Whether its webhook is signed with a secret that the server made.
    has_server_made_secret: bool,
    /// When its latest result was kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    latest_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct LabelledPlace {
    #[serde(flatten)]
    place: FunnelPlace,
    /// A field's label, or an agent's name. A summary has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sensitive: bool,
}

pub async fn list(
    State(app): State<Arc<App>>,
    Extension(access): Extension<Access>,
    Asked(Language { locale }): Asked<Language>,
) -> Result<Json<FlowsWithResults>, Refusal> {
    let mut ids: BTreeSet<String> = app.store.flows_with_results().await?.into_iter().collect();
    let keeping = app.results.flows().into_iter().map(|keeping| keeping.served.flow.id.clone());
    ids.extend(keeping.filter(|id| app.catalog.get(id).is_ok()));
    let mut flows = Vec::new();
    for id in ids.into_iter().filter(|id| access.opens(id)) {
        let Served { flow, zone } = served_or_retired(&app, &id).await?;
        let flow = flow.in_locale(locale.as_deref().unwrap_or_default());
        let latest = app.store.results(&id, None, i64::MIN, &Cursor::at(i64::MAX), 1).await?;
        flows.push(FlowWithResults {
            name: flow.name.clone(),
            time_zone: zone.unwrap_or(Tz::UTC).name(),
            places: FunnelPlace::all(&flow).into_iter().map(|place| labelled(&flow, place)).collect(),
            inputs: flow.inputs.keys().cloned().collect(),
            computed: computed_outputs(&flow).into_iter().map(str::to_owned).collect(),
            media: app.results.flow(&id).map(|keeping| keeping.media().collect()).unwrap_or_default(),
            is_retired: flow.results.is_none() || app.catalog.get(&id).is_err(),
            keeps_unfinished: flow.results.as_ref().is_some_and(|results| results.partial),
            has_server_made_secret: has_server_made_secret(&flow),
            latest_at: latest.first().map(|result| rfc3339(result.cursor.kept_at)),
            id,
        });
    }
    Ok(Json(FlowsWithResults { flows, is_owner: access.is_owner() }))
}

fn labelled(flow: &Flow, place: FunnelPlace) -> LabelledPlace {
    let step = flow.steps().into_iter().find(|step| step.id == place.step);
    let (label, sensitive) = match step.map(|step| (step, &step.kind)) {
        Some((_, StepKind::Questioner(questioner))) => {
            let field = questioner.fields.iter().find(|field| field.name == place.field);
            (field.map(|field| field.label.clone()), field.is_some_and(|field| field.sensitive))
        }
        other => (other.map(|(step, _)| step.name.as_ref().unwrap_or(&step.id).clone()), false),
    };
    LabelledPlace { place, label, sensitive }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    from: Option<String>,
    to: Option<String>,
}

pub async fn funnel(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(period): Asked<Period>,
) -> Result<Json<Funnel>, Refusal> {
    let days = Days::parse(period.from.as_deref(), period.to.as_deref())?;
    Ok(Json(app.results.funnel(&app.store, &served_or_retired(&app, &id).await?.flow, days).await?))
}

#[derive(Serialize, JsonSchema)]
pub struct WebhookSecret {
    /// `whsec_` and a key in base64.
    secret: String,
}

pub async fn webhook_secret(
    State(app): State<Arc<App>>,
    At(id): At<String>,
) -> Result<Json<WebhookSecret>, Refusal> {
    if !has_server_made_secret(&served_or_retired(&app, &id).await?.flow) {
        return Err(invalid("the flow has no webhook, or names its secret itself"));
    }
    Ok(Json(WebhookSecret { secret: server_made_secret(&app.store, &id).await? }))
}
