-- The long lists in a run, such as its transcript, in pages. A turn writes only the pages that it changed.
CREATE TABLE askback_run_pages (
    flow_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    -- The list's place in the run's snapshot, as a JSON pointer.
    list TEXT NOT NULL,
    -- A list's numbers have no gaps, but need not start at 0.
    number BIGINT NOT NULL,
    items TEXT NOT NULL,
    PRIMARY KEY (flow_id, session_id, list, number),
    FOREIGN KEY (flow_id, session_id) REFERENCES askback_runs (flow_id, session_id) ON DELETE CASCADE
);

-- When a server first started with another version of the flow. Browsers may go on with it for a while.
ALTER TABLE askback_flows ADD COLUMN replaced_at BIGINT;

-- The health check writes a row here and deletes it again.
CREATE TABLE askback_probes (
    id TEXT NOT NULL PRIMARY KEY,
    filler TEXT NOT NULL
);
