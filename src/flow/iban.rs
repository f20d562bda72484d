//! International bank account numbers (ISO 13616).

/// The countries of the IBAN registry, by the length of their numbers.
const COUNTRIES: [(usize, &str); 18] = [
    (15, "NO"),
    (16, "BE"),
    (18, "DK FI FK FO GL NL SD"),
    (19, "MK SI"),
    (20, "AT BA EE KZ LT LU MN XK"),
    (21, "CH HR LI LV"),
    (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ OM SO TL"),
    (24, "AD CZ ES MD PK RO SA SE SK TN VG"),
    (25, "LY PT ST"),
    (26, "IS TR"),
    (27, "BI DJ FR GR IT MC MR SM"),
    (28, "AL AZ BY CY DO GT HN HU LB NI PL SV"),
    (29, "BR EG PS QA UA"),
    (30, "JO KW MU YE"),
    (31, "MT SC"),
    (32, "LC"),
    (33, "RU"),
];

/// Countries whose banks issue IBANs although the registry does not list them, most of them in Africa.
const UNREGISTERED: [(usize, &str); 4] =
    [(25, "AO CV GW MZ"), (26, "DZ IR"), (27, "CF CG CM GA GQ KM MG TD"), (28, "BF BJ CI MA ML NE SN TG")];

/// The number in capitals, without the spaces, hyphens or dots that group it.
pub(super) fn normalise(text: &str) -> String {
    let kept = text.chars().filter(|letter| !letter.is_whitespace() && !matches!(letter, '-' | '.'));
    kept.map(|letter| letter.to_ascii_uppercase()).collect()
}

/// Whether a number in normal form has its country's length and a right checksum.
pub(super) fn is_valid(iban: &str) -> bool {
    let Some((head, account)) = iban.split_at_checked(4) else { return false };
    let has_length = |(length, countries): &(usize, &str)| {
        *length == iban.len() && countries.split(' ').any(|country| head.starts_with(country))
    };
    // The head goes last, and a letter counts as 10 to 35.
    let remainder = account.chars().chain(head.chars()).try_fold(0, |sum, letter| {
        let digit = letter.to_digit(36)?;
        Some((sum * if digit < 10 { 10 } else { 100 } + digit) % 97)
    });
    COUNTRIES.iter().chain(&UNREGISTERED).any(has_length)
        && head.bytes().skip(2).all(|byte| byte.is_ascii_digit())
        && remainder == Some(1)
}
