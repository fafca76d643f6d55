-- One row per protein and InterPro rule, of any clade, whose string matches the protein's string of entries,
-- as in the 2006 paper. Other entries may lie between the rule's.
WITH held AS (
    SELECT
        batch,
        protein_id,
        ordinal,
        entries,
        unnest(string_split(entries, ',')) AS entry
    FROM entry_strings
)

SELECT
    h.batch,
    h.protein_id,
    h.entries,  -- The protein's entries, sorted and joined by commas.
    r.rule_id,
    r.clade,  -- Taxon id of the rule's clade, which need not be the protein's.
    r.items,  -- The rule's entries, sorted and joined by commas.
    r.ec,
    r.n,  -- Reference proteins with the rule's entries and its EC number.
    r.confidence,  -- The rule's confidence.
    r.lift,  -- The rule's lift.
    h.ordinal
FROM held AS h
-- Joining on the rule's first entry only spares comparing every protein with every rule.
INNER JOIN rules AS r ON h.entry = split_part(r.items, ',', 1)
WHERE r.kind = 'interpro' AND h.entries LIKE '%' || replace(r.items, ',', '%') || '%'
