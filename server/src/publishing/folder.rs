//! The folder of `--flows`, which is read again when its files change.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use askback::json::Value;

use crate::catalog::{Served, read_text};

/// The size and time of each flow file, or `None` for one that cannot be looked at.
type Listing = BTreeMap<PathBuf, Option<(u64, SystemTime)>>;

/// Checks a flow against the server's settings.
pub type Review<'a> = &'a dyn Fn(&Served) -> Result<(), String>;

#[derive(Clone)]
pub struct FlowFile {
    pub served: Served,
    pub text: String,
}

pub struct Folder {
    path: PathBuf,
    /// The listing at the last look, and the one whose files have been read.
    seen: Listing,
    read: Listing,
    /// The last good version of each file.
    files: BTreeMap<PathBuf, FlowFile>,
    /// The file that each id is served from.
    holders: BTreeMap<String, PathBuf>,
}

impl Folder {
    /// Loads every `.json` file of a folder. An error lists all the broken ones.
    pub fn open(path: &Path, review: Review<'_>) -> Result<Self, String> {
        let listing = list(path)?;
        let mut folder = Self {
            path: path.to_owned(),
            seen: listing,
            read: Listing::new(),
            files: BTreeMap::new(),
            holders: BTreeMap::new(),
        };
        let errors = folder.read_changes(review);
        if errors.is_empty() { Ok(folder) } else { Err(errors.join("\n")) }
    }

    /// The flows by id.
    pub fn flows(&self) -> BTreeMap<String, FlowFile> {
        self.holders.iter().map(|(id, path)| (id.clone(), self.files[path].clone())).collect()
    }

    /// Reads the files that have changed, logs the broken ones, and says whether any was read. It waits until two
    /// looks agree, so that a file which an editor is replacing counts as neither cut short nor removed.
    pub fn look(&mut self, review: Review<'_>) -> Result<bool, String> {
        let before = std::mem::replace(&mut self.seen, list(&self.path)?);
        if self.seen != before || self.seen == self.read {
            return Ok(false);
        }
        for error in self.read_changes(review) {
            tracing::error!(error, "a flow file is broken; its last good version, if any, is still served");
        }
        Ok(true)
    }

    /// Gives the errors.
    fn read_changes(&mut self, review: Review<'_>) -> Vec<String> {
        let mut errors = Vec::new();
        self.files.retain(|path, _| self.seen.contains_key(path));
        for (path, _) in self.seen.iter().filter(|(path, stamp)| self.read.get(*path) != Some(stamp)) {
            match load(path, review) {
                Ok(Some(file)) => drop(self.files.insert(path.clone(), file)),
                Ok(None) => {}
                Err(error) => errors.push(error),
            }
        }
        self.read.clone_from(&self.seen);

        // A copy of a file does not take the id from the original.
        self.holders.retain(|id, path| self.files.get(path).is_some_and(|file| file.served.flow.id == *id));
        for (path, file) in &self.files {
            let id = &file.served.flow.id;
            let holder = self.holders.entry(id.clone()).or_insert_with(|| path.clone());
            if holder != path {
                errors.push(format!("{}: id: {id:?} is also the id of {}", path.display(), holder.display()));
            }
        }
        errors
    }
}

fn list(folder: &Path) -> Result<Listing, String> {
    let paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| format!("--flows {}: {error}", folder.display()))?;
    let stamp = |path: &Path| fs::metadata(path).and_then(|about| Ok((about.len(), about.modified()?))).ok();
    Ok(paths.iter().filter(|path| is_flow_file(path)).map(|path| (path.clone(), stamp(path))).collect())
}

/// Editors and archivers leave hidden files of their own.
fn is_flow_file(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Gives `None` for a saved test, which owners keep beside its flow.
fn load(path: &Path, review: Review<'_>) -> Result<Option<FlowFile>, String> {
    let text = read_text(path)?;
    match Served::parse(&text) {
        Ok(served) => review(&served).map(|()| Some(FlowFile { served, text })),
        Err(_) if is_saved_test(&text) => Ok(None),
        Err(error) => Err(error.to_string()),
    }
    .map_err(|error| format!("{}: {error}", path.display()))
}

fn is_saved_test(text: &str) -> bool {
    serde_json::from_str::<Value>(text).is_ok_and(|file| file["transcript"].is_number())
}
