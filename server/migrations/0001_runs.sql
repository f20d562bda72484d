-- One text for SQLite and PostgreSQL. Times are milliseconds since 1970, in UTC.

-- Every version of a flow that has been served, so that a run can finish on the one it began with.
CREATE TABLE askback_flows (
    flow_id TEXT NOT NULL,
    version TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (flow_id, version)
);

CREATE TABLE askback_runs (
    flow_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    -- For a webchat run: digests of its token, and of the Idempotency-Key of the request that created it.
    token_digest TEXT UNIQUE,
    opening_digest TEXT UNIQUE,
    state TEXT NOT NULL,
    record TEXT NOT NULL,
    -- Random, and new at every write. A write names the stamp that it read, so of two writers one fails.
    stamp TEXT NOT NULL,
    -- Until then, a server is working on a turn.
    leased_until BIGINT NOT NULL,
    active_at BIGINT NOT NULL,
    PRIMARY KEY (flow_id, session_id)
);
CREATE INDEX askback_runs_by_activity ON askback_runs (active_at);
CREATE INDEX askback_runs_by_state ON askback_runs (flow_id, state, active_at);

-- What a request with an Idempotency-Key was answered.
CREATE TABLE askback_replies (
    flow_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    key_digest TEXT NOT NULL,
    request_digest TEXT NOT NULL,
    outcome TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (flow_id, session_id, key_digest),
    FOREIGN KEY (flow_id, session_id) REFERENCES askback_runs (flow_id, session_id) ON DELETE CASCADE
);
CREATE INDEX askback_replies_by_age ON askback_replies (sent_at);

-- Tokens used by all replicas, by days since 1970.
CREATE TABLE askback_spending (
    day BIGINT NOT NULL PRIMARY KEY,
    tokens BIGINT NOT NULL
);
