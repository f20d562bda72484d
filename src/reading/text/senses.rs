//! All that a word can mean.

use std::borrow::Cow;

use super::{Class, Sense};

/// A word's senses. The grammar asks for their classes hundreds of times in one reply, so those are a set too.
#[derive(Debug)]
pub struct Senses {
    list: Cow<'static, [Sense]>,
    /// One bit for each class.
    classes: [u32; 8],
}

impl Senses {
    /// Those of a word that is in no list.
    pub const NONE: Self = Self { list: Cow::Borrowed(&[]), classes: [0; 8] };

    pub const fn only(sense: &'static Sense) -> Self {
        let mut senses = Self { list: Cow::Borrowed(std::slice::from_ref(sense)), classes: [0; 8] };
        senses.add_class(sense.class());
        senses
    }

    pub fn add(&mut self, sense: Sense) {
        self.list.to_mut().push(sense);
        self.add_class(sense.class());
    }

    const fn add_class(&mut self, class: Class) {
        self.classes[class as usize / 32] |= 1 << (class as usize % 32);
    }

    #[inline(always)]
    pub fn has(&self, class: Class) -> bool {
        self.classes[class as usize / 32] & (1 << (class as usize % 32)) != 0
    }
}

impl std::ops::Deref for Senses {
    type Target = [Sense];

    fn deref(&self) -> &[Sense] {
        &self.list
    }
}
