//! What stands between the internet and the operator's money.

mod budget;
mod client;
mod origin;
mod rate;

use std::net::IpAddr;

use axum::http::HeaderMap;
use clap::{Args, value_parser};
use ipnet::IpNet;

pub use self::budget::Budget;
pub use self::client::Client;
pub use self::origin::Origins;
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
    /// Most requests to /chat a minute from one client
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    turns_per_minute: u32,
    /// Most new runs a minute from one client
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    runs_per_minute: u32,
    /// Most tokens in a UTC day, over all replicas
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    pub tokens_per_day: u64,
}

/// The guards of the browser routes.
pub struct Guards {
    pub origins: Origins,
    pub tasks: Rate,
    pub turns: Rate,
    pub runs: Rate,
    proxies: Vec<IpNet>,
}

impl Guards {
    pub fn new(options: &Options) -> Self {
        Self {
            origins: Origins::new(options.allow_origin.clone()),
            tasks: Rate::new("tasks", options.tasks_per_minute),
            turns: Rate::new("turns", options.turns_per_minute),
            runs: Rate::new("new runs", options.runs_per_minute),
            proxies: options.trust_proxy.clone(),
        }
    }

    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Client {
        Client::behind(&self.proxies, peer, headers)
    }
}
