-- One row per family member that has a name, or whose family has: the content of `member_names`.
-- Names come from the reference or, where that has none or was dropped, stay as they were.
WITH reference AS (
    SELECT
        protein_id,
        gene,
        entry_name,
        organism,
        -- A FASTA header has more than the name.
        nullif(
            regexp_replace(description, '(?:^| )OS=.*| \[[A-Z][a-z]+ [a-z][^\[\]]*\]$| \(Fragments?\)', '', 'g'), ''
        ) AS name
    FROM proteins
    WHERE batch = $batch
),

family_ecs AS (
    SELECT
        f.family_id,
        list_sort(list_distinct(f.ecs || coalesce(list(s.stand_in), []))) AS ecs,
        len(f.ecs) > 1 AS has_several_ecs
    FROM (SELECT family_id, ecs, unnest(ecs) AS ec FROM families) AS f  -- noqa: LT09, ST05
    LEFT JOIN ec_stand_ins AS s ON f.ec = s.ec
    GROUP BY f.family_id, f.ecs
),

members AS MATERIALIZED (
    SELECT
        m.protein_id,
        m.family_id,
        coalesce(r.name, kept.name) AS name,
        coalesce(r.gene, kept.gene) AS gene,
        coalesce(r.entry_name, kept.entry_name) AS entry_name,
        coalesce(r.organism, kept.organism) AS organism
    FROM family_members AS m
    LEFT JOIN reference AS r ON m.protein_id = r.protein_id
    LEFT JOIN member_names AS kept ON m.protein_id = kept.protein_id
    QUALIFY row_number() OVER (PARTITION BY m.protein_id ORDER BY m.family_id) = 1
),

-- Names that tell no activity give no product.
telling AS (
    SELECT DISTINCT name
    FROM members
    WHERE NOT regexp_matches(name, '(?i)uncharacteri[sz]ed|hypothetical|unknown|unnamed|inactive|\bUPF\d|\bDUF\d')
),

-- NCBI's guidelines: a small first letter, except in a symbol, and nothing that holds for one species only.
tidy AS (
    SELECT
        name,
        regexp_replace(name, '(?i)^(?:probable|putative|possible|potential|predicted) ', '') AS asserted,
        regexp_replace(
            asserted,
            '(?i),\s[a-z/ ]*(?:mitochondrial|chloroplastic|plastidic|amyloplastic|cytoplasmic|cytosolic|peroxisomal'
            || '|glyoxysomal|glycosomal|lysosomal|vacuolar|apicoplast|cyanelle|chromatophore|chromosomal|plasmid).*'
            || '| homolog\b| precursor\b', '', 'g'
        ) AS unplaced,
        regexp_replace(  -- Without a locus tag.
            unplaced,
            ' (?:[A-Za-z][A-Za-z0-9]*_[A-Za-z]*\d{3,}|[A-Za-z]{2,7}\d{4,}|At\dg\d+|Y[A-P][LR]\d{3}|C\w+\.\d\d'
            || '|[Yy]4[a-z][A-Z])[\w.-]*(?:/[\w.]+)*$', ''
        ) AS bare
    FROM telling
),

cased AS (
    SELECT
        name,
        asserted != name AS is_putative,
        if(
            regexp_matches(bare, '^(?:[A-Z][a-z]{3,}|Sn|Di|Tri|Bis|Cis|All|Non|Pre|Pro|Low|Exo|Oxo|Myo)(?:[^\w]|$)')
            AND NOT regexp_matches(bare, '^(?:Holliday|Baeyer|Diels|Rieske|Golgi|Pictet|Nudix|Pro-[A-Z])'),
            lower(bare[1]) || bare[2:], bare
        ) AS whole
    FROM tidy
),

-- A final number counts copies, unless it tells a subunit or a type.
uncounted AS (
    SELECT
        *,
        if(
            regexp_matches(whole, '(?:subunit|chain|component|class|type|factor|protein|complex|polypeptide) \d+$'),
            whole, regexp_replace(whole, ' \d{1,2}(?:[-/.]\d)?$', '')
        ) AS specific
    FROM cased
),

forms AS MATERIALIZED (
    SELECT
        *,
        CASE
            WHEN regexp_matches(specific, '(?:subunit|chain|component|class|type|factor|protein|polypeptide) \S+$')
                THEN specific
            ELSE regexp_replace(
                specific, ' (?:[A-Za-z][a-z]{2}[A-Z]+\d?|[A-Z][a-z]{2}\d*|[A-Z]{3}\d{1,2})$|, [\w-]+-sensitive$', ''
            )
        END AS general
    FROM uncounted
),

named AS MATERIALIZED (
    SELECT
        m.protein_id,
        m.family_id,
        f.*,  -- noqa: AM04
        count(*) OVER (PARTITION BY m.family_id) AS voters,
        count(*) OVER (PARTITION BY m.family_id, f.specific) AS for_specific,
        count(*) OVER (PARTITION BY m.family_id, f.general) AS for_general,
        if(bool_and(f.is_putative) OVER (PARTITION BY m.family_id, f.general), 'putative ', '') AS hedge
    FROM members AS m
    INNER JOIN forms AS f ON m.name = f.name
),

-- A name needs half of the family's named members behind it.
agreed AS MATERIALIZED (
    SELECT
        protein_id,
        family_id,
        for_specific,
        for_general,
        hedge || whole AS close_product,
        hedge || CASE
            WHEN 2 * for_specific >= voters AND for_specific > 1 THEN specific
            WHEN 2 * for_general >= voters THEN general
        END AS product,
        if(2 * for_general >= voters, hedge || general, NULL) AS distant_product
    FROM named
),

family_products AS (
    SELECT
        family_id,
        product,
        distant_product
    FROM agreed
    QUALIFY row_number() OVER (PARTITION BY family_id ORDER BY for_general DESC, for_specific DESC, product ASC) = 1
),

-- Bacterial genes of unknown function (yqjD) and locus tags name a place in one genome.
genes AS (
    SELECT
        family_id,
        regexp_replace(gene, '^([a-z]{3}[A-Z]?)[-_]?\d$', '\1') AS gene
    FROM members
    WHERE NOT regexp_matches(gene, '^y[a-z0-9]{2}[A-Z]|\d{4}|_\d{2}')
),

gene_votes AS (
    SELECT
        family_id,
        gene,
        count(*) AS votes,
        sum(count(*)) OVER (PARTITION BY family_id) AS voters
    FROM genes
    GROUP BY family_id, gene
)

SELECT
    m.protein_id,
    m.name,
    m.gene,
    m.entry_name,
    m.organism,
    coalesce(e.ecs, []) AS ecs,
    coalesce(
        e.has_several_ecs OR regexp_matches(coalesce(a.close_product, f.product), 'functional'), FALSE
    ) AS has_several_ecs,
    coalesce(a.close_product, f.product) AS close_product,
    coalesce(a.product, f.product) AS product,
    coalesce(a.distant_product, f.distant_product) AS distant_product,
    g.gene AS agreed_gene
FROM members AS m
LEFT JOIN family_ecs AS e ON m.family_id = e.family_id
LEFT JOIN agreed AS a ON m.protein_id = a.protein_id
LEFT JOIN family_products AS f ON m.family_id = f.family_id
LEFT JOIN gene_votes AS g ON m.family_id = g.family_id AND 2 * g.votes > g.voters
WHERE coalesce(m.name, m.gene, m.entry_name, m.organism, f.product, g.gene) IS NOT NULL
ORDER BY m.family_id, m.protein_id
