-- The conversations that ended `completed` or `handoff`, in flows that have `results`.
CREATE TABLE askback_results (
    flow_id TEXT NOT NULL,
    -- The conversation's id.
    result_id TEXT NOT NULL,
    kept_at BIGINT NOT NULL,
    record TEXT NOT NULL,
    -- The record with its sensitive values masked, if it has any.
    masked_record TEXT,
    PRIMARY KEY (flow_id, result_id)
);
CREATE INDEX askback_results_by_time ON askback_results (flow_id, kept_at, result_id);
CREATE INDEX askback_results_by_age ON askback_results (kept_at);

-- The outbox: one row for each result and each way to deliver it.
CREATE TABLE askback_deliveries (
    flow_id TEXT NOT NULL,
    result_id TEXT NOT NULL,
    medium TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    -- When the next attempt is due, if there is one. A server that is making an attempt keeps moving it on.
    due_at BIGINT,
    -- Random, and new for every attempt, so that only the server which made the last one records how it went.
    stamp TEXT NOT NULL,
    -- Why the last attempt failed.
    error TEXT,
    PRIMARY KEY (flow_id, result_id, medium),
    FOREIGN KEY (flow_id, result_id) REFERENCES askback_results (flow_id, result_id) ON DELETE CASCADE
);
CREATE INDEX askback_deliveries_by_due ON askback_deliveries (flow_id, medium, due_at) WHERE due_at IS NOT NULL;

-- The funnel's counts, by days since 1970 in the flow's zone. A count of the whole flow has no step and no field.
CREATE TABLE askback_counts (
    flow_id TEXT NOT NULL,
    day BIGINT NOT NULL,
    step_id TEXT NOT NULL,
    field TEXT NOT NULL,
    measure TEXT NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (flow_id, day, step_id, field, measure)
);
CREATE INDEX askback_counts_by_age ON askback_counts (day);
