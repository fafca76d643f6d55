-- One row per entry of a protein under test, in place of the database's view, for string_matches to read.
CREATE VIEW interpro_hits AS
SELECT
    'test' AS batch,
    protein_id,
    ordinal,
    unnest(interpro) AS interpro_id
FROM proteins;
