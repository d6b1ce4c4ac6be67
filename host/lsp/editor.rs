//! What all of the server's tasks share, and the one way in which each thing is told to the client.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Result, anyhow};
use serde_json::Value;
use tokio::sync::Notify;
use tower_lsp::Client;
use tower_lsp::lsp_types::{Diagnostic, MessageType, Url};

use super::document::Documents;
use super::findings::diagnostics;
use super::lanes::Lanes;
use super::protocol::Abilities;
use super::reviews::Running;
use super::workspace::{Places, Root, Setup};
use crate::output::one_line;
use crate::parallel::lock;
use crate::settings::{self, Layer};

pub struct Editor {
    pub client: Client,
    pub abilities: OnceLock<Abilities>,
    pub places: Places,
    pub reviews: Running,
    pub lanes: Lanes,
    documents: Mutex<Documents>,
    /// The editor's own settings, or what is wrong with them.
    layer: Mutex<Result<Layer, String>>,
    /// Documents whose diagnostics may have changed, and whether to send them even if not.
    stale: Mutex<BTreeMap<Url, bool>>,
    has_stale: Notify,
    complaints: Mutex<HashSet<String>>,
}

impl Editor {
    pub fn new(client: Client) -> Arc<Self> {
        let editor = Arc::new(Self {
            client,
            abilities: OnceLock::new(),
            places: Places::default(),
            reviews: Running::default(),
            lanes: Lanes::default(),
            documents: Mutex::default(),
            layer: Mutex::new(Ok(Layer::new())),
            stale: Mutex::default(),
            has_stale: Notify::new(),
            complaints: Mutex::default(),
        });
        tokio::spawn(editor.clone().send_diagnostics());
        editor
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities.get().copied().unwrap_or_default()
    }

    pub fn documents(&self) -> MutexGuard<'_, Documents> {
        lock(&self.documents)
    }

    /// Some clients send their settings for every server, or none at all, so only `squad` counts.
    pub fn configure(&self, all: &Value) {
        let Some(ours) = all.get("squad") else { return };
        let layer = ours.as_object().cloned().unwrap_or_default();
        *lock(&self.layer) = match settings::to_settings(&layer) {
            Ok(_) => Ok(layer),
            Err(error) => Err(format!("the editor's settings: {error:#}")),
        };
    }

    pub fn layer(&self) -> Result<Layer, String> {
        lock(&self.layer).clone()
    }

    /// Blocks while it reads what has changed.
    pub fn setup(&self, root: &Root) -> Arc<Setup> {
        let setup = root.setup(&self.layer());
        // All that git can say of a deleted folder is misleading.
        setup
            .complaints()
            .filter(|_| root.folder().is_dir())
            .for_each(|complaint| self.complain(complaint));
        setup
    }

    pub fn publish(&self, uri: &Url) {
        lock(&self.stale).entry(uri.clone()).or_default();
        self.has_stale.notify_one();
    }

    /// After an open or a save, which a client expects an answer to.
    pub fn publish_anyway(&self, uri: &Url) {
        lock(&self.stale).insert(uri.clone(), true);
        self.has_stale.notify_one();
    }

    /// One task sends the latest state, so diagnostics never arrive out of order or pile up.
    async fn send_diagnostics(self: Arc<Self>) {
        let mut shown: HashMap<Url, Vec<Diagnostic>> = HashMap::new();
        loop {
            let next = lock(&self.stale).pop_first();
            let Some((uri, is_forced)) = next else {
                self.has_stale.notified().await;
                continue;
            };
            let now = self.documents().get(&uri).map(|document| diagnostics::of(document));
            let (now, before) = (now.unwrap_or_default(), shown.remove(&uri).unwrap_or_default());
            if is_forced || now != before {
                self.client.publish_diagnostics(uri.clone(), now.clone(), None).await;
            }
            if !now.is_empty() {
                shown.insert(uri, now);
            }
        }
    }

    pub async fn tell(&self, kind: MessageType, message: &str) {
        self.client.show_message(kind, format!("Squad: {}", inert(message))).await;
    }

    /// For a lasting problem, which is said only the first time.
    pub fn complain(&self, problem: &str) {
        if lock(&self.complaints).insert(problem.to_owned()) {
            let (client, message) = (self.client.clone(), format!("Squad: {}", inert(problem)));
            tokio::spawn(async move { client.show_message(MessageType::WARNING, message).await });
        }
    }

    /// Runs a command, and tells the user what came of it.
    pub async fn carry_out(
        self: &Arc<Self>,
        command: impl FnOnce(&Arc<Self>) -> Result<String> + Send + 'static,
    ) {
        match self.work(command).await {
            Ok(message) => self.tell(MessageType::INFO, &message).await,
            Err(error) => self.tell(MessageType::ERROR, &format!("{error:#}")).await,
        }
    }

    /// Runs blocking work off the handlers. A panic in it is an error, and the server stays up.
    pub async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Arc<Self>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let editor = self.clone();
        let outcome = tokio::task::spawn_blocking(move || job(&editor)).await;
        outcome.map_err(|_| anyhow!("squad-host met a bug. The server's log says where"))?
    }
}

/// VS Code makes a link, even to a command, of Markdown's link syntax in a message.
pub fn inert(text: &str) -> String {
    one_line(text).replace("](", "] (")
}

#[cfg(test)]
mod tests {
    use tower_lsp::LspService;

    use super::*;
    use crate::lsp::server::Server;

    #[tokio::test]
    async fn a_panic_in_work_is_only_an_error() {
        let (service, _socket) = LspService::new(|client| Server(Editor::new(client)));
        let editor = &service.inner().0;
        let broken = editor.work(|editor| -> Result<()> {
            let _held = editor.documents();
            panic!("on purpose")
        });
        assert!(broken.await.unwrap_err().to_string().contains("met a bug"));
        assert_eq!(editor.work(|editor| Ok(editor.documents().iter().count())).await.unwrap(), 0);
    }
}
