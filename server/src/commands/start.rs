//! `askback start [DIR]`: `serve`, with all its data in one folder and a key that it makes itself.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::serve::{self, Home};
use crate::pages::Pages;
use crate::secret;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the store and the owner's key, which is made if it is missing
    #[arg(value_name = "DIR", default_value = "askback-data")]
    folder: PathBuf,
    #[command(flatten)]
    serve: serve::Args,
}

pub fn run(args: &Args, pages: Pages) -> Result<ExitCode, String> {
    let folder = &args.folder;
    make_folder(folder).map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))?;
    let (owner_key, key_file) = match secret::variable("ASKBACK_API_KEY") {
        Some(key) => (key, None),
        None => {
            let file = folder.join("owner.key");
            (read_or_make_key(&file).map_err(|error| format!("{}: {error}", file.display()))?, Some(file))
        }
    };
    serve::run(&args.serve, pages, Some(Home { store_file: folder.join("askback.db"), owner_key, key_file }))
}

/// A new folder is for its owner alone, and git ignores it, since it will hold the key and visitors' answers.
fn make_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    fs::write(folder.join(".gitignore"), "*\n")
}

fn read_or_make_key(file: &Path) -> io::Result<String> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(file) {
        Ok(mut made) => writeln!(made, "{}", secret::random()).and_then(|()| made.sync_all())?,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }
    let text = askback::flow::decode(&fs::read(file)?).map_err(io::Error::other)?;
    match text.trim() {
        key if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(key.to_owned()),
        _ => {
            Err(io::Error::other("it must hold one key, in ASCII with no spaces; delete it to get a new one"))
        }
    }
}
