//! The widget and the editor, as a file system that `ServeDir` can serve.
//!
//! A release holds them in the binary. Any other build reads them from the checkout that it was compiled in, so
//! that rebuilding a page needs no new binary.

use std::borrow::Cow;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::SystemTime;

use futures_util::future::{BoxFuture, Ready, ready};
use tokio::io::{AsyncRead, AsyncSeek, ReadBuf};
use tower_http::services::fs::{Backend, File, Metadata};

/// The path and the content of each file that the binary holds.
pub type EmbeddedFiles = &'static [(&'static str, &'static [u8])];

/// Where `npm run build` puts the pages.
const SITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../site");

pub const HOW_TO_GET_PAGES: &str = "this askback was built without the widget and the editor; use a release's \
     binary, or run \"npm run build\" in a checkout and use the binary that it makes, or its site/ with --static";

#[derive(Clone, Copy)]
pub struct Pages(EmbeddedFiles);

impl Pages {
    pub fn new(embedded: EmbeddedFiles) -> Self {
        Self(embedded)
    }

    pub fn are_missing(self) -> bool {
        self.0.is_empty() && !in_checkout("widget.js").exists()
    }

    fn embedded(self, name: &str) -> io::Result<&'static [u8]> {
        let found = self.0.iter().find(|(path, _)| *path == name);
        found.map(|(_, content)| *content).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// The widget's files are served at the root, and the editor's under `preview/`.
fn in_checkout(name: &str) -> PathBuf {
    let folder = if name.split('/').next() == Some("preview") { "" } else { "askback" };
    Path::new(SITE).join(folder).join(name)
}

/// A name that is too long, or a folder's, names no page, as in the binary.
fn not_found(_: io::Error) -> io::Error {
    io::ErrorKind::NotFound.into()
}

/// A path with `/` between its parts, on Windows too.
fn name_of(path: &Path) -> String {
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

impl Backend for Pages {
    type File = Page;
    type Metadata = PageSize;
    type OpenFuture = BoxFuture<'static, io::Result<Page>>;
    type MetadataFuture = BoxFuture<'static, io::Result<PageSize>>;

    fn open(&self, path: PathBuf) -> Self::OpenFuture {
        let (pages, name) = (*self, name_of(&path));
        Box::pin(async move {
            let content = match pages.0 {
                [] => Cow::Owned(tokio::fs::read(in_checkout(&name)).await.map_err(not_found)?),
                _ => Cow::Borrowed(pages.embedded(&name)?),
            };
            Ok(Page(Cursor::new(content)))
        })
    }

    fn metadata(&self, path: PathBuf) -> Self::MetadataFuture {
        let (pages, name) = (*self, name_of(&path));
        Box::pin(async move {
            if name.is_empty() || name == "preview" {
                Ok(PageSize::Folder)
            } else if pages.0.is_empty() {
                Ok(PageSize::Bytes(tokio::fs::metadata(in_checkout(&name)).await.map_err(not_found)?.len()))
            } else {
                Ok(PageSize::Bytes(pages.embedded(&name)?.len() as u64))
            }
        })
    }
}

pub enum PageSize {
    Folder,
    Bytes(u64),
}

impl Metadata for PageSize {
    fn is_dir(&self) -> bool {
        matches!(self, Self::Folder)
    }

    /// A page is validated by its content, so any time will do.
    fn modified(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::UNIX_EPOCH)
    }

    fn len(&self) -> u64 {
        match self {
            Self::Folder => 0,
            Self::Bytes(bytes) => *bytes,
        }
    }
}

/// An open file.
pub struct Page(Cursor<Cow<'static, [u8]>>);

impl File for Page {
    type Metadata = PageSize;
    type MetadataFuture<'a> = Ready<io::Result<PageSize>>;

    fn metadata(&self) -> Self::MetadataFuture<'_> {
        ready(Ok(PageSize::Bytes(self.0.get_ref().len() as u64)))
    }
}

impl AsyncRead for Page {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

impl AsyncSeek for Page {
    fn start_seek(mut self: Pin<&mut Self>, position: io::SeekFrom) -> io::Result<()> {
        Pin::new(&mut self.0).start_seek(position)
    }

    fn poll_complete(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<u64>> {
        Pin::new(&mut self.0).poll_complete(context)
    }
}
