-- One row per association rule of the current model: in this clade, proteins with these items have this EC number.
CREATE TABLE stored_rules (
    rule_key INTEGER NOT NULL,  -- Number of the rule, from 0 for the strongest; its id is R and this number.
    clade INTEGER NOT NULL,  -- Taxon id of the clade that was counted; 1 is all organisms.
    items VARCHAR[] NOT NULL,  -- InterPro accessions, motif ids and site group ids, sorted.
    ec VARCHAR NOT NULL,  -- EC number, complete or partial, as the reference gives it.
    kind VARCHAR NOT NULL,  -- interpro, motif or mixed.
    n INTEGER NOT NULL,  -- Proteins of the population with all the items and the EC number.
    n_items INTEGER NOT NULL,  -- Proteins of the population with all the items.
    n_ec INTEGER NOT NULL,  -- Proteins of the population with the EC number.
    population INTEGER NOT NULL,  -- The clade's proteins with an InterPro entry; for a motif rule, all proteins.
    rarest_item VARCHAR NOT NULL,  -- The item that fewest proteins have, by which counterexamples are found.
    superseded_in INTEGER[] NOT NULL,  -- Subclades with enough evidence of their own on these items, for or against.
    itemset_key INTEGER NOT NULL  -- Key of its items in rule_itemsets.
);

-- One row per sorted list of items that a rule has or begins with. Matching walks this tree.
CREATE TABLE rule_itemsets (
    itemset_key INTEGER NOT NULL,  -- Key of the itemset.
    prefix_key INTEGER,  -- Key of the same list without its last item; NULL for a single item.
    item VARCHAR NOT NULL,  -- Its last item.
    is_prefix BOOLEAN NOT NULL  -- Whether a longer itemset begins with it.
);

-- One row per clade for which the current model's rules were mined.
CREATE TABLE rule_clades (
    clade INTEGER NOT NULL,  -- Taxon id; 1 is all organisms.
    name VARCHAR,  -- Scientific name, where known.
    population INTEGER NOT NULL  -- Its proteins with an InterPro entry that were counted.
);

-- One row per reference protein with an item that the current model's rules were counted on.
CREATE TABLE rule_transactions (
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch.
    items VARCHAR[] NOT NULL,  -- Its InterPro accessions, motif ids and site group ids.
    ecs VARCHAR[] NOT NULL  -- Its EC numbers.
);
