"""InterPro rules in URML, the rule language of UniProt's UniFIRE engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import quoteattr

import pyarrow as pa

from rmotif.constants import ALL_ORGANISMS


@dataclass(frozen=True)
class Rule:
    rule_id: str
    clade: int
    superseded_in: list[int]
    items: list[str]
    ec: str
    n: int
    confidence: float


def write(file: BinaryIO, model_id: str, rules: Iterable[pa.RecordBatch]) -> None:
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<rules xmlns="http://uniprot.org/urml/rules" xmlns:fact="http://uniprot.org/urml/facts" '
        f'name="rmotif" version={quoteattr(model_id)}>\n'.encode()
    )
    for batch in rules:
        for row in batch.to_pylist():
            element = _rule(Rule(**row))
            indent(element, level=1)
            file.write(f"  {tostring(element, encoding='unicode')}\n".encode())
    file.write(b"</rules>\n")


def _rule(rule: Rule) -> Element:
    element = Element("rule", id=rule.rule_id)
    meta = SubElement(element, "meta")
    for kind, value in (("CREATOR", "rmotif"), ("SUPPORTING_PROTEINS", rule.n), ("CONFIDENCE", rule.confidence)):
        SubElement(meta, "information", type=kind).text = str(value)

    conditions = SubElement(SubElement(element, "conditions"), "AND")
    SubElement(conditions, "condition", on="fact:Protein", bind="protein")
    if rule.clade != ALL_ORGANISMS or rule.superseded_in:
        organism = SubElement(conditions, "condition", on="fact:Organism", bind="organism", of="protein")
        if rule.clade != ALL_ORGANISMS:
            _lineage_filter(organism, [rule.clade], "any")
        if rule.superseded_in:
            # UniFIRE negates each value and then joins them, so "in none of these" takes `all`.
            _lineage_filter(organism, rule.superseded_in, "all").set("negative", "true")
    for interpro_id in rule.items:
        signature = SubElement(conditions, "condition", {"on": "fact:ProteinSignature", "with": "protein"})
        _fields(SubElement(signature, "filter", on="signature"), "InterPro", interpro_id)

    action = SubElement(
        SubElement(element, "actions"), "action", {"type": "create", "with": f"evidence:'{rule.rule_id}' protein"}
    )
    _fields(SubElement(action, "fact", type="fact:ProteinAnnotation"), "protein.recommendedName.ecNumber", rule.ec)
    return element


def _lineage_filter(organism: Element, taxa: list[int], operator: str) -> Element:
    lineage = SubElement(organism, "filter", on="lineage.ids")
    contains = SubElement(lineage, "contains", operator=operator)
    for taxon_id in taxa:
        SubElement(contains, "value").text = str(taxon_id)
    return lineage


def _fields(parent: Element, kind: str, value: str) -> None:
    SubElement(parent, "field", attribute="type").text = kind
    SubElement(parent, "field", attribute="value").text = value
