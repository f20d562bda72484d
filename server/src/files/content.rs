//! What a file is, by its first bytes, and what it is called.

use askback::flow::UploadedFile;

/// Enough to tell the kinds of Office document apart, which are all ZIP archives.
pub const HEAD_BYTES: usize = 32 * 1024;

/// The media type of a file that begins with `head`. The name only tells one kind of text, or of old Office
/// document, from another.
pub fn media_type(head: &[u8], name: &str) -> &'static str {
    let ends_with = |ending| name.to_ascii_lowercase().ends_with(ending);
    let is_text = !head.contains(&0) || head.starts_with(&[0xff, 0xfe]);
    match infer::get(head).map(|kind| kind.mime_type()) {
        Some("application/msword") if ends_with(".xls") => "application/vnd.ms-excel",
        Some("application/msword") if ends_with(".ppt") => "application/vnd.ms-powerpoint",
        // Some signatures are two letters, such as "BM", with which a text may begin too.
        Some(known) if !is_text || known.starts_with("text/") || known.starts_with("application/") => known,
        _ if is_text && ends_with(".csv") => "text/csv",
        _ if is_text => "text/plain",
        _ => "application/octet-stream",
    }
}

/// Whether a browser shows this type as a picture, and can run nothing of it.
pub fn is_picture(media_type: &str) -> bool {
    matches!(media_type, "image/jpeg" | "image/png" | "image/gif" | "image/webp" | "image/avif")
}

/// A name as one line of text, without the marks that would show `exe.jpg` for `gpj.exe`. A long one keeps its end.
pub fn clean_name(name: &str) -> String {
    let is_shown = |letter: &char| {
        !letter.is_control() && !matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let letters: Vec<char> = name.chars().filter(is_shown).collect();
    let kept: String = letters[letters.len().saturating_sub(UploadedFile::NAME_CHARS)..].iter().collect();
    if kept.trim().is_empty() { "file".to_owned() } else { kept.trim().to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_content_decides_the_type() {
        for (head, name, expected) in [
            (&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], "notes.txt", "image/png"),
            (b"%PDF-1.7\n", "a", "application/pdf"),
            (b"<html><p>a page</p></html>", "a.png", "text/html"),
            (b"<svg onload='alert(1)'/>", "a.svg", "text/plain"),
            (b"BMW;3;blue\n", "cars.CSV", "text/csv"),
            (b"\0\x01\x02", "a.csv", "application/octet-stream"),
        ] {
            assert_eq!(media_type(head, name), expected, "{name}");
        }
    }

    #[test]
    fn a_name_is_one_honest_line() {
        assert_eq!(clean_name(" ../été\r\n\u{202e}gpj.exe"), "../étégpj.exe");
        assert_eq!(clean_name("\0 "), "file");
        assert!(clean_name(&format!("{}.pdf", "é".repeat(300))).ends_with("é.pdf"));
    }
}
