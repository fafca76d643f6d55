from rmotif.bundled import SAMPLE
from rmotif.calling import candidates, choosing, classifier, relatives, site_checks
from rmotif.calling.warm_up import compile_annotation
from rmotif.motifs import matching
from rmotif.search import identity, linking, masking, measures, scan


def test_warming_up_compiles_the_very_kernels_that_annotation_uses(trained):
    trained.annotate(SAMPLE / "query.faa", SAMPLE / "query.interproscan.tsv")
    compile_annotation()
    kernels = [scan._scan, measures._measure, matching._match, identity._compare, candidates._collect]
    kernels += [
        classifier._add_trees,
        classifier._add_network,
        relatives._tally,
        linking._link_all,
        masking._mask,
        choosing._mark_apart,
        choosing._drop_alternatives,
        site_checks._find,
    ]
    assert [kernel.__name__ for kernel in kernels if len(kernel.signatures) != 1] == []
