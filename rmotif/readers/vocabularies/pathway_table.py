"""A user's own pathways: a table of pathway, step and alternative EC numbers."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from rmotif import ec
from rmotif.readers.source import Source
from rmotif.readers.tables.delimited import split_rows
from rmotif.readers.vocabularies.steps import Step

_COLUMNS = {
    "id": "pathwayid|id",
    "pathway": "pathways?|pathwayname",
    "step": "steps?|step(?:id|number|no)",
    "name": "stepname|name|description|reaction|enzyme",
    "ecs": r"(?:alternative|alt)?ecs?(?:numbers?|nos?|codes?|alternatives)?\d?|alternatives?",
}
_LAYOUT = "Name the columns pathway, step and ec."
_BOTH = re.compile(r"[+&]|\band\b", re.IGNORECASE)


def read(source: Source) -> Iterator[Step]:
    pathways: dict[str, dict[str, Step]] = {}
    spellings: dict[str, str] = {}
    for number, row in _rows(source):
        name, label = row["pathway"] or row["id"], row["step"] or row["name"]
        for what, text in (("pathway", name), ("step", label)):
            if not text:
                raise source.error(f"the row names no {what}. Give one on every row.", number)
        key = row["id"] or name
        key = spellings.setdefault(_plain(key), key)
        steps = pathways.setdefault(key, {})
        known = next((step.pathway for step in steps.values()), name)
        if _plain(known) != _plain(name):
            raise source.error(f"the id {key!r} already stands for {known!r}. Give each pathway its own.", number)
        numbered = re.fullmatch(r"0*([0-9]{1,6})(?:\.0*)?", label)
        step = Step(source.location, key, known, None, 0, row["name"] or (None if numbered else label), [])
        step = steps.setdefault(numbered[1] if numbered else _plain(label), step)
        step.ecs[:] = dict.fromkeys([*step.ecs, *_alternatives(row["ecs"], source, number)])
    if not pathways:
        raise source.error("the table has a header and no steps. Add a row for each step.")
    for steps in pathways.values():
        are_numbers = all(re.fullmatch("[0-9]{1,6}", label) for label in steps)
        for place, (label, step) in enumerate(steps.items(), 1):
            yield step._replace(step=int(label) if are_numbers else place)


def _plain(name: str) -> str:
    """A slip in typing a name again must not start another pathway."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _alternatives(text: str, source: Source, line: int) -> tuple[str, ...]:
    if _BOTH.search(text):
        problem = "a step's EC numbers are alternatives. Where both are needed, make each a step of its own."
        raise source.error(f"{text[:60]!r}: {problem}", line)
    try:
        numbers = ec.parse(re.sub(r"(?i)\bor\b|\s/\s", ";", text))
    except ec.BadEc as error:
        raise source.error(str(error), line) from None
    if not numbers:
        raise source.error("the step has no EC number. Give one, or its class, such as 2.7.1.-.", line)
    return numbers


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's cells by meaning. Further alternatives may follow in unnamed columns after the EC numbers."""
    line, separator, meanings = _header(source)
    lines = (
        (number, text) for number, text in source.lines() if number > line and not text.lstrip(' "').startswith("#")
    )
    for number, cells in split_rows(source, lines, separator):
        cells = [" ".join(cell.split()) for cell in cells]
        if not any(cells) or [*map(_meaning, cells)] == meanings:
            continue
        row, meaning = dict.fromkeys(_COLUMNS, ""), ""
        for place, cell in enumerate(cells):
            named = meanings[place] if place < len(meanings) else ""
            meaning = named or ("ecs" if meaning == "ecs" else "")
            if meaning == "ecs":
                row["ecs"] = f"{row['ecs']};{cell}".strip(";")
            elif meaning in row:
                row[meaning] = row[meaning] or cell
            elif cell and place >= len(meanings):
                raise source.error("the row has more cells than the header. Quote a cell that holds commas.", number)
        yield number, row


def _header(source: Source) -> tuple[int, str, list[str]]:
    """Its line, the separator and each column's meaning, under any title lines."""
    candidates = [
        (number, separator, [*map(_meaning, text.split(separator))])
        for number, text in islice(enumerate(source.head.split("\n"), 1), 100)
        for separator in "\t,;|"
    ]
    line, separator, meanings = max(candidates, key=lambda candidate: len(_COLUMNS.keys() & set(candidate[2])))
    for what, columns in (("pathway", {"pathway", "id"}), ("step", {"step", "name"}), ("EC", {"ecs"})):
        if not columns & set(meanings):
            raise source.error(f"the table of pathways has no {what} column. {_LAYOUT}", line)
    return line, separator, meanings


def _meaning(cell: str) -> str:
    name = re.sub(r"[\W_]", "", cell.lower())
    return next((meaning for meaning, names in _COLUMNS.items() if re.fullmatch(names, name)), name and "other")
