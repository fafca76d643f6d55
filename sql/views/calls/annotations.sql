-- One row per call, and one for each protein without a call. Several rows for a protein are several activities.
WITH related AS (
    SELECT
        c.*,  -- noqa: AM04
        n.name AS nearest_name,
        n.organism AS nearest_organism,
        n.gene AS nearest_gene,
        n.agreed_gene,
        -- A relative with several activities lends its name only to a protein that has all of its parts.
        list_contains(n.ecs, c.ec) AND (c.coverage >= 80 OR NOT n.has_several_ecs) AS is_namesake,
        CASE
            WHEN c.identity >= 90 THEN n.close_product
            WHEN c.identity >= 40 THEN n.product
            ELSE n.distant_product
        END AS lent_product
    FROM stored_calls AS c
    LEFT JOIN member_names AS n ON c.nearest_id = n.protein_id
),

named AS (
    SELECT
        c.*,  -- noqa: AM04
        e.ec_name,
        coalesce(
            if(c.is_namesake, c.lent_product, NULL),
            e.product,
            ['oxidoreductase', 'transferase', 'hydrolase', 'lyase', 'isomerase', 'ligase', 'translocase'][c.ec[1]::INT]
        ) AS product,
        CASE
            WHEN c.is_namesake AND c.confidence >= 0.9 AND c.identity >= 90 THEN coalesce(c.nearest_gene, c.agreed_gene)
            WHEN c.is_namesake AND c.confidence >= 0.9 AND c.identity >= 40 THEN c.agreed_gene
        END AS gene
    FROM related AS c
    LEFT JOIN ec_products AS e ON c.ec = e.ec
)

SELECT
    p.batch,
    p.protein_id,
    c.ec,  -- EC number called; NULL unless the status is called or partial.
    c.confidence,  -- Probability that the EC number is right.
    c.status,  -- called, partial, site_lost, no_call or skipped.
    c.start,  -- First residue of the region behind the call.
    c.stop,  -- Last residue of that region.
    c.ec_name,
    c.evidence,  -- motifs (a hit with a motif), profile (a hit without), rules, or both (a motif and a rule).
    c.nearest_id,  -- The most similar reference protein found with the EC number.
    c.identity,  -- Percent identity to it.
    c.coverage,  -- Percent of it that is aligned.
    'M' || nullif(array_to_string(c.motif_keys, ',M'), '') AS motif_ids,  -- Motifs found.
    'R' || nullif(array_to_string(c.rule_keys, ',R'), '') AS rule_ids,  -- Rules that fired.
    c.lost_ec,  -- For site_lost, the EC number that the protein would have had.
    c.lost_site,  -- For site_lost, what is substituted or missing, such as H57A or H57 absent.
    nullif(concat_ws('; ', c.reason, p.note), '') AS note,  -- Why no call, a doubt about one, what reading changed.
    c.family_id,
    p.model_id,
    c.ordinal,
    -- calling/names.py does the same for calls that are not stored.
    CASE
        WHEN c.ec IS NULL THEN NULL
        WHEN c.confidence >= 0.9 THEN c.product
        ELSE 'putative ' || regexp_replace(c.product, '^putative ', '')
    END AS product,  -- Name for the protein, from its relatives or else from ENZYME.
    c.gene,  -- Gene name, where its relatives are close and agree.
    c.nearest_name,  -- Protein name of nearest_id.
    c.nearest_organism  -- Organism of nearest_id.
FROM named AS c
INNER JOIN annotated_proteins AS p ON c.run_key = p.run_key AND c.ordinal = p.ordinal
