-- When a version was last published or first read from a file, and by whom: `owner`, `key` or `file`.
ALTER TABLE askback_flows ADD COLUMN published_at BIGINT;
ALTER TABLE askback_flows ADD COLUMN published_by TEXT;

-- The latest version of each published flow. Rows are never deleted, so the sum of the revisions only grows.
CREATE TABLE askback_published (
    flow_id TEXT NOT NULL PRIMARY KEY,
    version TEXT NOT NULL,
    -- 1 at first, and one more at each change. A write names the revision that it read, so of two writers one fails.
    revision BIGINT NOT NULL,
    published_at BIGINT NOT NULL,
    withdrawn_at BIGINT
);

-- The keys that open one flow each.
CREATE TABLE askback_flow_keys (
    key_id TEXT NOT NULL PRIMARY KEY,
    key_digest TEXT NOT NULL UNIQUE,
    flow_id TEXT NOT NULL,
    name TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX askback_flow_keys_by_flow ON askback_flow_keys (flow_id);

-- The tokens of signed-in browsers, and the one-use codes of sign-in links.
CREATE TABLE askback_sign_ins (
    digest TEXT NOT NULL PRIMARY KEY,
    -- The flow's key that was used to sign in. It is NULL for the owner.
    key_id TEXT REFERENCES askback_flow_keys (key_id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
