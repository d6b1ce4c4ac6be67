//! The page and its WebSocket, for this machine's browser only.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use tokio::sync::watch::Receiver;

use super::page::{self, Edition, Sections};
use super::{Scope, watch};

const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
/// The page sends nothing.
const MOST_BYTES_RECEIVED: usize = 1024;

pub struct Server {
    pub address: SocketAddr,
    listener: TcpListener,
    sections: Receiver<Sections>,
}

impl Server {
    /// With port 0, the system chooses one.
    pub fn start(scope: Scope, port: u16) -> Result<Self> {
        let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(
                "port {port} is in use, perhaps by another dashboard. Pass `--port` with another, \
                 or `--port 0` for any that is free"
            ),
            bound => bound.with_context(|| format!("cannot listen on port {port}"))?,
        };
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, sections: watch::start(scope)? })
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let routes = Router::new().route("/", get(whole_page)).route("/live", get(live));
        let routes = routes.layer(middleware::from_fn(guard)).with_state(self.sections);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, routes).await.context("the server stopped")
        })
    }
}

async fn guard(request: Request, next: Next) -> Response {
    if is_from_own_page(request.headers()) {
        return next.run(request).await;
    }
    let reason = "The dashboard answers only its own page, at 127.0.0.1 or localhost.\n";
    (StatusCode::FORBIDDEN, reason).into_response()
}

/// Another site can point its own name at this machine, and can open a WebSocket to any address.
/// The port may differ from ours, as it does through a tunnel.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()) else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let own_origin = format!("http://{host}");
    OWN_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name))
        && port.parse::<u16>().is_ok()
        && headers.get_all(ORIGIN).iter().all(|origin| *origin == own_origin)
}

async fn whole_page(State(sections): State<Receiver<Sections>>) -> impl IntoResponse {
    let policy = format!("{}; frame-ancestors 'none'", Edition::Served.content_policy());
    let headers = [(CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    let html = page::whole(&sections.borrow(), Edition::Served);
    ([(CONTENT_SECURITY_POLICY, policy)], headers, Html(html))
}

async fn live(State(sections): State<Receiver<Sections>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MOST_BYTES_RECEIVED).max_frame_size(MOST_BYTES_RECEIVED);
    upgrade.on_upgrade(async |socket| _ = send_changes(socket, sections).await)
}

/// Each message is one section. All are sent at first, since the page may be of any age. A slow
/// reader misses the states between, so nothing queues up.
async fn send_changes(mut socket: WebSocket, mut sections: Receiver<Sections>) -> Result<()> {
    let mut sent = Sections::new();
    loop {
        let current = sections.borrow_and_update().clone();
        for (_, html) in current.iter().filter(|(id, html)| sent.get(*id) != Some(html)) {
            socket.send(Message::text(&**html)).await?;
        }
        sent = current;
        tokio::select! {
            changed = sections.changed() => changed?,
            received = socket.recv() => drop(received.context("the page has gone")??),
        }
    }
}
