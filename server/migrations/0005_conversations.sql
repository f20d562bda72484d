-- A conversation may have several results, numbered from 1. Number 0 holds the answers of one that is unfinished.
ALTER TABLE askback_results ADD COLUMN conversation_id TEXT NOT NULL DEFAULT '';
ALTER TABLE askback_results ADD COLUMN number BIGINT NOT NULL DEFAULT 1;
ALTER TABLE askback_results ADD COLUMN outcome TEXT NOT NULL DEFAULT 'completed';
-- The time of the page that posted it. It keeps a post that was held up from overwriting a newer one.
ALTER TABLE askback_results ADD COLUMN sent_at BIGINT NOT NULL DEFAULT 0;
UPDATE askback_results SET conversation_id = result_id,
    outcome = CASE WHEN record LIKE '%","outcome":"handoff","answers":{%' THEN 'handoff' ELSE 'completed' END;
CREATE INDEX askback_results_by_conversation ON askback_results (flow_id, conversation_id, number);
CREATE INDEX askback_results_by_outcome ON askback_results (flow_id, outcome, kept_at, result_id);
CREATE INDEX askback_unfinished_by_age ON askback_results (kept_at) WHERE number = 0;

-- What remains of an erased result, so that a visitor's retry does not store it again. Both digests include the
-- conversation's random id, which is not kept, so neither can be matched to a guessed answer.
CREATE TABLE askback_erased (
    flow_id TEXT NOT NULL,
    conversation_digest TEXT NOT NULL,
    number BIGINT NOT NULL,
    answers_digest TEXT NOT NULL,
    erased_at BIGINT NOT NULL,
    PRIMARY KEY (flow_id, conversation_digest, number)
);
CREATE INDEX askback_erased_by_age ON askback_erased (erased_at);

-- A result is erased with its run and that run's kept replies. A backend may use one session for many conversations.
ALTER TABLE askback_runs ADD COLUMN conversation_id TEXT NOT NULL DEFAULT '';
ALTER TABLE askback_replies ADD COLUMN conversation_id TEXT NOT NULL DEFAULT '';
-- A run's record begins with {"id":" and the 32 digits of that id.
UPDATE askback_runs SET conversation_id = SUBSTR(record, 8, 32);
CREATE INDEX askback_runs_by_conversation ON askback_runs (flow_id, conversation_id);
CREATE INDEX askback_replies_by_conversation ON askback_replies (flow_id, conversation_id);

-- The secret that signs the deliveries of a webhook whose flow names none.
CREATE TABLE askback_webhook_secrets (
    flow_id TEXT NOT NULL PRIMARY KEY,
    secret TEXT NOT NULL
);

-- The deliveries with the same name here go out together, as one mail.
ALTER TABLE askback_deliveries ADD COLUMN digest TEXT;
CREATE INDEX askback_deliveries_by_digest ON askback_deliveries (flow_id, medium, digest) WHERE digest IS NOT NULL;

-- What the flow's templates gave as the result was kept: the subject of a mail, or a whole confirmation as JSON.
ALTER TABLE askback_deliveries ADD COLUMN wording TEXT;

-- The confirmations of a UTC day, for the digest of each flow and of each mailbox.
CREATE TABLE askback_confirmations (
    day BIGINT NOT NULL,
    name TEXT NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (day, name)
);
