ALTER TABLE runs ADD COLUMN fast BOOLEAN DEFAULT FALSE;  -- Whether the search was the fast one.
ALTER TABLE runs ADD COLUMN fragments BOOLEAN DEFAULT FALSE;  -- Whether unmarked proteins were taken for fragments.
