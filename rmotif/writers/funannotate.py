"""funannotate's table for `annotate --annotations`: transcript id, kind of annotation and one value, with no header."""

from rmotif.readers.genomes.products import is_hypothetical, product_in
from rmotif.writers.additions import CalledProtein, Reconciler
from rmotif.writers.text import one_line


def record(protein: CalledProtein, reconciler: Reconciler) -> str:
    # A product row replaces the gene's product, so there is one only where the input shows that nothing is lost.
    product = product_in(protein.protein_id, protein.description)
    addition = reconciler.addition(protein, product, product is not None and is_hypothetical(product))
    rows = [("EC_number", ec) for ec in [*protein.given_ecs, *addition.ecs]]
    if addition.product:
        rows.append(("product", addition.product))
    return "".join(f"{one_line(protein.protein_id)}\t{kind}\t{one_line(value)}\n" for kind, value in rows)
