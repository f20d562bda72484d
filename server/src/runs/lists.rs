//! The long lists in a run's snapshot, such as its transcript, kept apart from the rest in pages.
//!
//! A turn changes only the ends of such a list, so it writes a page or two however long the run has become.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

use askback::json::Value;

use crate::refusal::Refusal;
use crate::store::{ListChange, Page};

/// A page ends once it has a size in this range. A list that fits in one stays in the snapshot.
const PAGE_BYTES: RangeInclusive<usize> = 256..=2048;
/// A list's pointer is a key in the store, and may come from a tool's reply.
const POINTER_BYTES: usize = 200;

/// Lists by their JSON pointer in the snapshot.
#[derive(Default)]
pub struct Lists(BTreeMap<String, List>);

#[derive(Default)]
struct List {
    /// The number of the first page.
    first: i64,
    /// Each holds some items as JSON, with commas between them.
    pages: Vec<String>,
}

impl Lists {
    /// Takes the long lists out of a snapshot, and leaves empty ones in their place.
    pub fn take_from(snapshot: &mut Value) -> Self {
        let mut lists = Self::default();
        lists.take(snapshot, "");
        lists
    }

    fn take(&mut self, value: &mut Value, pointer: &str) {
        match value {
            _ if pointer.len() > POINTER_BYTES || pointer.contains('\0') => {}
            Value::Object(entries) => {
                for (key, value) in
                    entries.iter_mut().filter(|(_, value)| value.is_object() || value.is_array())
                {
                    self.take(value, &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")));
                }
            }
            Value::Array(items) => {
                let list = List { first: 0, pages: paginate(items) };
                if list.bytes() > *PAGE_BYTES.end() {
                    items.clear();
                    self.0.insert(pointer.to_owned(), list);
                }
            }
            _ => {}
        }
    }

    /// The lists of these stored pages, which are in order.
    pub fn from_pages(pages: Vec<Page>) -> Self {
        let mut lists = BTreeMap::new();
        for Page { list, number, items } in pages {
            lists.entry(list).or_insert(List { first: number, pages: Vec::new() }).pages.push(items);
        }
        Self(lists)
    }

    /// The snapshot as it was before its lists were taken.
    pub fn put_back(&self, mut snapshot: Value) -> Result<Value, Refusal> {
        for (pointer, list) in &self.0 {
            let place = snapshot.pointer_mut(pointer);
            let place = place.ok_or_else(|| Refusal::internal("the stored run has a stray list", pointer))?;
            *place = super::record::decode(&format!("[{}]", list.pages.join(",")))?;
        }
        Ok(snapshot)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.0.values().map(List::bytes).sum()
    }

    /// Numbers the pages to match those that are stored, and gives what has to be written.
    pub fn changes_from(&mut self, stored: &Self) -> Vec<ListChange> {
        let gone = stored.0.keys().filter(|pointer| !self.0.contains_key(*pointer));
        let mut changes: Vec<ListChange> = gone
            .map(|pointer| ListChange { list: pointer.clone(), keep_only: Some(0..0), pages: Vec::new() })
            .collect();
        let none = List::default();
        for (pointer, list) in &mut self.0 {
            let stored = stored.0.get(pointer).unwrap_or(&none);
            list.align_with(stored);
            let has_shrunk = list.first > stored.first || list.end() < stored.end();
            let changed =
                (list.first..).zip(&list.pages).filter(|(number, page)| stored.page(*number) != Some(page));
            changes.push(ListChange {
                list: pointer.clone(),
                keep_only: has_shrunk.then(|| list.first..list.end()),
                pages: changed.map(|(number, page)| (number, page.clone())).collect(),
            });
        }
        changes
    }
}

impl List {
    fn bytes(&self) -> usize {
        self.pages.iter().map(String::len).sum()
    }

    fn end(&self) -> i64 {
        self.first + self.pages.len() as i64
    }

    fn page(&self, number: i64) -> Option<&String> {
        self.pages.get(usize::try_from(number - self.first).ok()?)
    }

    /// A list may have lost items at its start, as an agent's memory does. Its middle page shows how many pages.
    fn align_with(&mut self, stored: &Self) {
        let middle = self.pages.len() / 2;
        let moved = stored.pages.iter().skip(middle).position(|page| Some(page) == self.pages.get(middle));
        self.first = stored.first + moved.unwrap_or(0) as i64;
    }
}

/// Whether a page ends after an item depends mostly on that item, so that dropping the first items of a list
/// leaves the later pages as they were.
fn paginate(items: &[Value]) -> Vec<String> {
    let mut pages = Vec::new();
    let mut page = String::new();
    for item in items.iter().map(Value::to_string) {
        if !page.is_empty() {
            page.push(',');
        }
        page.push_str(&item);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&item);
        let may_end = hash % 512 < item.len() as u64;
        if page.len() >= *if may_end { PAGE_BYTES.start() } else { PAGE_BYTES.end() } {
            pages.push(std::mem::take(&mut page));
        }
    }
    pages.extend((!page.is_empty()).then_some(page));
    pages
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The pages of a store that applies changes as the real one does.
    #[derive(Default)]
    struct Stored(BTreeMap<(String, i64), String>);

    impl Stored {
        fn lists(&self) -> Lists {
            let page = |((list, number), items)| Page { list, number, items };
            Lists::from_pages(self.0.clone().into_iter().map(page).collect())
        }

        /// Stores a snapshot, checks that it comes back whole, and gives the number of pages written.
        fn write(&mut self, snapshot: &Value) -> usize {
            let (mut rest, mut written) = (snapshot.clone(), 0);
            for change in Lists::take_from(&mut rest).changes_from(&self.lists()) {
                if let Some(kept) = change.keep_only {
                    self.0.retain(|(list, number), _| *list != change.list || kept.contains(number));
                }
                written += change.pages.len();
                self.0.extend(
                    change.pages.into_iter().map(|(number, page)| ((change.list.clone(), number), page)),
                );
            }
            assert_eq!(self.lists().put_back(rest).unwrap().to_string(), snapshot.to_string());
            written
        }
    }

    fn said(numbers: std::ops::Range<u32>) -> Value {
        let messages: Vec<Value> =
            numbers.map(|number| json!({ "text": format!("message {number}") })).collect();
        json!({ "state": { "a/b~c": messages, "short": [1, 2] } })
    }

    #[test]
    fn a_list_that_grows_or_slides_writes_only_its_ends() {
        let mut stored = Stored::default();
        assert!(stored.write(&said(0..2000)) > 20);
        for turn in 1..50 {
            assert!(stored.write(&said(0..2000 + 2 * turn)) <= 2);
        }
        let written: usize = (1..50).map(|turn| stored.write(&said(9 * turn..2100 + 9 * turn))).sum();
        assert!(written < 50 * 5, "{written}");
    }

    #[test]
    fn a_list_may_shrink_change_or_go() {
        let mut stored = Stored::default();
        for numbers in [0..900, 0..400, 300..700, 0..900, 5000..5300, 0..3] {
            stored.write(&said(numbers));
        }
        assert!(stored.0.is_empty());
    }

    #[test]
    fn tiny_items_share_their_pages() {
        for item in 0..100 {
            assert!(Stored::default().write(&json!({ "list": vec![item; 2000] })) <= 24);
        }
    }
}
