//! The language server. Only this module knows the protocol; the answers come from [`crate::ide`].
//!
//! One thread reads messages and one handles them in order. Edits that have queued up are analysed together.

mod document;
mod requests;
mod text;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::ir::{Diagnostic, Loc};
use document::Document;
use requests::{Answer, Query};
use text::{Encoding, Text};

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
    encoding: Encoding,
    can_watch_files: bool,
    documents: BTreeMap<String, Document>,
    /// What has been published for the projects' own files.
    faults: BTreeMap<String, Value>,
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

fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

fn log(message: &str) {
    notify("window/logMessage", json!({"type": 1, "message": message.chars().take(400).collect::<String>()}));
}

/// A panic costs only this work. Its message has gone to standard error.
fn shielded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

const INTERNAL_ERROR: &str = "internal error in gpuir-lsp; its log has the details";

impl Server {
    fn handle(&mut self, message: Message) -> ControlFlow<()> {
        if !matches!(&message, Message::Notification(it) if it.method == "textDocument/didChange" || it.method.starts_with("$/"))
        {
            self.publish();
        }
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = shielded(|| self.answer(&method, &params));
                send(match answer.unwrap_or_else(|| Err((ErrorCode::InternalError, INTERNAL_ERROR.into()))) {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err((code, why)) => Response::new_err(id, code as i32, why),
                });
            }
            Message::Notification(Notification { method, .. }) if method == "exit" => return ControlFlow::Break(()),
            Message::Notification(Notification { method, params }) if self.phase == Phase::Serving => {
                if shielded(|| self.take_note(&method, &params)).flatten().is_none() {
                    log(&format!("'{method}' is malformed, or names a document that is not open"));
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        ControlFlow::Continue(())
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params["capabilities"])),
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "'initialize' must come first".into())),
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for '{method}'")))
            }
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => {
                let handler = requests::handler(method)
                    .ok_or_else(|| (ErrorCode::MethodNotFound, format!("unknown method '{method}'")))?;
                let document = params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri));
                let document =
                    document.ok_or_else(|| (ErrorCode::InvalidParams, "the document is not open".to_owned()))?;
                let analysis =
                    document.analysis.as_ref().ok_or_else(|| (ErrorCode::InternalError, INTERNAL_ERROR.to_owned()))?;
                handler(&Query { document, analysis, params })
            }
        }
    }

    fn initialize(&mut self, client: &Value) -> Value {
        if client["general"]["positionEncodings"].as_array().is_some_and(|offered| offered.contains(&json!("utf-8"))) {
            self.encoding = Encoding::Utf8;
        }
        self.can_watch_files = client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Serving;
        let about = json!({"name": "gpuir-lsp", "version": env!("CARGO_PKG_VERSION")});
        json!({"capabilities": requests::capabilities(self.encoding), "serverInfo": about})
    }

    fn take_note(&mut self, method: &str, params: &Value) -> Option<()> {
        let named = &params["textDocument"];
        match method {
            "initialized" if self.can_watch_files => watch_project_files(),
            "textDocument/didOpen" => {
                let (uri, text) = (named["uri"].as_str()?, Text::new(named["text"].as_str()?.into(), self.encoding));
                self.documents.insert(uri.into(), Document::new(uri, named["version"].clone(), text));
            }
            "textDocument/didChange" => {
                let document = self.documents.get_mut(named["uri"].as_str()?)?;
                (document.version, document.is_stale) = (named["version"].clone(), true);
                params["contentChanges"].as_array()?.iter().try_for_each(|change| document.text.change(change))?;
            }
            "textDocument/didClose" => {
                let closed = self.documents.remove(named["uri"].as_str()?)?;
                notify("textDocument/publishDiagnostics", json!({"uri": closed.uri, "diagnostics": []}));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.documents.values_mut().for_each(|document| document.is_stale = true);
            }
            _ => {}
        }
        Some(())
    }

    fn publish(&mut self) {
        for document in self.documents.values_mut().filter(|document| document.is_stale) {
            document.is_stale = false;
            let found = shielded(|| document.refresh(self.encoding));
            let found =
                found.unwrap_or_else(|| vec![document.diagnostic(&Diagnostic::error(Loc::Unknown, INTERNAL_ERROR))]);
            let mut params = json!({"uri": document.uri, "version": document.version});
            params["diagnostics"] = found.into();
            notify("textDocument/publishDiagnostics", params);
        }
        let faults: BTreeMap<_, _> = self.documents.values().filter_map(|document| document.fault.clone()).collect();
        let mended = self.faults.keys().filter(|uri| !faults.contains_key(*uri));
        for uri in mended.chain(faults.keys().filter(|uri| faults.get(*uri) != self.faults.get(*uri))) {
            notify(
                "textDocument/publishDiagnostics",
                json!({"uri": uri, "diagnostics": Vec::from_iter(faults.get(uri))}),
            );
        }
        self.faults = faults;
    }
}

fn watch_project_files() {
    let watchers = [crate::project::FILE_NAME, "*.ops"].map(|name| json!({"globPattern": format!("**/{name}")}));
    let registration = json!({"id": "project", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
    send(Request::new(0.into(), "client/registerCapability".into(), json!({"registrations": [registration]})));
}
