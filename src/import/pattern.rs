//! A JSON Schema `pattern` as a field's.

/// A JSON Schema pattern is JavaScript's and may match anywhere in a value. A field's must match all of it.
pub fn for_field(pattern: &str) -> String {
    const ANYTHING: &str = r"[\s\S]*";
    let (mut written, mut rest) = (String::new(), pattern);
    let (mut depth, mut forks, mut ends) = (0, false, false);
    while let Some(piece) = next_piece(&mut rest) {
        ends = piece == "$";
        match piece {
            "(" => depth += 1,
            ")" => depth -= 1,
            "|" if depth == 0 => forks = true,
            _ => {}
        }
        match piece {
            "[" => written.push_str(&class(&mut rest)),
            "{" if !starts_count(rest) => written.push_str(r"\{"),
            _ => written.push_str(unescaped_angle(piece)),
        }
    }
    if forks {
        return format!("{ANYTHING}(?:{written}){ANYTHING}");
    }
    let open = |anchored| if anchored { "" } else { ANYTHING };
    format!("{}{written}{}", open(pattern.starts_with('^')), open(ends))
}

/// Takes one character, one escape with any braces after `\p` or `\u`, or one class such as `[:alpha:]`.
fn next_piece<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let through = |end: &str| rest.find(end).map(|at| at + end.len());
    let is_named_class = |length: &usize| {
        rest.get(2..length - 2).is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    let length = match rest.as_bytes() {
        [] => return None,
        [b'\\', b'p' | b'P' | b'u' | b'x', b'{', ..] => through("}"),
        [b'[', b':', ..] => through(":]").filter(is_named_class),
        _ => None,
    };
    let letters = if rest.starts_with('\\') { 2 } else { 1 };
    let length = length.unwrap_or_else(|| rest.chars().take(letters).map(char::len_utf8).sum());
    let (piece, after) = rest.split_at(length);
    *rest = after;
    Some(piece)
}

/// Takes the rest of a class, and escapes what only JavaScript reads there as plain characters.
fn class(rest: &mut &str) -> String {
    if let Some(after) = rest.strip_prefix("^]") {
        *rest = after;
        return r"[\s\S]".into();
    }
    let is_set =
        |piece: &str| [r"\d", r"\D", r"\s", r"\S", r"\w", r"\W"].iter().any(|set| piece.starts_with(set));
    let mut written = String::from("[");
    // Whether a hyphen here would make a range, and whether the piece here ends one.
    let (mut may_open_range, mut in_range) = (false, false);
    while let Some(piece) = next_piece(rest) {
        let is_last = rest.starts_with(']');
        if piece == "-" && may_open_range && !is_last && !is_set(rest) {
            (may_open_range, in_range) = (false, true);
            written.push('-');
            continue;
        }
        let is_edge = is_last || written == "[" || written == "[^";
        let is_doubled = rest.starts_with(piece) || written.ends_with(piece);
        let is_special = match piece {
            "[" => true,
            "-" => !is_edge || is_doubled,
            "&" | "~" => is_doubled,
            _ => false,
        };
        let negates = piece == "^" && written == "[";
        may_open_range = !(in_range || negates || is_set(piece));
        in_range = false;
        written.extend([if is_special { "\\" } else { "" }, unescaped_angle(piece)]);
        if piece == "]" {
            break;
        }
    }
    written
}

/// `\<` is a plain `<` in JavaScript, and the edge of a word in a field's pattern.
fn unescaped_angle(piece: &str) -> &str {
    if matches!(piece, r"\<" | r"\>") { &piece[1..] } else { piece }
}

/// Whether the text after a `{` makes it a count, such as `{2}` or `{2,5}`.
fn starts_count(rest: &str) -> bool {
    let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ',');
    rest.starts_with(|letter: char| letter.is_ascii_digit()) && after.starts_with('}')
}
