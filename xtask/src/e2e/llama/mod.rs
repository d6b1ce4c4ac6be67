//! Reviews a change through a real `llama-server`. Its tiny model proves the protocols, so nothing
//! here depends on what it finds.

mod checks;
mod gguf;
mod model;
mod project;
mod protocol;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::scratch::Scratch;
use super::server::{HOST, Server};
use super::step;
use crate::tools;
use project::Project;
use protocol::Protocol;

const PACKAGE: &str = "llama.cpp=9222";
const AMPLE_CONTEXT: u32 = 4096;
const TOO_SMALL_CONTEXT: u32 = 256;

type Check = fn(&Project, &Server) -> Result<()>;

const CHECKS: [(&str, u32, Check); 2] = [
    ("a review finishes, and is then cached", AMPLE_CONTEXT, checks::finishes_and_is_cached),
    ("too small a context aborts it", TOO_SMALL_CONTEXT, checks::aborts_over_prompt_size),
];

pub fn run(binary: &Path) -> Result<()> {
    let llama = Llama {
        program: tools::tool("llama-server", PACKAGE)?,
        model: model::install()?,
        home: Scratch::new()?,
    };
    for protocol in Protocol::ALL {
        for (claim, context_tokens, check) in CHECKS {
            step(&format!("llama, {}: {claim}", protocol.provider()), || {
                let server = llama.serve(protocol, context_tokens)?;
                check(&Project::new(binary, protocol)?, &server)
                    .inspect_err(|_| eprintln!("The server's log ends:\n{}\n", server.end_of_log()))
            })?;
        }
    }
    Ok(())
}

struct Llama {
    program: PathBuf,
    model: PathBuf,
    home: Scratch,
}

impl Llama {
    fn serve(&self, protocol: Protocol, context_tokens: u32) -> Result<Server> {
        Server::start("/health", |port| {
            let mut command = self.home.command(self.home.path(), &self.program);
            command
                .arg("--model")
                .arg(&self.model)
                .args(["--host", HOST, "--port", &port.to_string(), "--offline"])
                .args(["--ctx-size", &context_tokens.to_string(), "--parallel", "1"])
                .args(["--threads", "1", "--temp", "0"])
                .args(protocol.server_flags());
            command
        })
    }
}
