"""UniPathway's upa.obo: the steps (UER) of each linear route (ULS), and the reactions (UCR) of each step."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from rmotif import ec
from rmotif.readers.source import Source
from rmotif.readers.vocabularies.steps import Step

_RELATIONSHIP = re.compile(r"(\w+) (?:UPa:)?(\w+)(?: \{([^}]*)\})?")


@dataclass
class _Term:
    line: int
    tags: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def name(self) -> str:
        return self.tags["name"][0]

    def related(self, relation: str) -> dict[str, str]:
        """Ids with their qualifiers. Each relationship is listed twice, once without them."""
        found: dict[str, str] = {}
        for match in filter(None, map(_RELATIONSHIP.match, self.tags["relationship"])):
            if match[1] == relation:
                found[match[2]] = match[3] or found.get(match[2], "")
        return found

    def references(self, prefix: str) -> list[str]:
        return [text.split()[0].removeprefix(prefix) for text in self.tags["xref"] if text.startswith(prefix)]


def read(source: Source) -> Iterator[Step]:
    if release := re.search(r"UniPathway Release (\S+)", source.head):
        source.release = release[1]
    terms = _terms(source)
    reactions = defaultdict(list)
    for key, term in terms.items():
        if key.startswith("UCR"):
            for step in term.related("part_of"):
                reactions[step].append(term)
    steps: list[Step] = []
    for key, term in terms.items():
        if key.startswith("UER"):
            with source.parsing(f"the step {key}", term.line):
                steps += _steps(term, reactions[key], terms)
    if not steps:
        raise source.error("the file has no step of any route. Download upa.obo again.")
    return iter(steps)


def _terms(source: Source) -> dict[str, _Term]:
    stanzas = [_Term(1)]
    for number, line in source.lines():
        tag, colon, value = line.strip().partition(":")
        if tag.startswith("["):
            stanzas.append(_Term(number))
        elif colon:
            stanzas[-1].tags[tag].append(value.strip())
    current = (term for term in stanzas if term.tags["id"] and term.tags["is_obsolete"] != ["true"])
    return {term.tags["id"][0].removeprefix("UPa:"): term for term in current}


def _steps(term: _Term, reactions: list[_Term], terms: dict[str, _Term]) -> Iterator[Step]:
    def compounds(relation: str) -> str:
        main = [key for key, qualifiers in term.related(relation).items() if 'is_primary="True"' in qualifiers]
        return " + ".join(terms[key].name for key in main if key in terms)

    sides = compounds("has_input_compound"), compounds("has_output_compound")
    ecs = sorted(set(map(ec.normalise, term.references("EC:"))))
    # An enzyme of one part of a step, such as the glutaminase in anthranilate synthase, does not make the step.
    rhea_ids = reactions[0].references("RHEA:") if len(reactions) == 1 else []
    for route, qualifiers in term.related("part_of").items():
        if route.startswith("ULS"):
            if not (order := re.search(r'order="(\d{1,6})"', qualifiers)):
                raise ValueError(f"it has no order in {route}")
            wholes = sorted(terms[key].name for key in terms[route].related("part_of") if key in terms)
            yield Step(
                "UniPathway",
                route,
                terms[route].name,
                "; ".join(wholes) or None,
                int(order[1]),
                " to ".join(sides) if all(sides) else None,
                ecs,
                int(rhea_ids[0]) if len(rhea_ids) == 1 else None,
            )
