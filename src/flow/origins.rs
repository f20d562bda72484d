//! The sites that may embed a flow.

use super::{
    node::Node,
    problem::{ProblemKind as Kind, Result},
};

/// Reads a flow's `origins`.
pub(super) fn parse(node: &Node<'_>) -> Result<Vec<String>> {
    let read = |item: &Node<'_>| match item.text()? {
        text if text == "*" || is_origin(text) => Ok(text.to_owned()),
        _ => Err(item.refuse(Kind::ExpectedOrigin, &[])),
    };
    node.items()?.iter().map(read).collect()
}

/// A scheme, a host and perhaps a port. A slash may follow, as it does in an address bar.
fn is_origin(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let rest = rest.strip_suffix('/').unwrap_or(rest);
    let with_port = rest.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = with_port.map_or(rest, |(host, _)| host);
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => address.parse::<std::net::Ipv6Addr>().is_ok(),
        None => host.split('.').all(|label| {
            !label.is_empty() && label.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        }),
    };
    is_host && ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}
