//! The handlers. None blocks, and each that changes a document does so before its first `await`,
//! which is what keeps edits in order.

use std::sync::Arc;

use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::editor::Editor;
use super::findings::{actions, backlog, drift, hover, rulings};
use super::protocol::{self, Abilities, Argument};
use super::reviews::{self, Subject};
use super::scan::{self, Cause};
use super::text::Encoding;
use super::watch;

pub struct Server(pub Arc<Editor>);

impl Server {
    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.0.reviews.cancel(&params.token);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = *self.0.abilities.get_or_init(|| Abilities::of(&params.capabilities));
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        self.0.places.change_folders(folders.chain(params.root_uri), []);
        self.0.configure(&params.initialization_options.unwrap_or_default());
        Ok(InitializeResult {
            capabilities: capabilities(abilities.encoding),
            server_info: Some(ServerInfo {
                name: "squad-host".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        tokio::spawn(watch::run(self.0.clone()));
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.reviews.cancel_all();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.0.configure(&params.settings);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let uris = |folders: Vec<WorkspaceFolder>| folders.into_iter().map(|folder| folder.uri);
        self.0.places.change_folders(uris(params.event.added), uris(params.event.removed));
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let encoding = self.0.abilities().encoding;
        self.0.documents().open(&uri, encoding).opened(&text, version, language_id);
        scan::start(&self.0, &uri, Cause::Open);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let mut documents = self.0.documents();
        let Some(document) = documents.get_open(&uri) else { return };
        params
            .content_changes
            .iter()
            .for_each(|change| document.replace(change.range, &change.text));
        document.version = Some(version);
        drift::schedule(&self.0, &uri, document);
        self.0.publish(&uri);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let uri = params.text_document.uri;
        match (self.0.documents().get_open(&uri), params.text) {
            (None, _) => return,
            (Some(document), Some(text)) => document.replace(None, &text),
            (Some(_), None) => {}
        }
        scan::start(&self.0, &uri, Cause::Save);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.documents().close(&params.text_document.uri);
        self.0.publish(&params.text_document.uri);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } =
            params.text_document_position_params;
        let mut documents = self.0.documents();
        let document = documents.get_open(&text_document.uri);
        Ok(document.and_then(|document| hover::at(document, position, self.0.abilities())))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let mut documents = self.0.documents();
        let document = documents.get_open(&params.text_document.uri);
        Ok(document.map(|document| actions::offer(document, &params, self.0.abilities())))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let ExecuteCommandParams { command, arguments, .. } = params;
        let invalid = |problem: &dyn std::fmt::Display| {
            Error::invalid_params(format!("{command}: {problem}"))
        };
        let argument = arguments.into_iter().next().unwrap_or_default();
        let argument: Option<Argument> =
            serde_json::from_value(argument).map_err(|error| invalid(&error))?;
        let Argument { uri, range, fingerprint, reason } = argument.unwrap_or_default();
        let open = || match &uri {
            Some(uri) if self.0.documents().get_open(uri).is_some() => Ok(uri.clone()),
            Some(uri) => Err(invalid(&format!("{uri} is not open"))),
            None => Err(invalid(&"the argument needs a `uri`")),
        };
        let finding = || match (uri.clone(), fingerprint) {
            (Some(uri), Some(fingerprint)) => Ok((uri, fingerprint)),
            (None, _) => Err(invalid(&"the argument needs a `uri`")),
            (_, None) => Err(invalid(&"the argument needs a `fingerprint`")),
        };
        match command.as_str() {
            protocol::REVIEW_RANGE => {
                let range = range.ok_or_else(|| invalid(&"the argument needs a `range`"))?;
                reviews::ask(&self.0, Subject::Buffer(open()?, Some(range))).await;
            }
            protocol::REVIEW_FILE => reviews::ask(&self.0, Subject::Buffer(open()?, None)).await,
            protocol::REVIEW_CHANGES => reviews::ask(&self.0, Subject::Changes(uri)).await,
            protocol::OVERTURN | protocol::REINSTATE => {
                let (uri, fingerprint) = finding()?;
                let ruling = rulings::Ruling {
                    is_overturn: command == protocol::OVERTURN,
                    uri,
                    fingerprint,
                    reason: reason.unwrap_or_default(),
                };
                rulings::make(&self.0, ruling).await;
            }
            protocol::ADD_TO_BACKLOG => {
                let (uri, fingerprint) = finding()?;
                backlog::add(&self.0, uri, fingerprint).await;
            }
            protocol::CANCEL => self.0.reviews.cancel_all(),
            _ => return Err(invalid(&"there is no such command")),
        }
        Ok(None)
    }
}

fn capabilities(encoding: Encoding) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        // The saved text mends the buffer of a client whose edits went astray.
        save: Some(SaveOptions { include_text: Some(true) }.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: protocol::COMMANDS.map(str::to_owned).into(),
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..Default::default()
    }
}
