//! A quick guess at where a value's text ends, which gives the key for the cache.
//!
//! The guess may be wrong, since a key is stored only when the grammar stopped at the same offset. But it must never
//! stop where what follows could continue the value.

use crate::ir::Span;

/// What a byte is to a word, and how many brackets it opens.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Role {
    is_in_word: bool,
    angles: i8,
    others: i8,
}

static ROLES: [Role; 256] = {
    let (mut roles, mut at) = ([Role { is_in_word: false, angles: 0, others: 0 }; 256], 0);
    while at < roles.len() {
        let byte = at as u8;
        roles[at] = Role {
            is_in_word: byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'+'),
            angles: (byte == b'<') as i8 - (byte == b'>') as i8,
            others: matches!(byte, b'(' | b'[' | b'{') as i8 - matches!(byte, b')' | b']' | b'}') as i8,
        };
        at += 1;
    }
    roles
};

/// `untyped` says that no `: type` follows a literal. `None` where the text is not worth a look-up.
pub fn end_of_value(text: &[u8], first_token: Span, untyped: bool) -> Option<usize> {
    let start = first_token.start as usize;
    let end = match text.get(start)? {
        b'a'..=b'z' | b'!' | b'#' => end_of_word(text, first_token.end as usize)?,
        _ => end_of_piece(text, start)?,
    };
    let next = skip_blanks(text, end);
    let takes_type = match &text[start..end] {
        [b'#', ..] => true,
        [b'0'..=b'9' | b'-' | b'"', ..] => !untyped,
        piece => !untyped && (piece.starts_with(b"dense") || piece.starts_with(b"sparse")),
    };
    match (text[start], &text[next..]) {
        (_, [b'/', ..]) | (b'@', [b':', ..]) => None,
        (b'(', [b'-', b'>', ..]) => end_of_piece(text, skip_blanks(text, next + 2)),
        (_, [b':', ..]) if takes_type => {
            let ty = skip_blanks(text, next + 1);
            text.get(ty).filter(|&&first| first != b'(').and_then(|_| end_of_piece(text, ty))
        }
        _ => Some(end),
    }
}

fn skip_blanks(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|&&byte| byte.is_ascii_whitespace() || byte == 0).count()
}

/// A string, a bracketed group, or a word with its angle brackets.
fn end_of_piece(text: &[u8], start: usize) -> Option<usize> {
    match *text.get(start)? {
        b'"' => end_of_string(text, start),
        b'(' | b'[' | b'{' => end_of_group(text, start),
        _ => end_of_word(text, start + 1),
    }
}

/// With its angle brackets, from a place inside it.
fn end_of_word(text: &[u8], from: usize) -> Option<usize> {
    let end = from + text[from..].iter().take_while(|&&byte| ROLES[usize::from(byte)].is_in_word).count();
    if text.get(end) == Some(&b'<') {
        end_of_flat_group(text, end).or_else(|| end_of_group(text, end))
    } else {
        Some(end)
    }
}

/// Most types are short and have no others in brackets, so the next angle bracket ends them.
fn end_of_flat_group(text: &[u8], opening: usize) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let (words, _) = text[opening + 1..].as_chunks::<8>();
    let found = words.iter().take(8).enumerate().find_map(|(index, &word)| {
        // `<` and `>` differ in one bit. The lowest byte that is zero gets its highest bit set.
        let others = (u64::from_le_bytes(word) | (2 * ONES)) ^ (u64::from(b'>') * ONES);
        let marks = others.wrapping_sub(ONES) & !others & (ONES << 7);
        (marks != 0).then(|| opening + 1 + 8 * index + marks.trailing_zeros() as usize / 8)
    })?;
    (text[found] == b'>' && text[found - 1] != b'-' && text.get(found + 1) != Some(&b'=')).then_some(found + 1)
}

pub fn end_of_string(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        // Most strings are short, and the first use of `memchr` asks the processor, which is slow in a virtual machine.
        let rest = text.get(at..)?;
        let nearby = rest.iter().take(64).position(|byte| matches!(byte, b'"' | b'\\'));
        at += nearby.or_else(|| memchr::memchr2(b'"', b'\\', rest))?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// Angle brackets count only outside the others, where `>=` cannot occur.
fn end_of_group(text: &[u8], mut at: usize) -> Option<usize> {
    let (mut angles, mut others, mut previous) = (0i64, 0i64, 0);
    loop {
        let byte = *text.get(at)?;
        if byte == b'"' {
            at = end_of_string(text, at)? - 1;
        }
        // Arithmetic, since branches on the brackets would be guessed wrongly.
        let role = ROLES[usize::from(byte)];
        angles += i64::from(role.angles) * i64::from((others == 0) & ((previous != b'-') | (byte != b'>')));
        others += i64::from(role.others);
        (previous, at) = (byte, at + 1);
        if others.max(angles) <= 0 {
            return Some(at);
        }
    }
}
