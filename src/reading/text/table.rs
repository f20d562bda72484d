//! A table keyed by hashes. Words are only ever compared, so their text is not kept, and the standard
//! maps would weigh several times as much in the download.

/// The hash of a sequence, given the hash of all but its last item. The empty sequence is 0.
pub fn mix(hash: u64, item: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ item ^ 0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

/// The hash of a text.
pub fn hash(text: &str) -> u64 {
    text.chars().fold(0, |hash, letter| mix(hash, letter.into()))
}

/// Open addressing, never more than half full. The key 0 marks a free slot.
#[derive(Debug, Default)]
pub struct Table {
    slots: Vec<(u64, u32)>,
    used: usize,
}

impl Table {
    pub fn get(&self, key: u64) -> Option<u32> {
        self.slots.get(self.place(key)).filter(|slot| slot.0 != 0).map(|slot| slot.1)
    }

    pub fn set(&mut self, key: u64, value: u32) {
        if self.used * 2 >= self.slots.len() {
            self.grow();
        }
        let place = self.place(key);
        if let Some(slot) = self.slots.get_mut(place) {
            self.used += usize::from(slot.0 == 0);
            *slot = (key, value);
        }
    }

    /// The slot that holds `key`, or the free one where it belongs.
    fn place(&self, key: u64) -> usize {
        let mask = self.slots.len().saturating_sub(1);
        let mut place = key as usize & mask;
        while self.slots.get(place).is_some_and(|slot| slot.0 != 0 && slot.0 != key) {
            place = (place + 1) & mask;
        }
        place
    }

    fn grow(&mut self) {
        let larger = Self { slots: vec![(0, 0); (self.slots.len() * 4).max(16)], used: 0 };
        for (key, value) in std::mem::replace(self, larger).slots {
            if key != 0 {
                self.set(key, value);
            }
        }
    }
}
