"""Pathway Tools' PathoLogic format (.pf): one record per protein, enzyme or not."""

from rmotif.readers.genomes.products import ecs_in_text, is_hypothetical, product_in
from rmotif.writers.additions import CalledProtein, Reconciler
from rmotif.writers.text import one_line


def record(protein: CalledProtein, reconciler: Reconciler) -> str:
    product = product_in(protein.protein_id, protein.description)
    hypothetical = product is not None and is_hypothetical(product)
    addition = reconciler.addition(protein, product, hypothetical)
    if product is None or hypothetical:
        product = (protein.product if addition.ecs else None) or "ORF"
    attributes = [
        ("ID", protein.protein_id),
        ("NAME", protein.protein_id),
        ("PRODUCT-TYPE", "P"),
        ("FUNCTION", product),
        *(("EC", ec) for ec in dict.fromkeys([*protein.given_ecs, *ecs_in_text(product), *addition.ecs])),
    ]
    return "".join(f"{name}\t{one_line(value)}\n" for name, value in attributes) + "//\n"
