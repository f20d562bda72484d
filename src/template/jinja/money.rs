//! The filter `money`, which writes an amount of a currency as a locale does.

use minijinja::{Error, ErrorKind, Value};

use crate::language::Locale;

/// A currency's sign where it is the local one, its sign elsewhere, and the region where it is local.
const SIGNS: [(&str, &str, &str, &str); 13] = [
    ("EUR", "€", "€", ""),
    ("GBP", "£", "£", ""),
    ("INR", "₹", "₹", ""),
    ("KRW", "₩", "₩", ""),
    ("USD", "$", "US$", "US"),
    ("CAD", "$", "CA$", "CA"),
    ("AUD", "$", "A$", "AU"),
    ("BRL", "R$", "R$", ""),
    ("MXN", "$", "MX$", "MX"),
    ("NZD", "$", "NZ$", "NZ"),
    ("HKD", "HK$", "HK$", ""),
    ("CNY", "¥", "CN¥", "CN"),
    ("JPY", "¥", "JP¥", "JP"),
];
/// The currencies that ISO 4217 gives no decimals, and those that it gives three.
const NO_DECIMALS: &str = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const THREE_DECIMALS: &str = "BHD IQD JOD KWD LYD OMR TND";

/// How a locale writes an amount.
struct Convention {
    group_mark: &'static str,
    decimal_mark: &'static str,
    layout: &'static str,
    /// The region of a locale that names none, if it has a currency with a local sign.
    region: &'static str,
}

impl Convention {
    /// A language that is not listed is written as English is. tests/engine/money.test.mjs compares these with CLDR.
    fn of(locale: &Locale) -> Self {
        const BEFORE: &str = "{sign}{amount}";
        const APART: &str = "{sign}\u{a0}{amount}";
        const AFTER: &str = "{amount}\u{a0}{sign}";
        let language = locale.tag().split('-').next().unwrap_or_default().to_ascii_lowercase();
        let region = locale.region().unwrap_or_default().to_ascii_uppercase();
        let (group_mark, decimal_mark, layout, region) = match (language.as_str(), region.as_str()) {
            ("fr", "CA") => ("\u{a0}", ",", AFTER, ""),
            ("fr", "CH") => ("\u{202f}", ".", AFTER, ""),
            ("fr", _) => ("\u{202f}", ",", AFTER, ""),
            ("de" | "it", "CH") => ("’", ".", APART, ""),
            ("es", "MX" | "US") => (",", ".", BEFORE, ""),
            ("pt", "PT") => ("\u{a0}", ",", AFTER, ""),
            ("de", "AT") | ("es", "AR") | ("pt" | "nl", _) => (".", ",", APART, ""),
            ("ca" | "da" | "de" | "el" | "es" | "hr" | "it" | "ro" | "sl" | "sr" | "vi", _) => {
                (".", ",", AFTER, "")
            }
            ("bg" | "cs" | "et" | "fi" | "hu" | "lt" | "lv" | "nb" | "pl" | "ru" | "sk" | "sv" | "uk", _) => {
                ("\u{a0}", ",", AFTER, "")
            }
            ("id" | "tr", _) => (".", ",", BEFORE, ""),
            ("ar", _) => (",", ".", AFTER, ""),
            ("zh", _) => (",", ".", BEFORE, "CN"),
            ("ja", _) => (",", ".", BEFORE, "JP"),
            ("en", _) => (",", ".", BEFORE, "US"),
            _ => (",", ".", BEFORE, ""),
        };
        Self { group_mark, decimal_mark, layout, region }
    }
}

/// A missing amount gives nothing, as any missing value does.
pub(super) fn write(locale: &Locale, amount: &Value, currency: &str) -> Result<String, Error> {
    if currency.len() != 3 || !currency.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return Err(Error::new(ErrorKind::MissingArgument, "money takes a currency's code, such as \"EUR\""));
    }
    if amount.is_none() || amount.is_undefined() {
        return Ok(String::new());
    }
    let amount = amount.to_string().trim().parse::<f64>().ok().filter(|amount| amount.is_finite());
    let amount = amount.ok_or_else(|| Error::new(ErrorKind::InvalidOperation, "money takes a number"))?;
    let Convention { group_mark, decimal_mark, layout, region } = Convention::of(locale);
    let decimals = match currency {
        _ if NO_DECIMALS.contains(currency) => 0,
        _ if THREE_DECIMALS.contains(currency) => 3,
        _ => 2,
    };
    // Halves round away from zero, also the 1.005 that a float holds as a little less.
    let units = super::without_float_noise(amount.abs() * 10_f64.powi(decimals as i32)).round();
    let digits = format!("{units:0width$.0}", width = decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut written = String::new();
    for (place, digit) in whole.chars().enumerate() {
        if place > 0 && (whole.len() - place).is_multiple_of(3) {
            written += group_mark;
        }
        written.push(digit);
    }
    if decimals > 0 {
        written.extend([decimal_mark, fraction]);
    }

    let region = locale.region().unwrap_or(region);
    let sign = SIGNS.iter().find(|(code, ..)| *code == currency);
    let sign = sign.map_or(
        currency,
        |(_, local, foreign, home)| if home.eq_ignore_ascii_case(region) { local } else { foreign },
    );
    // A code that stands before the digits needs a space.
    let layout = match sign == currency {
        true => layout.replace("{sign}{amount}", "{sign}\u{a0}{amount}"),
        false => layout.to_owned(),
    };
    let minus = if amount < 0.0 && units > 0.0 { "-" } else { "" };
    Ok(format!("{minus}{}", layout.replace("{sign}", sign).replace("{amount}", &written)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_written_as_its_locale_does() {
        for (tag, amount, currency, expected) in [
            ("en", 1234567.5, "EUR", "€1,234,567.50"),
            ("fr", 1234.5, "EUR", "1\u{202f}234,50\u{a0}€"),
            ("zh", 85.0, "CNY", "¥85.00"),
            ("en", 1.005, "USD", "$1.01"),
            ("en-CA", -0.5, "USD", "-US$0.50"),
            ("en", -0.001, "GBP", "£0.00"),
            ("en", 1500.4, "JPY", "JP¥1,500"),
            ("en", 2.5, "KWD", "KWD\u{a0}2.500"),
        ] {
            let locale = Locale::parse(tag).unwrap();
            assert_eq!(write(&locale, &amount.into(), currency).unwrap(), expected);
        }
    }
}
