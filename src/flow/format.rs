//! The named shapes that a text field can require.

use super::iban;

keywords! {
    /// A well-known shape of text.
    pub enum Format {
        /// An e-mail address.
        Email = "email",
        /// A telephone number of 7 to 15 digits, with the usual separators.
        Phone = "phone",
        /// An `http` or `https` address.
        Url = "url",
        /// A UUID, with its hyphens.
        Uuid = "uuid",
        /// A person's name.
        Name = "name",
        /// A bank account's IBAN, with its country's length and a right checksum.
        Iban = "iban",
        /// A postal address, as it was typed.
        Address = "address",
    }
}

impl Format {
    /// What stands between a telephone number and its extension.
    pub(crate) const EXTENSION: &str = " ext. ";

    /// Whether the whole of `text` has this shape.
    pub fn matches(self, text: &str) -> bool {
        match self {
            Self::Email => is_email(text),
            Self::Phone => is_phone(text),
            Self::Url => is_url(text),
            Self::Uuid => {
                text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                    && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
            }
            Self::Name => is_name(text),
            // Addresses differ too much from country to country for more of a rule.
            Self::Address => text.contains(char::is_alphabetic),
            Self::Iban => iban::is_valid(&iban::normalise(text)),
        }
    }

    /// The form in which a value is output: an IBAN is in capitals with no spaces, a telephone number has no
    /// space after its plus, and the rest is as typed.
    pub fn normalise(self, text: &str) -> String {
        match (self, text.strip_prefix("+ ")) {
            (Self::Iban, _) => iban::normalise(text),
            (Self::Phone, Some(number)) => format!("+{number}"),
            _ => text.to_owned(),
        }
    }
}

/// Names are too varied for rules, so this refuses only what cannot be one.
fn is_name(text: &str) -> bool {
    const LONGEST: usize = 200;
    let is_letter = |letter: char| letter.is_ascii_alphabetic() || letter >= 'À';
    text.chars().count() <= LONGEST
        && text.contains(is_letter)
        && !text.contains(|letter: char| letter.is_control() || letter == '@')
        && !text.contains("://")
}

fn is_email(text: &str) -> bool {
    let atom = |atom: &str| {
        !atom.is_empty()
            && atom.chars().all(|letter| is_name_letter(letter) || "!#$%&'*+/=?^_`{|}~".contains(letter))
    };
    text.split_once('@').is_some_and(|(local, domain)| {
        let ending = domain.rsplit_once('.').map_or("", |(_, ending)| ending);
        text.len() <= 254
            && local.split('.').all(atom)
            && is_host(domain)
            && ending.len() >= 2
            && !ending.starts_with(|letter: char| letter.is_ascii_digit())
    })
}

fn is_phone(text: &str) -> bool {
    let is_extension =
        |digits: &str| (1..=6).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let text = text
        .split_once(Format::EXTENSION)
        .filter(|(_, digits)| is_extension(digits))
        .map_or(text, |(number, _)| number);
    let number = text.strip_prefix('+').or(text.strip_prefix("(+")).unwrap_or(text);
    (7..=15).contains(&number.bytes().filter(u8::is_ascii_digit).count())
        && number.starts_with(|letter: char| letter.is_ascii_digit() || letter == '(')
        && number.ends_with(|letter: char| letter.is_ascii_digit())
        && number.bytes().all(|byte| byte.is_ascii_digit() || b" .-()/".contains(&byte))
}

fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let authority = rest.strip_prefix("//").and_then(|rest| rest.split(['/', '?', '#']).next()).unwrap_or("");
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    (scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https"))
        && is_host(host)
        && port.bytes().all(|byte| byte.is_ascii_digit())
        && !text
            .contains(|letter: char| letter.is_whitespace() || letter.is_control() || "<>\"".contains(letter))
}

fn is_host(host: &str) -> bool {
    host.split('.').all(|label| {
        !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.chars().all(is_name_letter)
    })
}

/// Latin letters only: in running Chinese, nothing else marks where an address ends.
fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '-' || matches!(letter, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ')
}
