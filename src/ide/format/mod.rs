//! The formatter: mends indentation and the spaces between tokens.
//!
//! It reads tokens and brackets only, so it needs no op's definition. Every token, comment and line break stays, in
//! order and on its line; that is what keeps the IR, and whatever `@+1` or `[[@LINE]]` points at, the same.

mod indent;
mod scan;
mod spacing;

use std::ops::Range;

use memchr::memmem;

use crate::ir::{Result, Source};
use indent::Indenter;
use scan::Pieces;
use spacing::Gap;

/// The whole new file, with the byte-order mark if it had one.
pub fn format(source: &Source) -> Result<Vec<u8>> {
    source.check_is_text()?;
    let text = source.text();
    // A marker may also be a mere comment in the middle of a region.
    let mut out = format_chunks(text).or_else(|error| format_range(text, 0..text.len()).map_err(|_| error))?;
    if out.last().is_some_and(|&last| !is_line_break(last)) {
        out.extend(if memmem::find(text, b"\r\n").is_some() { "\r\n" } else { "\n" }.bytes());
    }
    Ok([source.byte_order_mark(), &out].concat())
}

fn format_chunks(text: &[u8]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(text.len());
    for bounds in super::chunk_bounds(text).windows(2) {
        let chunk = &text[bounds[0]..bounds[1]];
        match format_range(text, bounds[0]..bounds[1]) {
            Ok(formatted) => out.extend(formatted),
            // A test of a syntax error is broken on purpose.
            Err(_) if memmem::find(chunk, b"expected-error").is_some() => out.extend(chunk),
            Err(error) => return Err(error),
        }
    }
    Ok(out)
}

fn format_range(text: &[u8], range: Range<usize>) -> Result<Vec<u8>> {
    let pieces = Pieces::scan(&text[..range.end], range.start)?;
    let (mut out, mut indenter) = (Vec::with_capacity(range.len()), Indenter::new(&pieces));
    let mut written = range.start;
    for (index, piece) in pieces.list.iter().enumerate() {
        let gap = &text[written..piece.span.start as usize];
        let line_start = gap.iter().rposition(|&byte| is_line_break(byte)).map(|at| at + 1);
        if let Some(line_start) = line_start.or((index == 0).then_some(0)) {
            let indent = indenter.start_line(index, &gap[line_start..]);
            write_lines(&mut out, &gap[..line_start], index > 0, indent.of_comments);
            out.resize(out.len() + indent.of_code, b' ');
        } else {
            match spacing::before(&pieces, index) {
                Gap::None => {}
                Gap::AsWritten if gap.is_empty() => {}
                Gap::AsWritten | Gap::One => out.push(b' '),
            }
        }
        indenter.pass(index);
        out.extend(pieces.spelling(index));
        written = piece.span.end as usize;
    }
    write_lines(&mut out, &text[written..range.end], !pieces.list.is_empty(), 0);
    Ok(out)
}

/// Writes what stands between two lines of code: the rest of the first, then comments and blank lines.
fn write_lines(out: &mut Vec<u8>, lines: &[u8], mut follows_code: bool, indent: usize) {
    for line in lines.split_inclusive(|&byte| is_line_break(byte)) {
        let (line, line_break) =
            line.split_at(line.len() - usize::from(line.last().copied().is_some_and(is_line_break)));
        if let Some(start) = memchr::memchr(b'/', line) {
            let (space, comment) = line.split_at(start);
            let is_directive = is_directive(comment);
            match follows_code {
                true if space.is_empty() => out.push(b' '),
                // Comments beside code are often lined up with each other.
                true => out.extend(space),
                false if is_directive => out.extend(space),
                false => out.resize(out.len() + indent, b' '),
            }
            out.extend(if is_directive { comment } else { comment.trim_ascii_end() });
        }
        out.extend(line_break);
        follows_code = false;
    }
}

/// Whether a comment is like `// CHECK-NEXT: ...` or `// RUN: ...`, whose spaces may be meant.
fn is_directive(comment: &[u8]) -> bool {
    let Some(colon) = memchr::memchr(b':', comment) else { return false };
    let name = comment[..colon].rsplit(|byte| b"/ \t".contains(byte)).next().unwrap_or_default();
    let is_first_word = comment[..colon - name.len()].iter().all(|byte| b"/ \t".contains(byte));
    let is_remark = matches!(name, b"TODO" | b"FIXME" | b"NOTE");
    is_first_word && !is_remark && name.get(..2).is_some_and(|start| start.iter().all(u8::is_ascii_uppercase))
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
