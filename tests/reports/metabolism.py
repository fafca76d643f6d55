"""Small vocabularies in the layout of the real ones, around the sample's EC numbers."""


def _step(number, order, ecs, *rhea_ids):
    lines = [f"[Term]\nid: UPa:UER{number}\nname: step", *(f"xref: EC:{ec}" for ec in ecs)]
    lines += [
        'relationship: has_input_compound UPa:UPC00001 {cardinality="1", is_primary="True"} ! substrate',
        "relationship: has_input_compound UPa:UPC00001 ! substrate",
        "relationship: has_output_compound UPa:UPC00002 ! product",
        'relationship: has_output_compound UPa:UPC00002 {cardinality="1", is_primary="True"} ! product',
        "relationship: part_of UPa:ULS00001 ! a route",
        f'relationship: part_of UPa:ULS00001 {{cardinality="1", order="{order}"}} ! a route',
    ]
    for rhea_id in rhea_ids:
        lines.append(f'\n[Term]\nid: UPa:UCR{rhea_id}\nname: a reaction\nxref: RHEA:{rhea_id} "Rhea reaction"')
        lines.append(f"relationship: part_of UPa:UER{number} ! step")
    return "\n".join(lines) + "\n\n"


def _entries(*entries):
    return "CC   Release of 01-Jan-2020\n//\n" + "".join(f"ID   {ec}\nDE   {text}.\n//\n" for ec, text in entries)


FILES = {
    "upa.obo": "format-version: 1.2\nremark: UniPathway Release 2015_03\nontology: upa\n\n"
    "[Term]\nid: UPa:UPA00001\nname: a whole\n\n"
    "[Term]\nid: UPa:ULS00001\nname: a route\nrelationship: part_of UPa:UPA00001 ! a whole\n\n"
    "[Term]\nid: UPa:UPC00001\nname: substrate\n\n[Term]\nid: UPa:UPC00002\nname: product\n\n"
    + _step("00001", 2, ["4.2.1.52"])  # Renumbered.
    + _step("00002", 1, ["2.1.3.3", "2.1.3.9"])
    + _step("00003", 3, ["1.8.5.4"])  # Not in the sample.
    + _step("00004", 4, ["1.1.1.5"])  # Split.
    + _step("00005", 5, ["2.7.4"], 10003)  # A class, whose reaction has a number by now.
    + _step("00006", 6, ["4.1.3.27"], 10007, 10011),  # Another enzyme does only a part of it.
    "rhea2ec.tsv": "RHEA_ID\tDIRECTION\tMASTER_ID\tID\n"
    "10000\tUN\t10000\t2.7.4.3\n10004\tUN\t10004\t5.3.1.1\n10012\tUN\t10012\t4.2.1.52\n",
    "rhea2xrefs.tsv": "RHEA_ID\tDIRECTION\tMASTER_ID\tID\tDB\n10000\tUN\t10000\t2.7.4.3\tEC\n"
    "10001\tLR\t10000\tNAD%252b-KIN-RXN\tMETACYC\n10003\tBI\t10000\tR00127\tKEGG_REACTION\n"
    "10000\tUN\t10000\tGO:0004017\tGO\n10016\tUN\t10016\t2.7.4.3\tEC\n10019\tBI\t10016\tR01547\tKEGG_REACTION\n",
    "rhea-directions.tsv": "RHEA_ID_MASTER\tRHEA_ID_LR\tRHEA_ID_RL\tRHEA_ID_BI\n"
    + "".join(f"{n}\t{n + 1}\t{n + 2}\t{n + 3}\n" for n in range(10000, 10020, 4)),
    "enzyme.dat": _entries(
        ("1.1.1.5", "Transferred entry: 1.1.1.27 and 1.1.1.37"),
        ("1.1.1.27", "L-lactate dehydrogenase"),
        ("1.1.1.74", "Deleted entry"),
        ("1.8.5.4", "bacterial sulfide:quinone reductase"),
        ("2.1.3.3", "ornithine carbamoyltransferase.\nAN   citrulline\nAN   phosphorylase.\nAN   OTC"),
        ("4.2.1.n9", "Transferred entry: 4.2.1.52"),
        ("4.2.1.52", "Transferred entry: 4.3.3.7"),
        ("4.3.3.7", "4-hydroxy-tetrahydrodipicolinate synthase"),
    ),
    "ec2go": "!version date: 2020/03/05\n"
    "EC:2.1.1 > GO:methyltransferase activity ; GO:0008168\n"
    "EC:2.1.1.- > GO:C-methyltransferase activity ; GO:0008169\n"
    "EC:2.1.2.- > GO:a member's activity ; GO:0000001\n"
    "EC:2.1.3.3 > GO:ornithine carbamoyltransferase activity ; GO:0004585\n"
    "EC:2.1.3.3 > GO:ornithine carbamoyltransferase complex ; GO:0009348\n"
    "EC:4.2.1.52 > GO:4-hydroxy-tetrahydrodipicolinate synthase ; GO:0008840\n",
}
