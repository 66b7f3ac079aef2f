//! The requests about a document, each a translation between the protocol and one question to its analysis.

use std::collections::BTreeMap;

use lsp_server::ErrorCode;
use lsp_types::request::*;
use lsp_types::*;
use serde_json::Value;

use super::client::Client;
use super::document::Document;
use super::text::Encoding;
use crate::ide::format::format;
use crate::ide::{Analysis, Completion, CompletionKind, Edit, Fix, Highlight, Item, ItemKind};
use crate::ir::{Source, Span};

pub type Answer<T = Value> = Result<T, (ErrorCode, String)>;

pub const INTERNAL_ERROR: &str = "internal error in gpuir-lsp; its log has the details";

pub type Documents = BTreeMap<String, Document>;

pub fn parse<P: serde::de::DeserializeOwned>(params: Value) -> Answer<P> {
    serde_json::from_value(params).map_err(|why| (ErrorCode::InvalidParams, why.to_string()))
}

struct Query<'a> {
    document: &'a Document,
    analysis: &'a Analysis,
}

impl Query<'_> {
    fn offset(&self, at: &TextDocumentPositionParams) -> u32 {
        self.document.text.offset(at.position)
    }

    fn range(&self, span: Span) -> Range {
        self.document.text.range(span)
    }
}

pub fn answer(documents: &Documents, method: &str, params: Value) -> Answer {
    macro_rules! dispatch {
        ($($request:ty => $handler:ident ($($document:ident).+),)*) => {
            match method {
                $(<$request>::METHOD => {
                    let params: <$request as Request>::Params = parse(params)?;
                    let result: <$request as Request>::Result = $handler(&query(documents, &params.$($document).+)?, params)?;
                    Ok(serde_json::json!(result))
                })*
                _ => Err((ErrorCode::MethodNotFound, format!("unknown method '{method}'"))),
            }
        };
    }
    dispatch! {
        HoverRequest => hover(text_document_position_params.text_document),
        GotoDefinition => definition(text_document_position_params.text_document),
        References => references(text_document_position.text_document),
        DocumentHighlightRequest => document_highlight(text_document_position_params.text_document),
        PrepareRenameRequest => prepare_rename(text_document),
        Rename => rename(text_document_position.text_document),
        DocumentSymbolRequest => document_symbols(text_document),
        FoldingRangeRequest => folding_ranges(text_document),
        SemanticTokensFullRequest => semantic_tokens(text_document),
        Formatting => formatting(text_document),
        request::Completion => completion(text_document_position.text_document),
        CodeActionRequest => code_actions(text_document),
    }
}

fn query<'a>(documents: &'a Documents, named: &TextDocumentIdentifier) -> Answer<Query<'a>> {
    let document =
        documents.get(named.uri.as_str()).ok_or((ErrorCode::InvalidParams, "the document is not open".into()))?;
    Ok(Query {
        document,
        analysis: document.analysis.as_ref().ok_or((ErrorCode::InternalError, INTERNAL_ERROR.into()))?,
    })
}

const TOKEN_TYPES: [(Highlight, SemanticTokenType); 12] = [
    (Highlight::Op, SemanticTokenType::METHOD),
    (Highlight::Value, SemanticTokenType::VARIABLE),
    (Highlight::Argument, SemanticTokenType::PARAMETER),
    (Highlight::Block, SemanticTokenType::NAMESPACE),
    (Highlight::Symbol, SemanticTokenType::FUNCTION),
    (Highlight::Type, SemanticTokenType::TYPE),
    (Highlight::Attribute, SemanticTokenType::MACRO),
    (Highlight::Field, SemanticTokenType::PROPERTY),
    (Highlight::Keyword, SemanticTokenType::KEYWORD),
    (Highlight::String, SemanticTokenType::STRING),
    (Highlight::Number, SemanticTokenType::NUMBER),
    (Highlight::Comment, SemanticTokenType::COMMENT),
];

pub fn capabilities(client: Client) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let legend =
        SemanticTokensLegend { token_types: TOKEN_TYPES.map(|(_, ty)| ty).into(), token_modifiers: Vec::new() };
    let tokens =
        SemanticTokensOptions { legend, full: Some(SemanticTokensFullOptions::Bool(true)), ..Default::default() };
    let renaming = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let actions = CodeActionOptions { code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]), ..Default::default() };
    let trigger_characters = Some("%^@#!.<\"+".chars().map(String::from).collect());
    ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(if client.prepares_renames { OneOf::Right(renaming) } else { OneOf::Left(true) }),
        document_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        code_action_provider: client.takes_code_actions.then(|| actions.into()),
        ..Default::default()
    }
}

/// The Markdown is plain enough to be read as it is.
fn hover(query: &Query, params: HoverParams) -> Answer<Option<Hover>> {
    let kind = if query.document.client.shows_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let found = query.analysis.hover(query.offset(&params.text_document_position_params));
    Ok(found.map(|(span, value)| Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value }),
        range: Some(query.range(span)),
    }))
}

fn definition(query: &Query, params: GotoDefinitionParams) -> Answer<Option<GotoDefinitionResponse>> {
    let found = query.analysis.definition(query.offset(&params.text_document_position_params));
    Ok(Some(GotoDefinitionResponse::Array(found.into_iter().map(|span| query.document.location(span)).collect())))
}

fn references(query: &Query, params: ReferenceParams) -> Answer<Option<Vec<Location>>> {
    let offset = query.offset(&params.text_document_position);
    let left_out = query.analysis.definition(offset).filter(|_| !params.context.include_declaration);
    let spans = query.analysis.references(offset).into_iter().filter(|&span| Some(span) != left_out);
    Ok(Some(spans.map(|span| query.document.location(span)).collect()))
}

fn document_highlight(query: &Query, params: DocumentHighlightParams) -> Answer<Option<Vec<DocumentHighlight>>> {
    let spans = query.analysis.references(query.offset(&params.text_document_position_params));
    Ok(Some(spans.into_iter().map(|span| DocumentHighlight { range: query.range(span), kind: None }).collect()))
}

fn prepare_rename(query: &Query, at: TextDocumentPositionParams) -> Answer<Option<PrepareRenameResponse>> {
    Ok(query.analysis.name_at(query.offset(&at)).map(|span| PrepareRenameResponse::Range(query.range(span))))
}

fn rename(query: &Query, params: RenameParams) -> Answer<Option<WorkspaceEdit>> {
    let edits = query.analysis.rename(query.offset(&params.text_document_position), &params.new_name);
    Ok(Some(query.document.workspace_edit(&edits.map_err(|why| (ErrorCode::RequestFailed, why))?)))
}

#[expect(deprecated, reason = "the protocol's structs have a deprecated field and no default")]
fn document_symbols(query: &Query, _: DocumentSymbolParams) -> Answer<Option<DocumentSymbolResponse>> {
    fn kind_of(item: &Item) -> SymbolKind {
        match item.kind {
            ItemKind::Module => SymbolKind::MODULE,
            ItemKind::Function => SymbolKind::FUNCTION,
            ItemKind::Global => SymbolKind::VARIABLE,
            ItemKind::Alias => SymbolKind::CONSTANT,
        }
    }
    fn nested(query: &Query, items: &[Item]) -> Vec<DocumentSymbol> {
        let symbol = |item: &Item| DocumentSymbol {
            name: item.name.clone(),
            detail: Some(item.detail.to_string()),
            kind: kind_of(item),
            tags: None,
            deprecated: None,
            range: query.range(item.span),
            selection_range: query.range(item.name_span),
            children: Some(nested(query, &item.children)),
        };
        items.iter().map(symbol).collect()
    }
    fn flat(query: &Query, items: &[Item], container: Option<&String>, symbols: &mut Vec<SymbolInformation>) {
        for item in items {
            let (name, location, container_name) =
                (item.name.clone(), query.document.location(item.span), container.cloned());
            symbols.push(SymbolInformation {
                name,
                kind: kind_of(item),
                tags: None,
                deprecated: None,
                location,
                container_name,
            });
            flat(query, &item.children, Some(&item.name), symbols);
        }
    }
    let (items, mut symbols) = (query.analysis.items(), Vec::new());
    if query.document.client.nests_symbols {
        return Ok(Some(nested(query, &items).into()));
    }
    flat(query, &items, None, &mut symbols);
    Ok(Some(symbols.into()))
}

/// The closing line stays in view, since it may open the next region.
fn folding_ranges(query: &Query, _: FoldingRangeParams) -> Answer<Option<Vec<FoldingRange>>> {
    let ranges = query.analysis.folds().into_iter().map(|span| query.range(span));
    let fold = |range: Range| FoldingRange {
        start_line: range.start.line,
        end_line: range.end.line - 1,
        ..Default::default()
    };
    Ok(Some(ranges.filter(|range| range.start.line + 1 < range.end.line).map(fold).collect()))
}

fn semantic_tokens(query: &Query, _: SemanticTokensParams) -> Answer<Option<SemanticTokensResult>> {
    let (text, mut data) = (&query.document.text, Vec::new());
    let (mut previous_line, mut previous_start) = (0, 0);
    for (span, highlight) in query.analysis.highlights() {
        let line = text.line(span.start);
        data.push(SemanticToken {
            delta_line: (line - previous_line) as u32,
            delta_start: text.width(Span { start: previous_start.max(text.line_start(line)), end: span.start }),
            length: text.width(span),
            token_type: TOKEN_TYPES.iter().position(|(known, _)| *known == highlight).unwrap_or_default() as u32,
            token_modifiers_bitset: 0,
        });
        (previous_line, previous_start) = (line, span.start);
    }
    Ok(Some(SemanticTokens { result_id: None, data }.into()))
}

fn formatting(query: &Query, _: DocumentFormattingParams) -> Answer<Option<Vec<TextEdit>>> {
    let old = query.document.text.content();
    let new =
        format(&Source::new("", old.into())).map_err(|error| (ErrorCode::RequestFailed, error.message.clone()))?;
    let edit = Edit { span: Span::new(0, old.len()), text: String::from_utf8_lossy(&new).into() };
    Ok(Some((edit.text != old).then(|| query.document.text_edit(&edit)).into_iter().collect()))
}

fn completion(query: &Query, params: CompletionParams) -> Answer<Option<CompletionResponse>> {
    let (span, choices) = query.analysis.complete(query.offset(&params.text_document_position)).unwrap_or_default();
    let encode = |Completion { label, kind, detail }| CompletionItem {
        kind: Some(match kind {
            CompletionKind::Op => CompletionItemKind::METHOD,
            CompletionKind::Symbol => CompletionItemKind::FUNCTION,
            CompletionKind::Field => CompletionItemKind::FIELD,
            CompletionKind::Value => CompletionItemKind::VARIABLE,
            CompletionKind::Type => CompletionItemKind::CLASS,
            CompletionKind::Block => CompletionItemKind::REFERENCE,
            CompletionKind::Choice => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Attribute => CompletionItemKind::CONSTANT,
        }),
        text_edit: Some(TextEdit::new(query.range(span), label.clone()).into()),
        ..CompletionItem::new_simple(label, detail)
    };
    Ok(Some(CompletionList { is_incomplete: false, items: choices.into_iter().map(encode).collect() }.into()))
}

fn code_actions(query: &Query, params: CodeActionParams) -> Answer<Option<CodeActionResponse>> {
    let is_wanted = params.context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
    let encode = |fix: Fix| CodeAction {
        title: fix.title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![query.document.diagnostic(&fix.diagnostic)]),
        is_preferred: Some(fix.is_preferred),
        edit: Some(query.document.workspace_edit(&[fix.edit])),
        ..Default::default()
    };
    let fixes = query.analysis.fixes(query.document.text.span(params.range)).into_iter();
    Ok(Some(
        fixes.filter(|_| is_wanted && query.document.client.takes_code_actions).map(|fix| encode(fix).into()).collect(),
    ))
}
