//! The limits that bound the operator's costs, and keep one client from crowding out the rest.

mod budget;
mod client;
mod day;
mod origin;
mod payer;
mod places;
mod proxy;
mod rate;

use std::sync::Arc;

use clap::{Args, value_parser};
use ipnet::IpNet;

pub use self::budget::Budget;
pub use self::client::Client;
pub use self::day::{DailyShare, today, until_midnight};
pub use self::origin::Origins;
pub use self::payer::{Payer, Resources};
use self::places::Places;
use self::proxy::Proxies;
pub use self::rate::Rate;

#[derive(Args)]
#[group(id = "guards")]
pub struct Options {
    /// A site whose pages may call the server, such as https://example.org, or * for all; may be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin::parse)]
    allow_origin: Vec<String>,
    /// The address or network of a reverse proxy whose X-Forwarded-For is believed; may be repeated
    #[arg(long, value_name = "ADDRESS", value_parser = client::parse_network)]
    trust_proxy: Vec<IpNet>,
    /// Most tasks a minute from one client
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    tasks_per_minute: u32,
    /// Most requests to /chat a minute from one client, and as many to /opening
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    turns_per_minute: u32,
    /// Most new runs a minute from one client
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    runs_per_minute: u32,
    /// Most tokens in a UTC day, over all replicas
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    tokens_per_day: u64,
    /// Most tokens in a UTC day for one client [default: 4% of --tokens-per-day, and at least 50000]
    #[arg(long, value_name = "N")]
    client_tokens_per_day: Option<u64>,
    /// Most bytes that one client's requests write to the store in a UTC day
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    client_bytes_per_day: u64,
    /// Most results from one client in a UTC day
    #[arg(long, value_name = "N", default_value_t = 1000)]
    client_results_per_day: u64,
    /// Most confirmations that one client has sent to the addresses that it gives, in a UTC day
    #[arg(long, value_name = "N", default_value_t = 50)]
    client_confirmations_per_day: u64,
    /// Most calls to the model at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..))]
    max_model_calls: u32,
    /// Most calls to the model at once for one client [default: an eighth of --max-model-calls, and at least 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    client_model_calls: Option<u32>,
    /// How many of --max-model-calls are reserved for backend routes [default: a quarter, or 0 with no ASKBACK_API_KEY]
    #[arg(long, value_name = "N")]
    backend_model_calls: Option<u32>,
}

impl Options {
    fn resources(&self, has_backend: bool) -> Result<Resources, String> {
        let (tokens, calls) = (self.tokens_per_day, self.max_model_calls);
        let reserved = self.backend_model_calls.unwrap_or(if has_backend { calls / 4 } else { 0 });
        if reserved >= calls {
            return Err("--backend-model-calls must be less than --max-model-calls".into());
        }
        // The minimums are what one visitor's conversation may well need, however small the whole is.
        let client_calls = self.client_model_calls.unwrap_or((calls / 8).max(4));
        let client_tokens = self.client_tokens_per_day.unwrap_or((tokens / 25).max(50_000));
        Ok(Resources {
            budget: Budget::new(tokens),
            places: Places::new(calls, calls - reserved, client_calls),
            client_tokens: DailyShare::new("--client-tokens-per-day", client_tokens),
            client_bytes: DailyShare::new("--client-bytes-per-day", self.client_bytes_per_day),
            client_unfinished_bytes: DailyShare::new("--client-bytes-per-day", self.client_bytes_per_day),
            client_confirmations: DailyShare::new(
                "--client-confirmations-per-day",
                self.client_confirmations_per_day,
            ),
            client_results: DailyShare::new("--client-results-per-day", self.client_results_per_day),
        })
    }
}

/// The guards of the browser routes.
pub struct Guards {
    pub origins: Origins,
    pub tasks: Rate,
    pub turns: Rate,
    pub openings: Rate,
    pub runs: Rate,
    pub resources: Arc<Resources>,
    pub proxies: Proxies,
}

impl Guards {
    pub fn new(options: &Options, has_backend: bool) -> Result<Self, String> {
        Ok(Self {
            origins: Origins::new(options.allow_origin.clone()),
            tasks: Rate::new("tasks", options.tasks_per_minute),
            turns: Rate::new("turns", options.turns_per_minute),
            openings: Rate::new("openings", options.turns_per_minute),
            runs: Rate::new("new runs", options.runs_per_minute),
            resources: Arc::new(options.resources(has_backend)?),
            proxies: Proxies::new(options.trust_proxy.clone()),
        })
    }

    /// The payer for a browser's client, or with none for the operator.
    pub fn payer(&self, client: Option<Client>) -> Payer {
        Payer::new(self.resources.clone(), client)
    }
}
