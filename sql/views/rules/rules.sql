-- One row per association rule of the current model. InterPro and mixed rules are counted over the clade's reference
-- proteins that have an InterPro entry, motif rules over all reference proteins.
SELECT
    clade,  -- Taxon id of the clade; 1 is all organisms.
    array_to_string(items, ',') AS items,  -- InterPro accessions, motif ids and site group ids, sorted and joined by ,.
    ec,
    n,  -- Proteins with all the items and the EC number.
    n / population AS support,  -- n as a fraction of the population.
    n / n_items AS confidence,  -- n as a fraction of the proteins with all the items.
    (n / n_items) / (n_ec / population) AS lift,  -- Confidence over the EC number's share of the population.
    'R' || rule_key AS rule_id,
    kind,  -- interpro, motif or mixed.
    n_items,  -- Proteins with all the items.
    population  -- Proteins that were counted.
FROM stored_rules
