//! The rules of a `file` field, and its value. The core never holds a file's bytes: a server keeps those.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    FieldType, Flow,
    keys::{self, Keys},
    node::Node,
    problem::{ProblemKind as Kind, Result},
};
use crate::json::{Map, Value};

const USUAL_BYTES: u32 = 10 * 1024 * 1024;
const MOST_BYTES: u32 = 1024 * 1024 * 1024;
const MOST_FILES: u32 = 10;

/// Which files a field takes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileRules {
    /// Media types, such as `application/pdf` or `image/*`. With none, any type is taken.
    pub accept: Vec<String>,
    /// The size of the largest file.
    pub max_bytes: u32,
    /// How many files it takes.
    pub max_files: u32,
}

impl FileRules {
    /// Whether a file of this media type is taken.
    pub fn accepts(&self, media_type: &str) -> bool {
        let fits = |pattern: &String| match pattern.strip_suffix('*') {
            Some(family) => media_type.starts_with(family),
            None => pattern == media_type,
        };
        !media_type.is_empty() && (self.accept.is_empty() || self.accept.iter().any(fits))
    }

    /// The rules of a `file` field. A field of any other type has none, and may not have their keys.
    pub(super) fn parse(keys: &Keys<'_, keys::Field>, kind: FieldType) -> Result<Option<Self>> {
        let (accept, max_bytes) = (keys.accept(), keys.max_bytes());
        if kind != FieldType::File {
            let stray = [accept, max_bytes].into_iter().find(Node::is_given);
            return stray.map_or(Ok(None), |key| Err(key.refuse(Kind::OnlyForFiles, &[])));
        }
        let unfit =
            [keys.choices(), keys.min(), keys.max(), keys.default(), keys.sensitive(), keys.restricted()];
        if let Some(key) = unfit.iter().find(|key| key.is_given() && *key.value() != false) {
            return Err(key.refuse(Kind::NotForFiles, &[]));
        }
        let listed = if accept.is_given() { accept.items()? } else { Vec::new() };
        Ok(Some(Self {
            accept: listed.iter().map(media_type).collect::<Result<_>>()?,
            max_bytes: max_bytes.count(1..=MOST_BYTES)?.unwrap_or(USUAL_BYTES),
            max_files: if keys.multiple().flag(false)? { MOST_FILES } else { 1 },
        }))
    }
}

impl Flow {
    /// Whether it has a field of the type `file`.
    pub fn has_file_field(&self) -> bool {
        self.fields().iter().any(|(_, field)| field.file.is_some())
    }
}

fn media_type(node: &Node<'_>) -> Result<String> {
    let text = node.text()?.trim().to_ascii_lowercase();
    let is_name = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".+-".contains(&byte))
    };
    match text.split_once('/') {
        // A common slip, which would otherwise refuse every photo.
        Some(("image", "jpg")) => Ok("image/jpeg".to_owned()),
        Some(("image", "heic")) => Ok("image/heif".to_owned()),
        Some((family, kind)) if is_name(family) && (kind == "*" || is_name(kind)) => Ok(text),
        _ => Err(node.refuse(Kind::ExpectedMediaType, &[])),
    }
}

/// A file that a server keeps, as a field's value names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct UploadedFile {
    /// The server's name for it. It is empty if the server does not have the file.
    pub id: String,
    /// The visitor's name for it. It is text, and never a path.
    pub name: String,
    /// Its media type, as its content shows it. It is empty if the server refused the type.
    #[serde(rename = "type")]
    pub media_type: String,
    /// Its size in bytes.
    pub size: u64,
}

impl UploadedFile {
    /// The most characters in a name.
    pub const NAME_CHARS: usize = 255;

    /// The file that a value names, if it names one.
    pub fn of(value: &Value) -> Option<Self> {
        let text = |key: &str| {
            let text = value.get(key)?.as_str().filter(|text| text.chars().count() <= Self::NAME_CHARS)?;
            Some(text.to_owned())
        };
        let size = value.get("size")?.as_u64()?;
        Some(Self { id: text("id")?, name: text("name")?, media_type: text("type")?, size })
    }

    /// Whether its id has the form that a server gives.
    pub fn has_id(&self) -> bool {
        self.id.len() == 32 && self.id.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// The value in normal form.
    pub fn value(self) -> Value {
        let parts: [(&str, Value); 4] = [
            ("id", self.id.into()),
            ("name", self.name.into()),
            ("type", self.media_type.into()),
            ("size", self.size.into()),
        ];
        parts.into_iter().map(|(key, part)| (key.to_owned(), part)).collect::<Map>().into()
    }
}
