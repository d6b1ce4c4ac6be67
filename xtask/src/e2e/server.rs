//! Starts an HTTP server on a free loopback port, and stops it on drop.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

pub const HOST: &str = "127.0.0.1";
const LONGEST_START: Duration = Duration::from_secs(60);
const LOG_LINES_SHOWN: usize = 20;

pub struct Server {
    child: Child,
    port: u16,
    log: NamedTempFile,
}

impl Server {
    /// `command` is given the port to listen on. Returns once `health_path` answers with 200.
    pub fn start(health_path: &str, command: impl FnOnce(u16) -> Command) -> Result<Self> {
        let port = TcpListener::bind((HOST, 0))?.local_addr()?.port();
        let log = NamedTempFile::new()?;
        let mut command = command(port);
        command.stdout(log.as_file().try_clone()?).stderr(log.as_file().try_clone()?);
        let name = command.get_program().display().to_string();
        let child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let mut server = Self { child, port, log };

        let started = Instant::now();
        loop {
            if let Some(status) = server.child.try_wait()? {
                bail!("{name} ended with {status}:\n{}", server.end_of_log());
            } else if server.answers(health_path).unwrap_or(false) {
                return Ok(server);
            }
            let has_time = started.elapsed() < LONGEST_START;
            ensure!(has_time, "{name} did not become ready:\n{}", server.end_of_log());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub fn url(&self) -> String {
        format!("http://{HOST}:{}", self.port)
    }

    pub fn end_of_log(&self) -> String {
        let log = std::fs::read(self.log.path()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<&str> = log.lines().collect();
        lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n")
    }

    fn answers(&self, path: &str) -> io::Result<bool> {
        let mut stream = TcpStream::connect((HOST, self.port))?;
        stream.set_read_timeout(Some(Duration::from_secs(2)))?;
        let request = format!("GET {path} HTTP/1.0\r\nHost: {HOST}:{}\r\n\r\n", self.port);
        stream.write_all(request.as_bytes())?;
        let mut status_line = String::new();
        BufReader::new(stream).read_line(&mut status_line)?;
        Ok(status_line.split(' ').nth(1) == Some("200"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
