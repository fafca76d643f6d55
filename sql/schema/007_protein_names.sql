ALTER TABLE stored_proteins ADD COLUMN gene VARCHAR;  -- Name of its gene.
ALTER TABLE stored_proteins ADD COLUMN entry_name VARCHAR;  -- UniProt's entry name, such as TRPA_ECOLI.
ALTER TABLE stored_proteins ADD COLUMN organism VARCHAR;  -- Name of its organism.
