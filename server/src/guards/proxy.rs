//! The reverse proxies that are trusted, and noticing one that is not.

use std::net::IpAddr;
use std::sync::{Once, OnceLock};

use axum::http::HeaderMap;
use ipnet::IpNet;

use super::client::Client;

const FORWARDING_HEADERS: [&str; 3] = ["x-forwarded-for", "forwarded", "x-real-ip"];

pub struct Proxies {
    trusted: Vec<IpNet>,
    /// The first untrusted proxy on this machine or its network.
    nearby: OnceLock<IpAddr>,
    distant_is_logged: Once,
}

impl Proxies {
    pub fn new(trusted: Vec<IpNet>) -> Self {
        Self { trusted, nearby: OnceLock::new(), distant_is_logged: Once::new() }
    }

    /// Who a request comes from. The first one that an untrusted proxy has forwarded is logged.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Client {
        if let Some(proxy) = self.untrusted_forwarder(peer, headers) {
            if !is_nearby(proxy) {
                self.distant_is_logged.call_once(|| warn(proxy));
            } else if self.nearby.set(proxy).is_ok() {
                warn(proxy);
            }
        }
        Client::behind(&self.trusted, peer, headers)
    }

    /// The proxy to tell the owner of: the one that forwarded their own request, or a nearby one. Anyone on the
    /// internet can send a forwarding header, and the owner must not be advised to trust them.
    pub fn untrusted(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        self.untrusted_forwarder(peer, headers).or(self.nearby.get().copied())
    }

    fn untrusted_forwarder(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        let peer = peer.to_canonical();
        let is_forwarded = FORWARDING_HEADERS.iter().any(|name| headers.contains_key(*name));
        (is_forwarded && !self.trusted.iter().any(|proxy| proxy.contains(&peer))).then_some(peer)
    }
}

fn is_nearby(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_loopback() || address.is_private(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    }
}

fn warn(proxy: IpAddr) {
    tracing::warn!(
        "{proxy} forwarded a request but is not trusted, so all visitors behind it share one client's limits; \
         if it is your proxy, start the server with --trust-proxy {proxy}"
    );
}
