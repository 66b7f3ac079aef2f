//! What the client has said that it can take.

use lsp_types::{ClientCapabilities, MarkupKind, PositionEncodingKind};

use super::text::Encoding;

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub shows_markdown: bool,
    pub shows_related_information: bool,
    pub nests_symbols: bool,
    pub takes_code_actions: bool,
    pub prepares_renames: bool,
}

impl Client {
    pub fn new(said: ClientCapabilities) -> Client {
        let (encodings, text) =
            (said.general.and_then(|it| it.position_encodings), said.text_document.unwrap_or_default());
        let has_utf8 = encodings.is_some_and(|offered| offered.contains(&PositionEncodingKind::UTF8));
        let watching = said.workspace.and_then(|it| it.did_change_watched_files?.dynamic_registration);
        let formats = text.hover.and_then(|it| it.content_format);
        Client {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            watches_files: watching == Some(true),
            shows_markdown: formats.is_some_and(|formats| formats.contains(&MarkupKind::Markdown)),
            shows_related_information: text.publish_diagnostics.and_then(|it| it.related_information) == Some(true),
            nests_symbols: text.document_symbol.and_then(|it| it.hierarchical_document_symbol_support) == Some(true),
            takes_code_actions: text.code_action.is_some_and(|it| it.code_action_literal_support.is_some()),
            prepares_renames: text.rename.and_then(|it| it.prepare_support) == Some(true),
        }
    }
}
