-- One row for a new run, hidden until it is finished.
INSERT INTO runs (run_key, batch_key, model_id, rmotif_version, vocabulary, taxon_id, fast, fragments, input, state)
VALUES (
    nextval('run_keys'), $batch_key, $model_id, $rmotif_version, $vocabulary, $taxon_id, $fast, $fragments, $input,
    'running'
)
RETURNING run_key
