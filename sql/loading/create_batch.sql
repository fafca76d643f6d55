-- One row for a new batch, hidden until it is finished.
INSERT INTO stored_batches (batch_key, name, state, taxon_id)
VALUES (nextval('batch_keys'), $name, 'loading', $taxon_id)
RETURNING batch_key
