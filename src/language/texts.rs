//! A language's two large files. The lean wasm holds neither, and is given those of the flow's language
//! alone, so that no visitor downloads the words of another.

use std::sync::OnceLock;

use crate::json::Map;

/// The files beside the language's `mod.rs`.
macro_rules! texts {
    () => {
        super::texts::Texts::new([include_str!("messages.txt"), include_str!("words.txt")])
    };
}

#[derive(Debug)]
pub(crate) struct Texts {
    embedded: [&'static str; 2],
    supplied: OnceLock<[String; 2]>,
    messages: OnceLock<Map>,
}

impl Texts {
    pub(super) const fn new(files: [&'static str; 2]) -> Self {
        let is_lean_wasm = cfg!(all(target_arch = "wasm32", not(feature = "full")));
        let embedded = if is_lean_wasm { [""; 2] } else { files };
        Self { embedded, supplied: OnceLock::new(), messages: OnceLock::new() }
    }

    /// Gives it its files, unless it has been given them before.
    #[cfg(target_arch = "wasm32")]
    pub fn supply(&self, messages: String, words: String) {
        self.supplied.get_or_init(|| [messages, words]);
    }

    /// The built-in texts by key, unless it has yet to be given them. In the file they are `key = text` lines.
    pub fn messages(&self) -> Option<&Map> {
        let file = self.supplied.get().map_or(self.embedded[0], |[messages, _]| messages);
        let parse = || {
            let mut messages = Map::new();
            for (key, text) in file.lines().filter_map(|line| line.split_once(" = ")) {
                // Quotes protect the spaces at the edges of a text.
                messages.insert(key.to_owned(), text.trim_matches('"').into());
            }
            messages
        };
        (!file.is_empty()).then(|| self.messages.get_or_init(parse))
    }

    /// The words that replies are read with, by class.
    pub fn words(&self) -> &str {
        self.supplied.get().map_or(self.embedded[1], |[_, words]| words)
    }
}
