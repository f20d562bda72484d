//! A language's two large files. The lean wasm holds neither, and is given those of the flow's language
//! alone, so that no visitor downloads the words of another.

use std::sync::OnceLock;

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
}

impl Texts {
    pub(super) const fn new(files: [&'static str; 2]) -> Self {
        let is_lean_wasm = cfg!(all(target_arch = "wasm32", not(feature = "full")));
        Self { embedded: if is_lean_wasm { [""; 2] } else { files }, supplied: OnceLock::new() }
    }

    /// Gives it its files, unless it has been given them before.
    #[cfg(target_arch = "wasm32")]
    pub fn supply(&self, messages: String, words: String) {
        self.supplied.get_or_init(|| [messages, words]);
    }

    /// The built-in texts, as `key = text` lines.
    pub fn messages(&self) -> &str {
        self.supplied.get().map_or(self.embedded[0], |[messages, _]| messages)
    }

    /// The words that replies are read with, by class.
    pub fn words(&self) -> &str {
        self.supplied.get().map_or(self.embedded[1], |[_, words]| words)
    }
}
