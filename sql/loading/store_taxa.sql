-- One row per incoming taxon that is new, or of which more is known now.
MERGE INTO taxa AS t
USING incoming AS n ON t.taxon_id = n.taxon_id
WHEN MATCHED AND (t.name, t.rank, t.lineage, t.lineage_names)
IS DISTINCT FROM (n.name, n.rank, n.lineage, n.lineage_names)
THEN UPDATE SET name = n.name, rank = n.rank, lineage = n.lineage, lineage_names = n.lineage_names
WHEN NOT MATCHED
THEN
    INSERT (taxon_id, name, rank, lineage, lineage_names)
    VALUES (n.taxon_id, n.name, n.rank, n.lineage, n.lineage_names)
