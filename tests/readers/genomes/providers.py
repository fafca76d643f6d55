"""How providers write one gene: its FASTA header, then its features as `type start stop attributes`.

A gene number n runs from s to e. Where it has two exons, the intron lies between a and b.
"""

PROVIDERS = {
    "AUGUSTUS": """g{n}.t1
        gene {s} {e} g{n}
        transcript {s} {e} g{n}.t1
        CDS {s} {a} transcript_id "g{n}.t1"; gene_id "g{n}";
        CDS {b} {e} transcript_id "g{n}.t1"; gene_id "g{n}";""",
    "AUGUSTUS, with the contig": """{c}.g{n}.t1
        transcript {s} {e} ID=g{n}.t1;Parent=g{n}
        CDS {s} {a} ID=g{n}.t1.cds;Parent=g{n}.t1
        CDS {b} {e} ID=g{n}.t1.cds;Parent=g{n}.t1""",
    "Bakta": """ABC_{n:05} hypothetical protein
        CDS {s} {e} ID=X_{n};Name=hypothetical protein;locus_tag=ABC_{n:05};product=hypothetical protein""",
    "DFAST": """MGA_{n}|LOCUS_{n:04}0 hypothetical protein
        CDS {s} {e} ID=MGA_{n};product=hypothetical protein;transl_table=11;locus_tag=LOCUS_{n:04}0""",
    "Ensembl": """ENSP0{n}.2 pep chromosome:X1:{c}:{s}:{e}:1 gene:ENSG0{n}.1 transcript:ENST0{n}.3
        gene {s} {e} ID=gene:ENSG0{n};gene_id=ENSG0{n}
        mRNA {s} {e} ID=transcript:ENST0{n};Parent=gene:ENSG0{n};transcript_id=ENST0{n};version=3
        CDS {s} {a} ID=CDS:ENSP0{n};Parent=transcript:ENST0{n};protein_id=ENSP0{n}
        CDS {b} {e} ID=CDS:ENSP0{n};Parent=transcript:ENST0{n};protein_id=ENSP0{n}""",
    "FlyBase": """FBpp0{n} type=polypeptide; loc={c}:join({s}..{a},{b}..{e}); ID=FBpp0{n}; parent=FBgn0{n},FBtr0{n};
        mRNA {s} {e} ID=FBtr0{n};Name=x{n}-RA;Parent=FBgn0{n}
        protein {s} {e} ID=FBpp0{n};Derives_from=FBtr0{n}
        CDS {s} {a} ID=CDS_FBgn0{n}:1_1;Name=x{n}-cds;Parent=FBtr0{n}
        CDS {b} {e} ID=CDS_FBgn0{n}:2_1;Name=x{n}-cds;Parent=FBtr0{n}""",
    "FragGeneScan": """{c}_{s}_{e}_+
        CDS {s} {e} ID={c}_{s}_{e}_+;product=predicted protein""",
    "GENCODE": """ENSP0{n}.1|ENST0{n}.5|ENSG0{n}.7|-|-|X{n}-201|X{n}|99
        transcript {s} {e} gene_id "ENSG0{n}.7"; transcript_id "ENST0{n}.5"; level 2; tag "basic";
        CDS {s} {a} gene_id "ENSG0{n}.7"; transcript_id "ENST0{n}.5"; exon_number 1; protein_id "ENSP0{n}.1";
        CDS {b} {e} gene_id "ENSG0{n}.7"; transcript_id "ENST0{n}.5"; exon_number 2; protein_id "ENSP0{n}.1";""",
    "GeneMark-ES": """{n}_g
        CDS {s} {a} gene_id "{n}_g"; transcript_id "{n}_t"; cds_type "Initial";
        CDS {b} {e} gene_id "{n}_g"; transcript_id "{n}_t"; cds_type "Terminal";""",
    "GeneMarkS-2": """{n} {c} {s} {e} + gene_type=native
        CDS {s} {e} gene_id {n}; gene_type native; gc 50; length 300;""",
    "MetaGeneMark": """gene_{n}|GeneMark.hmm|99_aa|+|{s}|{e}\t>{c}
        CDS {s} {e} gene_id={n}, length=300, gene_score=5.1""",
    "gffread on NCBI's": """rna-XM_{n}.1 gene=x{n}
        mRNA {s} {e} ID=rna-XM_{n}.1;Parent=gene-x{n};gene=x{n}
        CDS {s} {a} ID=cds-XP_{n}.1;Parent=rna-XM_{n}.1;protein_id=XP_{n}.1
        CDS {b} {e} ID=cds-XP_{n}.1;Parent=rna-XM_{n}.1;protein_id=XP_{n}.1""",
    "Helixer": """sp_{c}_{n:06}.1
        mRNA {s} {e} ID=sp_{c}_{n:06}.1;Parent=sp_{c}_{n:06}
        CDS {s} {a} ID=sp_{c}_{n:06}.1.CDS.1;Parent=sp_{c}_{n:06}.1
        CDS {b} {e} ID=sp_{c}_{n:06}.1.CDS.2;Parent=sp_{c}_{n:06}.1""",
    "IMG": """2500{n} Ga01_{n} hypothetical protein [Genus species]
        CDS {s} {e} ID=2500{n};locus_tag=Ga01_{n}""",
    "JGI GFF3": """jgi|Gen1|{n}|model_{n}
        gene {s} {e} ID=gene_{m};Name=jgi.p|Gen1|{n};portal_id=Gen1;proteinId={n};transcriptId={m}
        mRNA {s} {e} ID=mRNA_{m};Name=jgi.p|Gen1|{n};Parent=gene_{m};proteinId={n};transcriptId={m}
        CDS {s} {a} ID=CDS_{m};Parent=mRNA_{m}
        CDS {b} {e} ID=CDS_{m};Parent=mRNA_{m}""",
    "JGI GFF2": """jgi|Gen1|{n}|e_gw1.{n}.1
        exon {s} {a} name "e_gw1.{n}.1"; transcriptId {m}
        CDS {s} {a} name "e_gw1.{n}.1"; proteinId {n}; exonNumber 1
        CDS {b} {e} name "e_gw1.{n}.1"; proteinId {n}; exonNumber 2""",
    "MAKER": """maker-{c}-gene-0.{n}-mRNA-1 protein AED:0.12 eAED:0.12 QI:0|1|1|1|1|1|2|0|99
        mRNA {s} {e} ID=maker-{c}-gene-0.{n}-mRNA-1;Parent=maker-{c}-gene-0.{n};_AED=0.12
        CDS {s} {a} ID=maker-{c}-gene-0.{n}-mRNA-1:cds;Parent=maker-{c}-gene-0.{n}-mRNA-1
        CDS {b} {e} ID=maker-{c}-gene-0.{n}-mRNA-1:cds;Parent=maker-{c}-gene-0.{n}-mRNA-1""",
    "MAKER, renamed": """GEN_{n}-RA protein AED:0.12
        mRNA {s} {e} ID={m};Parent=g{m};Name=GEN_{n}-RA
        CDS {s} {a} ID={m}:cds;Parent={m}
        CDS {b} {e} ID={m}:cds;Parent={m}""",
    "MetaEuk": """Ref|{c}|+|400|0|2|{s0}|{e0}|{s0}[{s0}]:{a}[{a}]:150[150]
        mRNA {s} {e} Target_ID=Ref;TCS_ID=Ref|{c}|+|{s0}_mRNA;Parent=Ref|{c}|+|{s0}
        CDS {s} {a} Target_ID=Ref;TCS_ID=Ref|{c}|+|{s0}_CDS_0;Parent=Ref|{c}|+|{s0}_exon_0
        CDS {b} {e} Target_ID=Ref;TCS_ID=Ref|{c}|+|{s0}_CDS_1;Parent=Ref|{c}|+|{s0}_exon_1""",
    "miniprot": """MP{n:06}
        mRNA {s} {e} ID=MP{n:06};Rank=1;Identity=0.9;Target=P1 1 99
        CDS {s} {a} Parent=MP{n:06};Rank=1;Target=P1 1 50
        CDS {b} {e} Parent=MP{n:06};Rank=1;Target=P1 51 99""",
    "NCBI": """WP_{n}.1 hypothetical protein [Genus species]
        gene {s} {e} ID=gene-T_{n};locus_tag=T_{n}
        CDS {s} {e} ID=cds-WP_{n}.1;Parent=gene-T_{n};Name=WP_{n}.1;locus_tag=T_{n};protein_id=WP_{n}.1""",
    "NCBI, translated copies": """lcl|{c}_prot_WP_1.1_{n} [locus_tag=T_{n}] [protein_id=WP_1.1] [location={s}..{e}]
        CDS {s} {e} ID=cds-WP_1.1-{n};Parent=gene-T_{n};locus_tag=T_{n};protein_id=WP_1.1""",
    "PGAP": """gnl|extdb|pgaptmp_{n:06} hypothetical protein [Genus species]
        CDS {s} {e} ID=cds-pgaptmp_{n:06};Parent=gene-pgaptmp_{n:06};protein_id=extdb:pgaptmp_{n:06}""",
    "Phytozome": """Potri.1G{n}00.1.p pacid=4{n} transcript=Potri.1G{n}00.1 locus=Potri.1G{n}00 annot-version=v4.1
        mRNA {s} {e} ID=Potri.1G{n}00.1.v4.1;Name=Potri.1G{n}00.1;pacid=4{n};Parent=Potri.1G{n}00.v4.1
        CDS {s} {a} ID=Potri.1G{n}00.1.v4.1.CDS.1;Parent=Potri.1G{n}00.1.v4.1;pacid=4{n}
        CDS {b} {e} ID=Potri.1G{n}00.1.v4.1.CDS.2;Parent=Potri.1G{n}00.1.v4.1;pacid=4{n}""",
    "Prodigal": """{c}_{n} # {s} # {e} # 1 # ID=7_{n};partial=00;start_type=ATG
        CDS {s} {e} ID=7_{n};partial=00;start_type=ATG;""",
    "SGD": """YAL00{n}W TFC{n} SGDID:S00000000{n}, Chr I from {s}-{a},{b}-{e}, Verified ORF
        gene {s} {e} ID=YAL00{n}W;Name=YAL00{n}W;gene=TFC{n}
        CDS {s} {a} Parent=YAL00{n}W_mRNA;Name=YAL00{n}W_CDS
        CDS {b} {e} Parent=YAL00{n}W_mRNA;Name=YAL00{n}W_CDS
        mRNA {s} {e} ID=YAL00{n}W_mRNA;Parent=YAL00{n}W""",
    "TAIR": """AT1G0{n}.1 | Symbols: X{n} | chr1:{s}-{e} FORWARD LENGTH=99
        mRNA {s} {e} ID=AT1G0{n}.1;Parent=AT1G0{n}
        protein {s} {e} ID=AT1G0{n}.1-Protein;Name=AT1G0{n}.1;Derives_from=AT1G0{n}.1
        CDS {s} {a} Parent=AT1G0{n}.1,AT1G0{n}.1-Protein;
        CDS {b} {e} Parent=AT1G0{n}.1,AT1G0{n}.1-Protein;""",
    "TransDecoder": """T{n}.p1 GENE.T{n}~~T{n}.p1  ORF type:complete len:100 (+),score=50.1 T{n}:{s}-{e}(+)
        mRNA {s} {e} ID=T{n}.p1;Parent=GENE.T{n}~~T{n}.p1;Name=ORF%20type%3Acomplete%20len%3A100
        CDS {s} {e} ID=cds.T{n}.p1;Parent=T{n}.p1""",
    "VEuPathDB": """PF_0{n}.1-p1 | transcript=PF_0{n}.1 | gene=PF_0{n} | gene_product=unspecified product
        mRNA {s} {e} ID=PF_0{n}.1;Parent=PF_0{n}
        CDS {s} {a} ID=PF_0{n}.1-p1-CDS1;Parent=PF_0{n}.1;gene_id=PF_0{n};protein_source_id=PF_0{n}.1-p1
        CDS {b} {e} ID=PF_0{n}.1-p1-CDS2;Parent=PF_0{n}.1;gene_id=PF_0{n};protein_source_id=PF_0{n}.1-p1""",
    "WormBase": """Y74.{n} wormpep=CE0{n} gene=WBGene0{n} status=Confirmed
        mRNA {s} {e} ID=Transcript:Y74.{n}.1;Parent=Gene:WBGene0{n};Name=Y74.{n}.1
        mRNA {s} {e} ID=Transcript:Y74.{n}.2;Parent=Gene:WBGene0{n};Name=Y74.{n}.2
        CDS {s} {a} ID=CDS:Y74.{n};Parent=Transcript:Y74.{n}.1,Transcript:Y74.{n}.2;Name=Y74.{n};wormpep=CE0{n}
        CDS {b} {e} ID=CDS:Y74.{n};Parent=Transcript:Y74.{n}.1,Transcript:Y74.{n}.2;Name=Y74.{n};wormpep=CE0{n}""",
}


def gene(provider, n, residues, contig="c1", start=None):
    """Its header, and its lines. Its number m, for what else a provider counts, is the next gene's n."""
    start = start or 10_000 * n
    stop = start + 3 * residues + 2 + 60 * ("{b}" in PROVIDERS[provider])
    places = {"s": start, "e": stop, "s0": start - 1, "e0": stop - 1, "a": start + 29, "b": start + 90}
    header, *features = PROVIDERS[provider].format(n=n, m=n + 1, c=contig, **places).splitlines()
    cells = [feature.split(None, 3) for feature in features]
    return header, [f"{contig}\ttool\t{kind}\t{low}\t{high}\t.\t+\t0\t{rest}\n" for kind, low, high, rest in cells]
