-- One row per stored protein without a taxon, to which a repeated record gives one.
UPDATE stored_proteins AS s
SET taxon_id = n.taxon_id
FROM incoming AS n
WHERE s.batch_key = n.batch_key AND s.ordinal = n.ordinal AND s.taxon_id IS NULL AND n.taxon_id IS NOT NULL
