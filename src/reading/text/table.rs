//! Words are only ever compared, so they are kept as hashes and not as text.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

/// A map whose keys are hashes already.
pub type Table<T> = HashMap<u64, T, BuildHasherDefault<Unchanged>>;

#[derive(Default)]
pub struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, byte| mix(hash, (*byte).into()));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The hash of a sequence, given the hash of all but its last item. The empty sequence is 0.
pub fn mix(hash: u64, item: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ item ^ 0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

/// The hash of a text.
pub fn hash(text: &str) -> u64 {
    text.chars().fold(0, |hash, letter| mix(hash, letter.into()))
}
