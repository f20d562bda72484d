-- Visitors' files. Their bytes are in a folder or a bucket, under the file's id.
CREATE TABLE askback_files (
    file_id TEXT NOT NULL PRIMARY KEY,
    flow_id TEXT NOT NULL,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    size BIGINT NOT NULL,
    stored_at BIGINT NOT NULL,
    -- The conversation whose answers name it, once the server has seen those.
    conversation_id TEXT,
    -- 1 once that conversation has had a result or a run. The file then goes as soon as it has neither.
    was_claimed BIGINT NOT NULL DEFAULT 0
);

-- The one key with which every replica signs links to files.
CREATE TABLE askback_link_keys (
    id BIGINT NOT NULL PRIMARY KEY,
    secret TEXT NOT NULL
);
