//! Changing the flows while the server runs: publishing to the store, following what other replicas publish, and
//! reading the files of `--flows` again.

mod folder;
mod permissions;
mod secrets;
mod service;
mod variables;

pub use self::folder::Folder;
pub use self::secrets::hide_secrets;
pub use self::service::{Author, Precondition, Publisher};
pub use self::variables::AllowedVariables;
