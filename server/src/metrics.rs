//! What `GET /metrics` reports. Labels come from the code and the flows, never from a visitor.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// The metrics of this process.
pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    request_seconds: Family<Labels<1>, Histogram>,
    refusals: Family<Labels<1>, Counter>,
    model_calls: Family<Labels<1>, Counter>,
    model_tokens: Counter,
    model_seconds: Histogram,
    budget_used: Gauge,
    budget_limit: Gauge,
    stored_bytes: Counter,
    tool_calls: Family<Labels<3>, Counter>,
    runs: Family<Labels<3>, Counter>,
    delivery_attempts: Family<Labels<3>, Counter>,
}

/// From 5 ms to 82 s.
fn seconds() -> Histogram {
    Histogram::new(exponential_buckets(0.005, 2.0, 15))
}

impl Metrics {
    fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("askback"),
            requests: Family::default(),
            request_seconds: Family::new_with_constructor(seconds),
            refusals: Family::default(),
            model_calls: Family::default(),
            model_tokens: Counter::default(),
            model_seconds: seconds(),
            budget_used: Gauge::default(),
            budget_limit: Gauge::default(),
            stored_bytes: Counter::default(),
            tool_calls: Family::default(),
            runs: Family::default(),
            delivery_attempts: Family::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "Requests answered", metrics.requests.clone());
        registry.register("request_seconds", "Time to answer a request", metrics.request_seconds.clone());
        registry.register("refusals", "Requests refused", metrics.refusals.clone());
        registry.register("model_calls", "Calls to the model, retries included", metrics.model_calls.clone());
        registry.register(
            "model_tokens",
            "Tokens used, as reported or estimated",
            metrics.model_tokens.clone(),
        );
        registry.register("model_seconds", "Time of a call to the model", metrics.model_seconds.clone());
        registry.register("budget_used_tokens", "All replicas' tokens today", metrics.budget_used.clone());
        registry.register("budget_limit_tokens", "The day's budget", metrics.budget_limit.clone());
        registry.register("stored_bytes", "What requests wrote to the store", metrics.stored_bytes.clone());
        registry.register("tool_calls", "Calls to tools", metrics.tool_calls.clone());
        registry.register("runs", "Server-run conversations that ended, by STATUS", metrics.runs.clone());
        registry.register(
            "delivery_attempts",
            "Attempts to deliver a result",
            metrics.delivery_attempts.clone(),
        );
        metrics
    }

    pub fn request(&self, route: &str, status: u16, took: Duration) {
        self.requests.get_or_create(&[("route", route.into()), ("status", status.to_string())]).inc();
        self.request_seconds.get_or_create(&[("route", route.into())]).observe(took.as_secs_f64());
    }

    pub fn refusal(&self, code: &str) {
        self.refusals.get_or_create(&[("code", code.into())]).inc();
    }

    pub fn model_call(&self, outcome: &str, took: Duration) {
        self.model_calls.get_or_create(&[("outcome", outcome.into())]).inc();
        self.model_seconds.observe(took.as_secs_f64());
    }

    pub fn model_tokens(&self, tokens: u64) {
        self.model_tokens.inc_by(tokens);
    }

    pub fn budget(&self, used: u64, limit: u64) {
        self.budget_used.set(used.try_into().unwrap_or(i64::MAX));
        self.budget_limit.set(limit.try_into().unwrap_or(i64::MAX));
    }

    pub fn stored(&self, bytes: usize) {
        self.stored_bytes.inc_by(bytes as u64);
    }

    pub fn tool_call(&self, flow: &str, tool: &str, outcome: &str) {
        let labels = [("flow", flow.into()), ("tool", tool.into()), ("outcome", outcome.into())];
        self.tool_calls.get_or_create(&labels).inc();
    }

    pub fn run_ended(&self, flow: &str, state: &str, status: &str) {
        let labels = [("flow", flow.into()), ("state", state.into()), ("status", status.into())];
        self.runs.get_or_create(&labels).inc();
    }

    pub fn delivery_attempt(&self, flow: &str, medium: &str, state: &str) {
        let labels = [("flow", flow.into()), ("medium", medium.into()), ("state", state.into())];
        self.delivery_attempts.get_or_create(&labels).inc();
    }

    /// The OpenMetrics text.
    pub fn text(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}

/// The name by which a unit variant goes on the wire, for a label or a column.
pub fn wire_name(variant: &impl serde::Serialize) -> String {
    serde_json::to_value(variant).map(|name| askback::json::text(&name, "")).unwrap_or_default()
}
