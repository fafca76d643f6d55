-- One row per runner-up of a chunk.
INSERT INTO stored_candidates BY NAME
SELECT
    * EXCLUDE (row),  -- noqa: AM04
    $run AS run_key,
    $low::BIGINT + row AS ordinal
FROM incoming
