"""Pathway Tools' PathoLogic format (.pf): one record per protein, enzyme or not."""

from rmotif.writers.additions import CalledProtein, Reconciler, is_hypothetical, product_name
from rmotif.writers.text import one_line, product_in


def record(protein: CalledProtein, reconciler: Reconciler) -> str:
    product = product_in(protein.protein_id, protein.description)
    hypothetical = product is not None and is_hypothetical(product)
    addition = reconciler.addition(protein, hypothetical)
    if product is None or hypothetical:
        gained = [call for call in protein.calls if call.complete and call.ec in addition.ecs]
        product = product_name(gained) if gained else "ORF"
    attributes = [
        ("ID", protein.protein_id),
        ("NAME", protein.protein_id),
        ("PRODUCT-TYPE", "P"),
        ("FUNCTION", product),
        *(("EC", ec) for ec in [*protein.given_ecs, *addition.ecs]),
    ]
    return "".join(f"{name}\t{one_line(value)}\n" for name, value in attributes) + "//\n"
