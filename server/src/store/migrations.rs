//! The changes to the store's tables, from the first release on.

/// The version, name and statements of each migration. A released one is never edited.
pub const MIGRATIONS: &[(i64, &str, &str)] = &[
    (1, "runs", include_str!("../../migrations/0001_runs.sql")),
    (2, "long runs", include_str!("../../migrations/0002_long_runs.sql")),
    (3, "results", include_str!("../../migrations/0003_results.sql")),
    (4, "recipients", include_str!("../../migrations/0004_recipients.sql")),
    (5, "conversations", include_str!("../../migrations/0005_conversations.sql")),
    (6, "publishing", include_str!("../../migrations/0006_publishing.sql")),
    (7, "files", include_str!("../../migrations/0007_files.sql")),
];
