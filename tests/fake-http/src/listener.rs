//! Accepts connections, and gives each a thread.

use std::io::{self, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use crate::{Request, Response};

type Handler = dyn Fn(&Request, &mut dyn FnMut()) -> Option<Response> + Send + Sync;

pub struct Listener {
    pub address: SocketAddr,
    socket: Arc<TcpListener>,
    /// Nothing once it has stopped.
    connections: Arc<Mutex<Option<Vec<Weak<TcpStream>>>>>,
}

impl Listener {
    pub fn on_loopback() -> Self {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a loopback port is free");
        let address = socket.local_addr().expect("a bound port has an address");
        let connections = Arc::new(Mutex::new(Some(Vec::new())));
        Self { address, socket: Arc::new(socket), connections }
    }

    /// The handler's second argument waits until the client or the server goes. If the handler
    /// gives nothing, the connection is closed with no answer.
    pub fn serve(
        &self,
        handler: impl Fn(&Request, &mut dyn FnMut()) -> Option<Response> + Send + Sync + 'static,
    ) {
        let handler = Arc::new(handler);
        let (socket, connections) = (Arc::clone(&self.socket), Arc::clone(&self.connections));
        thread::spawn(move || {
            for connection in socket.incoming().flatten().map(Arc::new) {
                match connections.lock().expect("no holder panics").as_mut() {
                    Some(open) => open.push(Arc::downgrade(&connection)),
                    None => return,
                }
                let handler = Arc::clone(&handler);
                thread::spawn(move || converse(&connection, &*handler));
            }
        });
    }

    /// It does not wait for handlers, which may be asleep.
    pub fn stop(&self) {
        let open = self.connections.lock().expect("no holder panics").take();
        for connection in open.iter().flatten().filter_map(Weak::upgrade) {
            connection.shutdown(Shutdown::Both).ok();
        }
        // Only a connection wakes the thread that accepts them.
        TcpStream::connect(self.address).ok();
    }
}

fn converse(mut connection: &TcpStream, handler: &Handler) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let mut reader = BufReader::new(connection);
    while let Some(request) = Request::read(&mut reader) {
        // Some clients tunnel even plain HTTP through a proxy. The tunnel ends here.
        if request.method == "CONNECT" {
            connection.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            continue;
        }
        let mut hang = || drop(io::copy(&mut reader, &mut io::sink()));
        let Some(response) = handler(&request, &mut hang) else { break };
        connection.write_all(&response.to_wire())?;
        if request.header("connection") == Some("close") {
            break;
        }
    }
    Ok(())
}
