//! The language server. Only this module knows the protocol; the answers come from [`crate::ide`].
//!
//! One thread reads messages and one handles them in order. Edits that have queued up are analysed together.

mod client;
mod document;
mod requests;
mod text;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Exit, Initialized, LogMessage, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{Initialize, RegisterCapability, Request as _, Shutdown};
use lsp_types::*;
use serde_json::{Value, json};

use crate::ir::{Diagnostic, Loc};
use crate::lease::Lease;
use client::Client;
use document::Document;
use requests::{Answer, Documents, INTERNAL_ERROR, parse};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    client: Client,
    documents: Documents,
    /// What has been published for the projects' own files.
    faults: BTreeMap<String, (Uri, lsp_types::Diagnostic)>,
}

/// Serves on standard input and output until the client leaves. Tells whether it asked for a shutdown first.
pub fn serve() -> bool {
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(read) = Message::read(&mut io::stdin().lock()).transpose() {
            match read {
                Ok(message) => drop(sender.send(message)),
                Err(error) if error.kind() == ErrorKind::InvalidData => log(&error.to_string()),
                Err(_) => return,
            }
        }
    });
    let mut server = Server::default();
    let mut next = messages.recv().ok();
    while let Some(message) = next.take() {
        if server.handle(message).is_break() {
            break;
        }
        next = messages.try_recv().ok().or_else(|| {
            server.publish();
            messages.recv().ok()
        });
    }
    server.phase == Phase::ShutDown
}

/// A client that no longer reads has closed the input too, which ends the server.
fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

fn notify<N: notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.into(), params));
}

fn log(message: &str) {
    notify::<LogMessage>(LogMessageParams { typ: MessageType::ERROR, message: message.chars().take(400).collect() });
}

fn publish(uri: &Uri, version: Option<i32>, diagnostics: Vec<lsp_types::Diagnostic>) {
    notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri: uri.clone(), diagnostics, version });
}

/// A panic costs only this work. Its message has gone to standard error.
fn shielded<T>(work: impl FnOnce() -> T) -> Option<T> {
    Lease::new().run(|| catch_unwind(AssertUnwindSafe(work))).ok()
}

impl Server {
    fn handle(&mut self, message: Message) -> ControlFlow<()> {
        if !matches!(&message, Message::Notification(it) if it.method == DidChangeTextDocument::METHOD || it.method.starts_with("$/"))
        {
            self.publish();
        }
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = shielded(|| self.answer(&method, params));
                send(match answer.unwrap_or_else(|| Err((ErrorCode::InternalError, INTERNAL_ERROR.into()))) {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err((code, why)) => Response::new_err(id, code as i32, why),
                });
            }
            Message::Notification(Notification { method, .. }) if method == Exit::METHOD => {
                return ControlFlow::Break(());
            }
            Message::Notification(Notification { method, params }) if self.phase == Phase::Serving => {
                if shielded(|| self.take_note(&method, params)).flatten().is_none() {
                    log(&format!("'{method}' is malformed, or names a document that is not open"));
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        ControlFlow::Continue(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, Initialize::METHOD) => {
                (self.client, self.phase) =
                    (Client::new(parse::<InitializeParams>(params)?.capabilities), Phase::Serving);
                let about = ServerInfo { name: "gpuir-lsp".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
                Ok(json!(InitializeResult {
                    capabilities: requests::capabilities(self.client),
                    server_info: Some(about)
                }))
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "'initialize' must come first".into())),
            (Phase::ShutDown, _) | (_, Initialize::METHOD) => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for '{method}'")))
            }
            (Phase::Serving, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => requests::answer(&self.documents, method, params),
        }
    }

    fn take_note(&mut self, method: &str, params: Value) -> Option<()> {
        match method {
            Initialized::METHOD if self.client.watches_files => watch_project_files(),
            DidOpenTextDocument::METHOD => {
                let item = parse::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.documents
                    .insert(item.uri.to_string(), Document::new(item.uri, item.version, item.text, self.client));
            }
            DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document: named, content_changes } = parse(params).ok()?;
                let document = self.documents.get_mut(named.uri.as_str())?;
                (document.version, document.is_stale) = (named.version, true);
                content_changes.into_iter().for_each(|change| document.text.change(change));
            }
            DidCloseTextDocument::METHOD => {
                let named = parse::<DidCloseTextDocumentParams>(params).ok()?.text_document;
                publish(&self.documents.remove(named.uri.as_str())?.uri, None, Vec::new());
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.documents.values_mut().for_each(|document| document.is_stale = true);
            }
            _ => {}
        }
        Some(())
    }

    fn publish(&mut self) {
        for document in self.documents.values_mut().filter(|document| document.is_stale) {
            document.is_stale = false;
            let found = shielded(|| document.refresh());
            let found =
                found.unwrap_or_else(|| vec![document.diagnostic(&Diagnostic::error(Loc::Unknown, INTERNAL_ERROR))]);
            publish(&document.uri, Some(document.version), found);
        }
        let faults = self.documents.values().filter_map(|document| document.fault.clone());
        let faults: BTreeMap<_, _> = faults.map(|fault| (fault.0.to_string(), fault)).collect();
        for (_, (uri, _)) in self.faults.iter().filter(|(name, _)| !faults.contains_key(*name)) {
            publish(uri, None, Vec::new());
        }
        for (_, (uri, fault)) in faults.iter().filter(|&(name, fault)| self.faults.get(name) != Some(fault)) {
            publish(uri, None, vec![fault.clone()]);
        }
        self.faults = faults;
    }
}

fn watch_project_files() {
    let watcher = |name| FileSystemWatcher { glob_pattern: format!("**/{name}").into(), kind: None };
    let options =
        DidChangeWatchedFilesRegistrationOptions { watchers: [crate::project::FILE_NAME, "*.ops"].map(watcher).into() };
    let registration = Registration {
        id: "project".into(),
        method: DidChangeWatchedFiles::METHOD.into(),
        register_options: Some(json!(options)),
    };
    send(Request::new(
        0.into(),
        RegisterCapability::METHOD.into(),
        RegistrationParams { registrations: vec![registration] },
    ));
}
