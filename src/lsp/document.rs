//! An open document: its text, its project's settings and its analysis.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::text::{Encoding, Text};
use crate::ide::{Analysis, Edit};
use crate::ir::{Diagnostic, Loc, Name, Settings, Severity, Source, Span};
use crate::project::{Choices, Project};
use crate::spec::FileError;

pub struct Document {
    pub uri: String,
    pub version: Value,
    pub text: Text,
    /// The analysis and the published diagnostics are older than the text or the project.
    pub is_stale: bool,
    pub analysis: Option<Analysis>,
    /// The URI of a file of the project that cannot be loaded, and the diagnostic in it.
    pub fault: Option<(String, Value)>,
    /// The last that could be loaded.
    settings: Option<Settings>,
}

impl Document {
    pub fn new(uri: &str, version: Value, text: Text) -> Document {
        Document { uri: uri.into(), version, text, is_stale: true, analysis: None, fault: None, settings: None }
    }

    /// Reads the project's files again, analyses the text, and gives its diagnostics.
    pub fn refresh(&mut self, encoding: Encoding) -> Vec<Value> {
        let previous = self.analysis.take();
        if self.text.content().len() > Source::MAX_BYTES {
            return vec![
                self.diagnostic(&Diagnostic::error(Loc::Unknown, "the text is larger than the limit of 2 GiB")),
            ];
        }
        let project = Project::of(path_of(&self.uri).as_deref(), &Choices::default());
        self.settings = project.as_ref().ok().map(|project| project.settings).or(self.settings);
        self.fault = project.err().map(|fault| describe_fault(&fault, encoding));

        let (name, text) = (Name::new(&self.uri), self.text.content().as_bytes());
        let analysis = Analysis::new(name, text, self.settings.unwrap_or_default(), previous.as_ref());
        // Without the project's dialects, each of their ops would be an error.
        let found = if self.settings.is_some() { analysis.diagnostics() } else { Vec::new() };
        self.analysis = Some(analysis);
        let fault = self.fault.iter().map(|(uri, fault)| {
            let message = format!("the project cannot be loaded: {}", fault["message"].as_str().unwrap_or_default());
            let mut shown = self.diagnostic(&Diagnostic::error(Loc::Unknown, message));
            shown["relatedInformation"] =
                json!([{"location": {"uri": uri, "range": fault["range"]}, "message": fault["message"]}]);
            shown
        });
        fault.chain(found.iter().map(|it| self.diagnostic(it))).collect()
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        encode_diagnostic(diagnostic, &self.uri, &self.text)
    }

    pub fn location(&self, span: Span) -> Value {
        json!({"uri": self.uri, "range": self.text.range(span)})
    }

    pub fn text_edit(&self, edit: &Edit) -> Value {
        json!({"range": self.text.range(edit.span), "newText": edit.text})
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> Value {
        json!({"changes": {&self.uri: edits.iter().map(|edit| self.text_edit(edit)).collect::<Value>()}})
    }
}

fn encode_diagnostic(diagnostic: &Diagnostic, uri: &str, text: &Text) -> Value {
    let range = |it: &Diagnostic| text.range(if let Loc::Source(span) = it.loc { span } else { Span::at(0) });
    let note = |note: &Diagnostic| json!({"location": {"uri": uri, "range": range(note)}, "message": note.message});
    let severity = match diagnostic.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Remark | Severity::Note => 3,
    };
    json!({
        "range": range(diagnostic),
        "severity": severity,
        "source": "gpuir",
        "message": crate::ir::joined(std::iter::once(&diagnostic.message).chain(&diagnostic.help), "\n"),
        "relatedInformation": diagnostic.notes.iter().map(note).collect::<Value>(),
    })
}

fn describe_fault(FileError { source, diagnostic }: &FileError, encoding: Encoding) -> (String, Value) {
    let uri = uri_of(Path::new(source.name().as_str()));
    let text = Text::new(String::from_utf8_lossy(source.text()).into(), encoding);
    let shown = encode_diagnostic(diagnostic, &uri, &text);
    (uri, shown)
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let mut pieces = path.starts_with('/').then_some(path)?.split('%');
    let mut path = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        path.push(u8::from_str_radix(digits, 16).ok()?);
        path.extend(rest.bytes());
    }
    String::from_utf8(path).ok().map(PathBuf::from)
}

fn uri_of(path: &Path) -> String {
    let escape = |&byte: &u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.as_os_str().as_encoded_bytes().iter().map(escape).collect::<String>())
}
