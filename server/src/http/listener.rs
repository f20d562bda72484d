//! Accepting connections: a bounded number, none for long in silence, and all drained at the end.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use clap::{Args, value_parser};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;

use super::access::Peer;
use super::connection::Connection;
use crate::flags::duration;

/// The most that is buffered of a request, and so the size of its head.
const BUFFER_BYTES: usize = 64 * 1024;
/// The usual 128 would drop most of a burst of visitors.
const BACKLOG: u32 = 4096;

#[derive(Args)]
#[group(id = "listener")]
pub struct Options {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8787")]
    listen: String,
    /// Most open connections; more wait to be accepted
    #[arg(long, value_name = "N", default_value_t = 2048, value_parser = value_parser!(u32).range(1..))]
    max_connections: u32,
    /// How long a client may take to send a head or a body, stay idle, or leave a reply unread
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    pub client_timeout: Duration,
}

pub struct Listener {
    socket: TcpListener,
    places: Arc<Semaphore>,
    client_timeout: Duration,
}

impl Listener {
    pub async fn bind(options: &Options) -> Result<Self, String> {
        let socket = bind(&options.listen)
            .await
            .map_err(|error| format!("cannot listen on {}: {error}", options.listen))?;
        let places = Arc::new(Semaphore::new(Semaphore::MAX_PERMITS.min(options.max_connections as usize)));
        Ok(Self { socket, places, client_timeout: options.client_timeout })
    }

    pub fn address(&self) -> Result<SocketAddr, String> {
        self.socket.local_addr().map_err(|error| format!("cannot read the listening address: {error}"))
    }

    /// Serves until `stop`, and gives what is still open, to be drained.
    pub async fn serve(self, router: Router, stop: impl Future<Output = ()>) -> GracefulShutdown {
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(self.client_timeout).max_buf_size(BUFFER_BYTES);
        let (open, mut stop) = (GracefulShutdown::new(), pin!(stop));
        loop {
            let accept = async { (self.places.clone().acquire_owned().await, self.socket.accept().await) };
            let (place, accepted) = tokio::select! {
                accepted = accept => accepted,
                () = &mut stop => return open,
            };
            let (stream, peer) = match accepted {
                Ok(accepted) => accepted,
                Err(error) => {
                    // Most likely it is out of file descriptors, which trying again at once would not mend.
                    tracing::error!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
            };
            let _ = stream.set_nodelay(true);
            let routes = TowerToHyperService::new(router.clone());
            let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
                request.extensions_mut().insert(Peer(peer));
                routes.call(request)
            });
            let connection = TokioIo::new(Connection::new(stream, self.client_timeout));
            let served = open.watch(http.serve_connection(connection, service));
            tokio::spawn(async move {
                let _ = served.await;
                drop(place);
            });
        }
    }
}

async fn bind(address: &str) -> io::Result<TcpListener> {
    let address = tokio::net::lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // A restart need not wait for the old connections to time out. On Windows, this would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
