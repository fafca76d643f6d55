-- Joins run as they are written: rows stream from the first table, and each later one is hashed. The optimiser cannot
-- see that a few items are in most baskets, and on some data would join on the item first, pairing all with all.
SET disabled_optimizers = 'join_order,build_side_probe_side';
