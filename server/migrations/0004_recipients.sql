-- The addresses that have a mail already, as a JSON list. A retry goes only to the others.
ALTER TABLE askback_deliveries ADD COLUMN reached TEXT;
