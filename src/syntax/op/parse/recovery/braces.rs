//! Finding a region's missing or stray brace by the indentation, since the parser notices it only much later.

use crate::ir::{Diagnostic, Span};
use crate::syntax::{Token, lexer};

/// A line that has tokens.
struct Line {
    indent: usize,
    first: (Token, Span),
    last: (Token, Span),
}

struct OpenRegion {
    brace: Span,
    /// The indentation of its ops, once there is one.
    indent: Option<usize>,
}

/// How many more braces open than close.
pub fn surplus(text: &[u8]) -> isize {
    // Much quicker than lexing, and those in comments and strings nearly always pair up.
    if memchr::memchr_iter(b'{', text).count() == memchr::memchr_iter(b'}', text).count() {
        return 0;
    }
    lexer::tokens(text, 0)
        .map(|(token, _)| isize::from(token == Token::LBrace) - isize::from(token == Token::RBrace))
        .sum()
}

fn lines(text: &[u8]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for token in lexer::tokens(text, 0) {
        let gap = &text[lines.last().map_or(0, |line| line.last.1.end as usize)..token.1.start as usize];
        match (memchr::memrchr(b'\n', gap), lines.last_mut()) {
            (None, Some(line)) => line.last = token,
            (at, _) => lines.push(Line { indent: gap.len() - at.map_or(0, |at| at + 1), first: token, last: token }),
        }
    }
    lines.push(Line { indent: 0, first: (Token::End, Span::at(text.len())), last: (Token::End, Span::at(text.len())) });
    lines
}

/// If the braces do not pair up: a copy of the text that has them in the place of white space, and an error for each.
pub fn balance(text: &[u8]) -> Option<(Vec<u8>, Vec<Diagnostic>)> {
    let mut surplus = Some(surplus(text)).filter(|&surplus| surplus != 0)?;
    let lines = lines(text);
    let opening = lines.iter().filter(|line| line.last.0 == Token::LBrace).count() as isize;
    let closing = lines.iter().filter(|line| line.first.0 == Token::RBrace).count() as isize;
    // The rest is within lines, where skipping an op deals with it.
    surplus = (opening - closing).clamp(surplus.min(0), surplus.max(0));

    let (mut mended, mut errors, mut open) = (text.to_vec(), Vec::new(), Vec::<OpenRegion>::new());
    let mut append = |line: &Line, brace: u8| {
        let space = mended.get_mut(line.last.1.end as usize).filter(|byte| byte.is_ascii_whitespace());
        space.map(|byte| *byte = brace).is_some()
    };
    let mut strays = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let indent_of = |depth: usize| open.iter().rev().nth(depth).map_or(Some(0), |region| region.indent);
        let (own, outer, closes) = (indent_of(0), indent_of(1), line.first.0 == Token::RBrace);
        let is_too_shallow = line.first.0 == Token::End || Some(line.indent) < if closes { outer } else { own };
        if surplus > 0
            && is_too_shallow
            && line.first.0 != Token::Caret
            && !open.is_empty()
            && append(&lines[index - 1], b'}')
        {
            let error =
                Diagnostic::error(Span::at(lines[index - 1].last.1.end as usize), "expected '}' to end the region");
            errors.extend(open.pop().map(|region| error.with_note(region.brace, "the region begins here")));
            surplus -= 1;
        }
        if closes && surplus < 0 && own.is_some_and(|own| line.indent >= own) {
            let header =
                lines[..index].iter().rposition(|other| other.indent <= line.indent && other.first.0 != Token::Caret);
            match header.filter(|&header| header + 1 < index).map(|header| &lines[header]) {
                Some(header) if append(header, b'{') => {
                    errors.push(Diagnostic::error(
                        Span::at(header.last.1.end as usize),
                        "expected '{' to begin a region",
                    ));
                }
                _ => strays.push(line.first.1),
            }
            surplus += 1;
        } else if closes {
            open.pop();
        } else if let Some(region) = open.last_mut().filter(|_| line.first.0 != Token::Caret) {
            region.indent.get_or_insert(line.indent);
        }
        open.extend((line.last.0 == Token::LBrace).then_some(OpenRegion { brace: line.last.1, indent: None }));
    }
    for stray in strays {
        mended[stray.start as usize] = b' ';
        errors.push(Diagnostic::error(stray, "this '}' ends no region"));
    }
    (!errors.is_empty()).then_some((mended, errors))
}
