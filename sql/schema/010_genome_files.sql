ALTER TABLE stored_batches ADD COLUMN files_digest VARCHAR;  -- For one of many genomes, a hash of its files' bytes.
