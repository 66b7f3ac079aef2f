//! Quoting the user's text in Markdown.

/// Of longer text, only the start is quoted.
const MAX_QUOTED_CHARS: usize = 400;

/// More backticks than any run of them in the text.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|it| it != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

pub fn code(text: &str) -> String {
    let (quote, space) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{quote}{space}{}{space}{quote}", text.replace(char::is_control, " "))
}

pub fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

pub fn code_block(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => fenced("mlir", &format!("{}...", &text[..end])),
        None => fenced("mlir", text),
    }
}
