//! A client of `gpuir-lsp` with one document.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    pub capabilities: Value,
    pub uri: String,
    /// As it was opened.
    pub text: String,
}

/// Where a piece of text first stands, after ASCII only.
pub fn position_of(text: &str, piece: &str) -> Value {
    let before = &text[..text.find(piece).unwrap_or_else(|| panic!("there is no '{piece}'"))];
    json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len()})
}

impl Client {
    /// One that takes all that the server can say about a document, beside the given capabilities.
    pub fn start(mut capabilities: Value) -> Client {
        capabilities["textDocument"] = json!({
            "hover": {"contentFormat": ["markdown"]},
            "publishDiagnostics": {"relatedInformation": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
            "rename": {"prepareSupport": true},
        });
        Client::with_only(capabilities)
    }

    pub fn resident_bytes(&self) -> usize {
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", self.server.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<usize>().unwrap() * 4096
    }

    pub fn with_only(capabilities: Value) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gpuir-lsp"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client =
            Client { server, replies, capabilities: Value::Null, uri: "untitled:input".into(), text: String::new() };
        client.capabilities =
            client.request("initialize", json!({"capabilities": capabilities}))["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn send_text(&mut self, body: &str) {
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let headers: Vec<_> =
            self.replies.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let mut body = vec![0; headers[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_text(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// The result, or the error.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send_text(&json!({"jsonrpc": "2.0", "id": "only", "method": method, "params": params}).to_string());
        let reply = std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == "only").unwrap();
        reply.get("result").unwrap_or(&reply["error"]).clone()
    }

    /// A request about the place where a piece of the text starts.
    pub fn ask(&mut self, method: &str, piece: &str, more: Value) -> Value {
        let mut params = json!({"textDocument": {"uri": self.uri}, "position": position_of(&self.text, piece)});
        // What some requests must have, and the others ignore.
        params["context"] = json!({"includeDeclaration": true, "diagnostics": [], "triggerKind": 1});
        params["options"] = json!({"tabSize": 2, "insertSpaces": true});
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    fn diagnostics(&mut self) -> Vec<Value> {
        let published =
            std::iter::repeat_with(|| self.receive()).find(|it| it["method"] == "textDocument/publishDiagnostics");
        published.unwrap()["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, text: &str) -> Vec<Value> {
        self.text = text.into();
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri, "languageId": "mlir", "version": 1, "text": text}}),
        );
        self.diagnostics()
    }

    pub fn change(&mut self, changes: Value) -> Vec<Value> {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": changes}),
        );
        self.diagnostics()
    }

    /// Opens a text, and gives each diagnostic's line, underlined text and message.
    pub fn problems(&mut self, text: &str) -> Vec<(u64, String, String)> {
        let found = self.open(text);
        let describe = |it: &Value| {
            let line = it["range"]["start"]["line"].as_u64().unwrap();
            (line, text[self.bytes(&it["range"])].into(), it["message"].as_str().unwrap().into())
        };
        found.iter().map(describe).collect()
    }

    /// The text after a workspace edit.
    pub fn edited(&self, edit: &Value) -> String {
        let mut text = self.text.clone();
        for edit in edit["changes"][&self.uri].as_array().unwrap_or_else(|| panic!("{edit}")).iter().rev() {
            text.replace_range(self.bytes(&edit["range"]), edit["newText"].as_str().unwrap());
        }
        text
    }

    fn bytes(&self, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let lines = self.text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// Whether the server ends with success.
    pub fn stop(mut self) -> bool {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().success()
    }
}

impl Drop for Client {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}
