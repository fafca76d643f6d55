import io
from xml.etree import ElementTree

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from rmotif.writers import urml

taxa = st.lists(st.integers(2, 8), unique=True)


def passes(filter, lineage):
    """As UniFIRE's transpiler has it: a negative filter negates each value, and the operator then joins them."""
    contains = filter.find("{*}contains")
    tests = [(int(value.text) in lineage) != (filter.get("negative") == "true") for value in contains]
    return {"any": any, "all": all}[contains.get("operator")](tests)


@given(st.integers(1, 8), taxa, taxa)
def test_a_rule_fires_in_its_clade_and_in_none_that_supersedes_it(clade, superseded_in, lineage):
    rule = urml.Rule("R1", clade, superseded_in, ["IPR000001"], "1.1.1.1", 9, 1.0)
    urml.write(file := io.BytesIO(), "model", [pa.RecordBatch.from_pylist([vars(rule)])])
    filters = ElementTree.fromstring(file.getvalue()).findall(".//{*}filter[@on='lineage.ids']")
    expected = clade in (1, *lineage) and set(lineage).isdisjoint(superseded_in)
    assert all(passes(filter, lineage) for filter in filters) == expected
