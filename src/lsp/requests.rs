//! The requests about a document, each a translation between JSON and one question to its analysis.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::document::Document;
use super::text::Encoding;
use crate::ide::format::format;
use crate::ide::{Analysis, Completion, CompletionKind, Edit, Fix, Highlight, Item, ItemKind};
use crate::ir::{Source, Span};

pub type Answer = Result<Value, (ErrorCode, String)>;

pub struct Query<'a> {
    pub document: &'a Document,
    pub analysis: &'a Analysis,
    pub params: &'a Value,
}

pub fn handler(method: &str) -> Option<fn(&Query) -> Answer> {
    Some(match method.strip_prefix("textDocument/")? {
        "hover" => hover,
        "definition" => definition,
        "references" => references,
        "documentHighlight" => document_highlight,
        "prepareRename" => prepare_rename,
        "rename" => rename,
        "documentSymbol" => document_symbols,
        "foldingRange" => folding_ranges,
        "semanticTokens/full" => semantic_tokens,
        "formatting" => formatting,
        "completion" => completion,
        "codeAction" => code_actions,
        _ => return None,
    })
}

const TOKEN_TYPES: [(Highlight, &str); 12] = [
    (Highlight::Op, "method"),
    (Highlight::Value, "variable"),
    (Highlight::Argument, "parameter"),
    (Highlight::Block, "namespace"),
    (Highlight::Symbol, "function"),
    (Highlight::Type, "type"),
    (Highlight::Attribute, "macro"),
    (Highlight::Field, "property"),
    (Highlight::Keyword, "keyword"),
    (Highlight::String, "string"),
    (Highlight::Number, "number"),
    (Highlight::Comment, "comment"),
];

pub fn capabilities(encoding: Encoding) -> Value {
    json!({
        "positionEncoding": if encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": {
            "legend": {"tokenTypes": TOKEN_TYPES.map(|(_, name)| name), "tokenModifiers": []},
            "full": true,
        },
        "documentFormattingProvider": true,
        "completionProvider": {"triggerCharacters": ["%", "^", "@", "#", "!", ".", "<", "\"", "+"]},
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
    })
}

fn malformed(what: &str) -> (ErrorCode, String) {
    (ErrorCode::InvalidParams, format!("expected a valid '{what}'"))
}

impl Query<'_> {
    fn offset(&self) -> Result<u32, (ErrorCode, String)> {
        self.document.text.offset(&self.params["position"]).ok_or_else(|| malformed("position"))
    }

    fn range(&self, span: Span) -> Value {
        self.document.text.range(span)
    }
}

fn hover(query: &Query) -> Answer {
    let encode = |(span, text)| json!({"contents": {"kind": "markdown", "value": text}, "range": query.range(span)});
    Ok(query.analysis.hover(query.offset()?).map(encode).into())
}

fn definition(query: &Query) -> Answer {
    Ok(query.analysis.definition(query.offset()?).into_iter().map(|span| query.document.location(span)).collect())
}

fn references(query: &Query) -> Answer {
    let offset = query.offset()?;
    let left_out = query.analysis.definition(offset).filter(|_| query.params["context"]["includeDeclaration"] == false);
    let spans = query.analysis.references(offset).into_iter().filter(|&span| Some(span) != left_out);
    Ok(spans.map(|span| query.document.location(span)).collect())
}

fn document_highlight(query: &Query) -> Answer {
    Ok(query.analysis.references(query.offset()?).into_iter().map(|span| json!({"range": query.range(span)})).collect())
}

fn prepare_rename(query: &Query) -> Answer {
    Ok(query.analysis.name_at(query.offset()?).map(|span| query.range(span)).into())
}

fn rename(query: &Query) -> Answer {
    let name = query.params["newName"].as_str().ok_or_else(|| malformed("newName"))?;
    let edits = query.analysis.rename(query.offset()?, name).map_err(|why| (ErrorCode::RequestFailed, why))?;
    Ok(query.document.workspace_edit(&edits))
}

fn document_symbols(query: &Query) -> Answer {
    fn encode(query: &Query, item: &Item) -> Value {
        let kind = match item.kind {
            ItemKind::Module => 2,
            ItemKind::Function => 12,
            ItemKind::Global => 13,
            ItemKind::Alias => 14,
        };
        let (range, selection) = (query.range(item.span), query.range(item.name_span));
        let mut symbol = json!({"name": item.name, "detail": item.detail, "kind": kind, "range": range, "selectionRange": selection});
        symbol["children"] = item.children.iter().map(|child| encode(query, child)).collect();
        symbol
    }
    Ok(query.analysis.items().iter().map(|item| encode(query, item)).collect())
}

/// The closing line stays in view, since it may open the next region.
fn folding_ranges(query: &Query) -> Answer {
    let text = &query.document.text;
    let lines = query.analysis.folds().into_iter().map(|span| (text.line(span.start), text.line(span.end)));
    Ok(lines
        .filter(|(first, last)| first + 1 < *last)
        .map(|(first, last)| json!({"startLine": first, "endLine": last - 1}))
        .collect())
}

fn semantic_tokens(query: &Query) -> Answer {
    let (text, mut data) = (&query.document.text, Vec::new());
    let (mut previous_line, mut previous_start) = (0, 0);
    for (span, highlight) in query.analysis.highlights() {
        let line = text.line(span.start);
        let step = text.width(Span { start: previous_start.max(text.line_start(line)), end: span.start });
        let ty = TOKEN_TYPES.iter().position(|&(known, _)| known == highlight).unwrap_or_default();
        data.extend([line - previous_line, step, text.width(span), ty, 0]);
        (previous_line, previous_start) = (line, span.start);
    }
    Ok(json!({"data": data}))
}

fn formatting(query: &Query) -> Answer {
    let old = query.document.text.content();
    let new =
        format(&Source::new("", old.into())).map_err(|error| (ErrorCode::RequestFailed, error.message.clone()))?;
    let edit = Edit { span: Span::new(0, old.len()), text: String::from_utf8_lossy(&new).into() };
    Ok((edit.text != old).then(|| query.document.text_edit(&edit)).into_iter().collect())
}

fn completion(query: &Query) -> Answer {
    let (span, choices) = query.analysis.complete(query.offset()?).unwrap_or_default();
    let range = query.range(span);
    let encode = |Completion { label, kind, detail }| {
        let kind = match kind {
            CompletionKind::Op => 2,
            CompletionKind::Symbol => 3,
            CompletionKind::Field => 5,
            CompletionKind::Value => 6,
            CompletionKind::Type => 7,
            CompletionKind::Block => 18,
            CompletionKind::Choice => 20,
            CompletionKind::Attribute => 21,
        };
        json!({"label": label, "kind": kind, "detail": detail, "textEdit": {"range": range, "newText": label}})
    };
    Ok(json!({"isIncomplete": false, "items": choices.into_iter().map(encode).collect::<Value>()}))
}

fn code_actions(query: &Query) -> Answer {
    let range = query.document.text.span(&query.params["range"]).ok_or_else(|| malformed("range"))?;
    let is_wanted = query.params["context"]["only"].as_array().is_none_or(|kinds| kinds.contains(&json!("quickfix")));
    let encode = |fix: Fix| {
        let (diagnostic, edit) =
            (query.document.diagnostic(&fix.diagnostic), query.document.workspace_edit(&[fix.edit]));
        json!({"title": fix.title, "kind": "quickfix", "diagnostics": [diagnostic], "isPreferred": fix.is_preferred, "edit": edit})
    };
    Ok(query.analysis.fixes(range).into_iter().filter(|_| is_wanted).map(encode).collect())
}
