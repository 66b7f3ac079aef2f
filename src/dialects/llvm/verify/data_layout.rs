//! Checks the text of an LLVM data layout, such as `e-p:64:64-i64:64`, in LLVM's words.

type Check<T = ()> = Result<T, String>;

pub fn check(layout: &str) -> Check {
    if layout.is_empty() { Ok(()) } else { layout.split('-').try_for_each(check_specification) }
}

fn malformed(form: &str) -> String {
    format!("malformed specification, must be of the form \"{form}\"")
}

fn number(text: &str, bits: u32) -> Option<u32> {
    text.parse().ok().filter(|&value: &u32| value >> bits == 0 && !text.starts_with('+'))
}

fn size(text: &str, name: &str) -> Check<u32> {
    if text.is_empty() {
        return Err(format!("{name} component cannot be empty"));
    }
    number(text, 24).filter(|&bits| bits > 0).ok_or_else(|| format!("{name} must be a non-zero 24-bit integer"))
}

fn address_space(text: &str) -> Check<u32> {
    if text.is_empty() {
        return Err("address space component cannot be empty".into());
    }
    number(text, 24).ok_or_else(|| "address space must be a 24-bit integer".into())
}

fn alignment(text: &str, name: &str) -> Check<u32> {
    let fault = match number(text, 16) {
        _ if text.is_empty() => "component cannot be empty",
        None => "must be a 16-bit integer",
        Some(0) => "must be non-zero",
        Some(bits) if bits < 8 || !bits.is_power_of_two() => "must be a power of two times the byte width",
        Some(bits) => return Ok(bits),
    };
    Err(format!("{name} alignment {fault}"))
}

fn check_preferred(abi: u32, preferred: Option<&&str>) -> Check {
    match preferred.map(|text| alignment(text, "preferred")).transpose()? {
        Some(bits) if bits < abi => Err("preferred alignment cannot be less than the ABI alignment".into()),
        _ => Ok(()),
    }
}

fn check_pointer(parts: &[&str]) -> Check {
    let ([space, bits, abi, rest @ ..], ..=5) = (parts, parts.len()) else {
        return Err(malformed("p[<n>]:<size>:<abi>[:<pref>[:<idx>]]"));
    };
    // Flags stand before the address space, and its name after.
    let space = space.trim_start_matches(['e', 'u']).split('(').next().unwrap_or_default();
    if !space.is_empty() {
        address_space(space)?;
    }
    let bits = size(bits, "pointer size")?;
    check_preferred(alignment(abi, "ABI")?, rest.first())?;
    match rest.get(1).map(|text| size(text, "index size")).transpose()? {
        Some(index) if index > bits => Err("index size cannot be larger than the pointer size".into()),
        _ => Ok(()),
    }
}

fn check_specification(text: &str) -> Check {
    if let Some(spaces) = text.strip_prefix("ni") {
        let spaces = spaces.strip_prefix(':').ok_or_else(|| malformed("ni:<address space>[:<address space>]..."))?;
        return spaces.split(':').try_for_each(|space| match address_space(space)? {
            0 => Err("address space 0 cannot be non-integral".into()),
            _ => Ok(()),
        });
    }
    let mut letters = text.chars();
    let specifier = letters.next().ok_or("empty specification is not allowed")?;
    let rest = letters.as_str();
    let parts: Vec<&str> = rest.split(':').collect();
    match (specifier, &parts[..]) {
        ('i' | 'f' | 'v', [bits, abi, preferred @ ..]) if preferred.len() <= 1 => {
            let (bits, abi) = (size(bits, "size")?, alignment(abi, "ABI")?);
            if specifier == 'i' && bits == 8 && abi != 8 {
                return Err("i8 must be 8-bit aligned".into());
            }
            check_preferred(abi, preferred.first())
        }
        ('i' | 'f' | 'v', _) => Err(malformed(&format!("{specifier}<size>:<abi>[:<pref>]"))),
        ('a', [bits, _] | [bits, _, _]) if !bits.is_empty() && number(bits, 24) != Some(0) => {
            Err("size must be zero".into())
        }
        ('a', [_, abi, preferred @ ..]) if preferred.len() <= 1 => {
            check_preferred(if number(abi, 16) == Some(0) { 8 } else { alignment(abi, "ABI")? }, preferred.first())
        }
        ('a', _) => Err(malformed("a:<abi>[:<pref>]")),
        ('p', _) => check_pointer(&parts),
        ('s', _) | ('e' | 'E', [""]) | ('m', ["", "e" | "l" | "o" | "m" | "w" | "x" | "a"]) => Ok(()),
        ('e' | 'E', _) => Err("malformed specification, must be just 'e' or 'E'".into()),
        ('n', _) => parts.iter().try_for_each(|bits| size(bits, "size").map(drop)),
        ('S', [""]) => Err(malformed("S<size>")),
        ('S', _) => alignment(rest, "stack natural").map(drop),
        ('F', _) => match rest.chars().next() {
            None => Err(malformed("F<type><abi>")),
            Some('i' | 'n') => alignment(&rest[1..], "ABI").map(drop),
            Some(other) => Err(format!("unknown function pointer alignment type '{other}'")),
        },
        ('P' | 'A' | 'G', [""]) => Err(malformed(&format!("{specifier}<address space>"))),
        ('P' | 'A' | 'G', _) => address_space(rest).map(drop),
        ('m', _) if rest.len() > 1 && rest.starts_with(':') => Err("unknown mangling mode".into()),
        ('m', _) => Err(malformed("m:<mangling>")),
        _ => Err(format!("unknown specifier '{specifier}'")),
    }
}
