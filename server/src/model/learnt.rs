//! What has been learnt of the models since the server started.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::dialect::Dialect;
use super::draft::ReasoningStyle;
use super::query::{Purpose, Query};

#[derive(Default)]
pub struct Learnt {
    dialects: Mutex<HashMap<RequestKind, Dialect>>,
    /// By the model's name.
    styles: Mutex<HashMap<String, ReasoningStyle>>,
}

/// All that a flow's step sets. A model's objection to one step's settings says nothing about another's.
#[derive(PartialEq, Eq, Hash)]
struct RequestKind {
    model: String,
    purpose: Purpose,
    sampling: [Option<u64>; 2],
    /// An agent's own. Those of tasks are all written by the core, in one style.
    schema: Option<String>,
}

impl RequestKind {
    fn of(query: &Query) -> Self {
        Self {
            model: query.model.to_owned(),
            purpose: query.purpose,
            sampling: [query.temperature, query.top_p].map(|value| value.map(f64::to_bits)),
            schema: query.schema.filter(|_| query.purpose == Purpose::Agent).map(ToString::to_string),
        }
    }
}

impl Learnt {
    pub fn dialect(&self, query: &Query) -> Option<Dialect> {
        lock(&self.dialects).get(&RequestKind::of(query)).copied()
    }

    pub fn set_dialect(&self, query: &Query, dialect: Dialect) {
        lock(&self.dialects).insert(RequestKind::of(query), dialect);
    }

    pub fn style(&self, model: &str) -> ReasoningStyle {
        lock(&self.styles).get(model).copied().unwrap_or_default()
    }

    /// Unmarked reasoning is never forgotten.
    pub fn note_style(&self, model: &str, seen: ReasoningStyle) {
        let mut styles = lock(&self.styles);
        let style = styles.entry(model.to_owned()).or_default();
        *style = seen.max(*style);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
