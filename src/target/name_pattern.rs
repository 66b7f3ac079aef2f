//! Patterns for the dotted names of ops and intrinsics: braces hold choices, and `*` is any text.

/// Whether `pattern` matches all of `name`, or all of it up to a dot.
pub fn matches_start(pattern: &str, name: &str) -> bool {
    // Tables are searched from the top, and most of their patterns fail within a few letters.
    let mut literal = pattern.bytes().zip(name.bytes()).take_while(|(own, _)| !matches!(own, b'{' | b'*'));
    literal.all(|(own, other)| own == other) && matches(pattern, name, &|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether `pattern` matches a start of `name` after which `accepts` the rest.
fn matches(pattern: &str, name: &str, accepts: &dyn Fn(&str) -> bool) -> bool {
    let (literal, special) = pattern.split_at(pattern.find(['{', '*']).unwrap_or(pattern.len()));
    let Some(name) = name.strip_prefix(literal) else { return false };
    if special.is_empty() {
        return accepts(name);
    }
    if let Some(rest) = special.strip_prefix('*') {
        return (0..=name.len()).filter_map(|at| name.get(at..)).any(|name| matches(rest, name, accepts));
    }
    let (mut depth, mut start, mut choices) = (0, 1, smallvec::SmallVec::<[&str; 16]>::new());
    for (at, byte) in special.bytes().enumerate() {
        if depth == 1 && matches!(byte, b',' | b'}') {
            choices.push(&special[start..at]);
            start = at + 1;
        }
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        if depth == 0 {
            break;
        }
    }
    choices.iter().any(|choice| matches(choice, name, &|name| matches(&special[start..], name, accepts)))
}
