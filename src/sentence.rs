//! English sentences with stable names, by which an editor can word them in its own language.

/// Declares an enum with a variant for each sentence.
macro_rules! kinds {
    ($(#[$doc:meta])* pub enum $name:ident; $($kind:ident $sentence:literal,)*) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $sentence] $kind,)*
        }

        impl $name {
            pub(crate) fn sentence(self) -> &'static str {
                match self {
                    $(Self::$kind => $sentence,)*
                }
            }
        }
    };
}
pub(crate) use kinds;

/// A sentence with `args` for its `{0}`, `{1}` and so on.
pub(crate) fn filled(sentence: &str, args: &[&str]) -> String {
    let mut pieces = sentence.split('{');
    let mut message = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let place =
            piece.split_once('}').and_then(|(at, rest)| Some([args.get(at.parse::<usize>().ok()?)?, rest]));
        message.extend(place.unwrap_or(["{", piece]));
    }
    message
}
