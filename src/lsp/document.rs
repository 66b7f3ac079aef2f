//! An open document: its text, its project's settings and its analysis.

use std::path::{Path, PathBuf};

use lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, Location, TextEdit, Uri, WorkspaceEdit,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::client::Client;
use super::text::Text;
use crate::ide::{Analysis, Edit, span_of};
use crate::ir::{Diagnostic, Loc, Settings, Severity, Source, Span, joined};
use crate::lease::Lease;
use crate::project::{Choices, Project};
use crate::spec::FileError;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: Text,
    pub client: Client,
    /// The analysis and the published diagnostics are older than the text or the project.
    pub is_stale: bool,
    pub analysis: Option<Analysis>,
    /// A file of the project that cannot be loaded, and the diagnostic in it.
    pub fault: Option<(Uri, lsp::Diagnostic)>,
    /// The last that could be loaded, with what keeps their dialects.
    settings: Option<(Settings, Lease)>,
}

impl Document {
    pub fn new(uri: Uri, version: i32, text: String, client: Client) -> Document {
        let text = Text::new(text, client.encoding);
        Document { uri, version, text, client, is_stale: true, analysis: None, fault: None, settings: None }
    }

    /// Reads the project's files again, analyses the text, and gives its diagnostics.
    pub fn refresh(&mut self) -> Vec<lsp::Diagnostic> {
        let previous = self.analysis.take();
        if self.text.content().len() > Source::MAX_BYTES {
            return vec![
                self.diagnostic(&Diagnostic::error(Loc::Unknown, "the text is larger than the limit of 2 GiB")),
            ];
        }
        let lease = Lease::new();
        match lease.run(|| Project::of(path_of(&self.uri).as_deref(), &Choices::default())) {
            Ok(project) => (self.settings, self.fault) = (Some((project.settings, lease.clone())), None),
            Err(fault) => self.fault = describe_fault(&fault, self.client),
        }
        let (settings, lease) = self.settings.clone().unwrap_or((Settings::default(), lease));
        let text = self.text.content().as_bytes();
        let analysis = lease.run(|| Analysis::new(self.uri.as_str(), text, settings, previous.as_ref()));
        // Without the project's dialects, each of their ops would be an error.
        let found = if self.settings.is_some() { analysis.diagnostics() } else { Vec::new() };
        self.analysis = Some(analysis);

        let fault = self.fault.iter().map(|(uri, fault)| {
            let message = format!("the project cannot be loaded: {}", fault.message);
            let location = Location::new(uri.clone(), fault.range);
            let related = vec![DiagnosticRelatedInformation { location, message: fault.message.clone() }];
            let related_information = self.client.shows_related_information.then_some(related);
            lsp::Diagnostic { related_information, ..self.diagnostic(&Diagnostic::error(Loc::Unknown, message)) }
        });
        fault.chain(found.iter().map(|it| self.diagnostic(it))).collect()
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        encode_diagnostic(diagnostic, &self.uri, &self.text, self.client)
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.text.range(span))
    }

    pub fn text_edit(&self, edit: &Edit) -> TextEdit {
        TextEdit::new(self.text.range(edit.span), edit.text.clone())
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> WorkspaceEdit {
        WorkspaceEdit::new([(self.uri.clone(), edits.iter().map(|edit| self.text_edit(edit)).collect())].into())
    }
}

/// For a client that cannot show notes in their places, they follow the message.
fn encode_diagnostic(diagnostic: &Diagnostic, uri: &Uri, text: &Text, client: Client) -> lsp::Diagnostic {
    let range = |it: &Diagnostic| text.range(span_of(it));
    let related = |note: &Diagnostic| DiagnosticRelatedInformation {
        location: Location::new(uri.clone(), range(note)),
        message: note.message.clone(),
    };
    let notes = diagnostic.notes.iter().filter(|_| !client.shows_related_information).map(|note| &note.message);
    lsp::Diagnostic {
        range: range(diagnostic),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Remark | Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        source: Some("gpuir".into()),
        message: joined(std::iter::once(&diagnostic.message).chain(&diagnostic.help).chain(notes), "\n"),
        related_information: client.shows_related_information.then(|| diagnostic.notes.iter().map(related).collect()),
        ..Default::default()
    }
}

fn describe_fault(FileError { source, diagnostic }: &FileError, client: Client) -> Option<(Uri, lsp::Diagnostic)> {
    let uri = uri_of(Path::new(source.name()))?;
    let text = Text::new(String::from_utf8_lossy(source.text()).into(), client.encoding);
    let shown = encode_diagnostic(diagnostic, &uri, &text, client);
    Some((uri, shown))
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let is_local = uri.authority().is_none_or(|host| matches!(host.as_str(), "" | "localhost"));
    (uri.scheme()?.as_str() == "file" && is_local).then_some(())?;
    Some(percent_decode_str(uri.path().as_str()).decode_utf8().ok()?.into_owned().into())
}

fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)).parse().ok()
}
