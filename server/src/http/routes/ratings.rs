//! How visitors rated: for each field with a `scale`, how many results gave each of its points.

use std::pin::pin;
use std::sync::Arc;

use askback::flow::Field;
use askback::json::Map;
use axum::Json;
use axum::extract::State;
use chrono_tz::Tz;
use futures_util::TryStreamExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::result_flows::served_or_retired;
use crate::http::app::App;
use crate::http::body::{Asked, At};
use crate::refusal::Refusal;
use crate::results::{Days, Selection};
use crate::store::Cursor;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    from: Option<String>,
    to: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Ratings {
    /// In the order of the flow file. A sensitive field has none.
    ratings: Vec<Rating>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Rating {
    step: String,
    field: String,
    /// The lowest point.
    min: i64,
    /// How many answers gave each point, from the lowest up.
    counts: Vec<u32>,
    /// Missing if nobody has answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<f64>,
    /// For a scale from 0 to 10: the percentage that gave 9 or 10, less the percentage that gave 0 to 6.
    #[serde(skip_serializing_if = "Option::is_none")]
    net_promoter_score: Option<f64>,
}

impl Rating {
    fn of((step, field): (&str, &Field)) -> Option<Self> {
        field.scale.as_ref().filter(|_| !field.sensitive)?;
        let (min, max) = field.bounds(&Map::new(), None);
        let (min, max) = (min?.as_i64()?, max?.as_i64()?);
        Some(Self {
            step: step.to_owned(),
            field: field.name.clone(),
            min,
            counts: (min..=max).map(|_| 0).collect(),
            mean: None,
            net_promoter_score: None,
        })
    }

    /// An answer to an earlier version of the flow may lie outside the scale, and is left out.
    fn count(&mut self, point: i64) {
        let index = point.checked_sub(self.min).and_then(|index| usize::try_from(index).ok());
        if let Some(count) = index.and_then(|index| self.counts.get_mut(index)) {
            *count += 1;
        }
    }

    fn summarise(&mut self) {
        let total = |counts: &[u32]| f64::from(counts.iter().sum::<u32>());
        let answers = total(&self.counts);
        if answers == 0.0 {
            return;
        }
        let points =
            self.counts.iter().zip(self.min..).map(|(count, point)| f64::from(*count) * point as f64);
        self.mean = Some(points.sum::<f64>() / answers);
        self.net_promoter_score = (self.min == 0 && self.counts.len() == 11)
            .then(|| 100.0 * (total(&self.counts[9..]) - total(&self.counts[..7])) / answers);
    }
}

pub async fn list(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(query): Asked<Query>,
) -> Result<Json<Ratings>, Refusal> {
    let served = served_or_retired(&app, &id).await?;
    let (zone, days) =
        (served.zone.unwrap_or(Tz::UTC), Days::parse(query.from.as_deref(), query.to.as_deref())?);
    let mut ratings: Vec<Rating> = served.flow.fields().into_iter().filter_map(Rating::of).collect();
    if ratings.is_empty() {
        return Ok(Json(Ratings { ratings }));
    }
    let (since, before) = (days.start(zone), Cursor::at(days.end(zone)));
    let selection = Selection { flow_id: id, outcome: None, since, before, search: None };
    let mut batches = pin!(selection.batches(&app.store));
    while let Some(batch) = batches.try_next().await? {
        // A visitor who corrected a result counts once.
        let current = batch.iter().filter(|found| found.stored.replaced_by.is_none());
        for row in current.flat_map(|found| &found.record.rows) {
            let rating =
                ratings.iter_mut().find(|rating| rating.step == row.step && rating.field == row.field);
            if let Some((rating, point)) = rating.zip(row.value.as_i64()) {
                rating.count(point);
            }
        }
    }
    ratings.iter_mut().for_each(Rating::summarise);
    Ok(Json(Ratings { ratings }))
}
