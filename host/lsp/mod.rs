//! The language server. `docs/language-server.md` says what an editor sees of it.

mod document;
mod editor;
mod findings;
mod input;
mod lanes;
#[cfg(test)]
mod properties;
mod protocol;
mod reviews;
mod scan;
mod server;
mod text;
mod watch;
mod workspace;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::Notify;
use tower::ServiceExt;
use tower_lsp::LspService;
use tower_lsp::jsonrpc::Request;

use crate::parallel::STACK_BYTES;
use editor::Editor;
use server::Server;

/// At tower-lsp's default of 4, waiting handlers hold up cancellation and can deadlock.
const HANDLERS_AT_ONCE: usize = 1024;
/// For cancelled reviews to stop their child processes and settle their cost.
const GRACE: Duration = Duration::from_secs(2);

/// Serves stdio until the client leaves. Gives whether it asked to shut down first.
pub fn serve() -> Result<bool> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(1).thread_stack_size(STACK_BYTES).enable_time().build()?;
    let was_shut_down = runtime.block_on(runtime.spawn(run()))?;
    // A read of stdin cannot be interrupted, and a client may keep stdin open.
    runtime.shutdown_background();
    was_shut_down
}

async fn run() -> Result<bool> {
    let (service, socket) = LspService::build(|client| Server(Editor::new(client)))
        .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
        .finish();
    let editor = service.inner().0.clone();
    let (leave, was_shut_down) = (Arc::new(Notify::new()), Arc::new(AtomicBool::new(false)));
    let signalled = leave.clone();
    ctrlc::set_handler(move || signalled.notify_one())?;

    let service = service.map_request({
        let (leave, was_shut_down) = (leave.clone(), was_shut_down.clone());
        move |request: Request| match (request.method(), request.id()) {
            // tower-lsp refuses the `null` or `{}` that some clients send as its parameters.
            ("shutdown", Some(id)) => {
                was_shut_down.store(true, Ordering::Relaxed);
                Request::build("shutdown").id(id.clone()).finish()
            }
            // Left alone, tower-lsp would go on until stdin closes.
            ("exit", _) => {
                leave.notify_one();
                request
            }
            _ => request,
        }
    });
    let (messages, pipe) = tokio::io::duplex(input::CHUNK_BYTES);
    let complain = {
        let editor = editor.clone();
        move |problem: &str| editor.complain(problem)
    };
    let forwarding = tokio::spawn(input::forward(tokio::io::stdin(), pipe, complain));
    let server = tower_lsp::Server::new(messages, tokio::io::stdout(), socket);
    let serving = server.concurrency_level(HANDLERS_AT_ONCE).serve(service);
    tokio::pin!(serving);
    let left = async {
        leave.notified().await;
        // The answer to `shutdown` may still be on its way out.
        tokio::time::sleep(Duration::from_millis(20)).await;
    };
    tokio::select! {
        () = &mut serving => {}
        () = left => {}
    }
    editor.reviews.cancel_all();
    let _ = tokio::time::timeout(GRACE, editor.reviews.all_ended()).await;
    if forwarding.is_finished() {
        forwarding.await??;
    }
    Ok(was_shut_down.load(Ordering::Relaxed))
}
