"""UniProt's flat file, with features in the layout before release 2019_11 or since.

Most of an entry is references and cross-references, of which only the first letters of each line are looked at.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.errors import InputError
from rmotif.kernels.arrays import frozen
from rmotif.readers.columns import (
    NO_TEXT,
    BadValue,
    Items,
    before,
    between,
    captured,
    filled,
    mask,
    parsed,
    refuse,
    whole_numbers,
)
from rmotif.readers.records import Columns, Organism, records_table
from rmotif.readers.slabs import parse_slabs
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot
from rmotif.readers.uniprot import sifting
from rmotif.readers.uniprot.sifting import END, ENTRY, KIND, LINE, MARGIN, START, STOP

_SIFTED_AT_ONCE, _PARSED_AT_ONCE = 2 << 20, 4 << 20
_REACTION, _INTERPRO = "CC   -!- CATALYTIC", "DR   InterPro;"
_SITES = [f"FT   {key} " for key in uniprot.SITE_KINDS]
_OPENINGS = ["ID", "//", "SQ", "AC", "DE", "GN", "OS", "OC", "OX", _REACTION, _INTERPRO, *_SITES]
_SIFTED = sifting.Openings.of(_OPENINGS)
# The columns of a feature's first line: its key, then blanks and the location, or the old positions and note.
_KEY_END, _OLD_START_DIGIT, _OLD_POSITIONS_END = 13, 19, 27
_PLACE = r"^(?:(?P<isoform>[\w-]+):)?[<>?]?(?P<start>\d*)(?:(?P<range>\.\.| +)[<>?]?(?P<stop>\d*))?$"
_EVIDENCE = re.compile(r" ?\{[^}]*\}")
_LINE_BREAK = re.compile(r"(-?) *\nFT +")


def read(source: Source) -> Iterator[Columns]:
    return parse_slabs(source, _columns, _slabs(source))


def _slabs(source: Source) -> Iterator["_Entries"]:
    """Sifted in parts that fit the CPU's cache, and parsed in larger slabs, each of which costs hundreds of calls."""
    parts: list[tuple[np.ndarray, np.ndarray]] = []
    size = 0
    try:
        for line, text in source.slabs(b"\nID   ", size=_SIFTED_AT_ONCE):
            kept, found = _sifted(source, line, np.frombuffer(text, np.uint8))
            found[:, START : END + 1] += size
            parts.append((kept, found))
            if (size := size + len(kept)) > _PARSED_AT_ONCE:
                yield _Entries(parts)
                parts, size = [], 0
    except InputError:
        if size:  # These come first, and may have an error of their own.
            yield _Entries(parts)
        raise
    if size:
        yield _Entries(parts)


def _sifted(source: Source, first_line: int, text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    kept, room = np.empty(len(text) + 1, np.uint8), np.empty((len(text) // 3 + 1, 6), np.int32)
    count, line, start = sifting.sift(frozen(text), _SIFTED, kept, room)
    found = room[:count].astype(np.int64)
    found[:, LINE] += first_line
    if count and found[-1, KIND] != sifting.LAST:
        problem = "this entry stops before its `//`. If the file is cut short, download or copy it again."
        raise source.error(problem, int(found[found[:, KIND] == sifting.FIRST][-1, LINE]))
    if stray := text[start : start + 60].tobytes().decode(errors="replace").partition("\n")[0]:
        raise source.error(
            f"{stray!r} is in no entry. If the download failed, download or copy it again.", first_line + line
        )
    return kept[: found[-1, END] if count else 0].copy(), found


class _Entries:
    def __init__(self, parts: list[tuple[np.ndarray, np.ndarray]]) -> None:
        self.data = frozen(np.concatenate([kept for kept, _ in parts]))
        self._found = np.concatenate([found for _, found in parts])
        self._kinds = self._found[:, KIND].astype(np.int8)
        self._found[:, ENTRY] = np.cumsum(self._kinds == sifting.FIRST) - 1
        self.line_numbers = self.lines("ID")[LINE].copy()
        self.count = len(self.line_numbers)
        self.left_out: Counter[str] = Counter()

    def lines(self, *openings: str) -> np.ndarray:
        """What is noted of the lines with these openings, which are neighbours in _OPENINGS. A column for each."""
        first = _OPENINGS.index(openings[0])
        return self._found.take(
            np.flatnonzero((self._kinds >= first) & (self._kinds < first + len(openings))), axis=0
        ).T

    def texts(self, starts: np.ndarray, stops: np.ndarray, ending: str = "\0") -> pa.Array:
        return self._gathered(starts, stops, np.arange(len(starts)), len(starts), ending, squeeze=False)

    def joined(self, opening: str) -> pa.Array:
        """Each entry's lines with this opening, each with a space after it."""
        lines = self.lines(opening)
        return self._gathered(lines[START] + MARGIN, lines[END], lines[ENTRY], self.count, " ", squeeze=False)

    def sequences(self) -> pa.Array:
        headers = self.lines("SQ")
        return self._gathered(headers[STOP], headers[END], headers[ENTRY], self.count, "\0", squeeze=True)

    def place(self, row: int) -> tuple[str, int]:
        return "this entry", int(self.line_numbers[row])

    def _gathered(
        self, starts: np.ndarray, stops: np.ndarray, rows: np.ndarray, count: int, ending: str, *, squeeze: bool
    ) -> pa.Array:
        text = np.empty(int(np.maximum(stops - starts, 0).sum()) + len(starts) + 1, np.uint8)
        bounds = np.zeros(count + 1, np.int32)
        spans = (np.array(each, np.int32) for each in (starts, stops, rows))
        sifting.gather(self.data, *spans, ord(ending), squeeze, text, bounds)
        return pa.StringArray.from_buffers(count, pa.py_buffer(bounds), pa.py_buffer(text))


def _columns(entries: _Entries) -> Columns:
    count, titles, accessions = entries.count, entries.joined("ID"), filled(before(entries.joined("AC"), ";"))
    refuse(accessions.is_null(), "it has no AC line")
    names, genes = entries.joined("DE"), between(entries.joined("GN"), "Name=", "; ")
    is_named = pc.match_substring_regex(names, "^(?:Rec|Sub)Name: Full=")
    old_names = pc.if_else(is_named, NO_TEXT, names)
    name = before(pc.binary_replace_slice(before(names, "; "), 0, len("RecName: Full="), ""), "{ECO:")
    reactions, references = entries.joined(_REACTION), entries.lines(_INTERPRO)
    ecs = [uniprot.ecs_after("EC=", names), uniprot.ecs_after("(EC ", old_names), uniprot.ecs_after("EC=", reactions)]
    starts = references[START] + len(_INTERPRO)
    hits = Items(entries.texts(starts, np.minimum(starts + len(" IPR000001"), references[STOP])), references[ENTRY])
    records = records_table(
        protein_id=accessions,
        sequence=_sequences(entries, titles),
        line=pa.array(entries.line_numbers),
        description=pc.if_else(is_named, filled(name), uniprot.first_names(old_names)),
        gene=filled(before(genes, "{ECO:")),
        entry_name=before(titles, " "),
        reviewed=pc.match_substring_regex(titles, " (?:Reviewed|STANDARD);"),
        fragment=pc.match_substring_regex(names, r"Flags:[^=]*Fragment|\((?i:fragments?)\)"),
        ecs=Items.merged(*ecs).lists(count),
        sites=uniprot.site_lists(_features(entries), count, entries.left_out),
        hits=uniprot.hit_lists(hits, count),
    )
    return Columns(records, *_organisms(entries))


def _sequences(entries: _Entries, titles: pa.Array) -> pa.Array:
    sequences = entries.sequences()
    stated = pc.ascii_ltrim_whitespace(pc.utf8_slice_codeunits(titles, -len("123456 AA. "), -len(" AA. ")))
    found, expected = pc.binary_length(sequences).to_numpy(), whole_numbers(stated).to_numpy()
    for row in np.flatnonzero(found != expected)[:1]:
        raise BadValue(f"its ID line says {expected[row]} residues and it has {found[row]}", row)
    return sequences


def _organisms(entries: _Entries) -> tuple[list[Organism], pa.Array]:
    taxa = captured(entries.joined("OX"), r"TaxID=(?P<x>[^ ,;{]*)")
    names = parsed(lambda name: uniprot.scientific_name(_EVIDENCE.sub("", name)), pa.string(), entries.joined("OS"))
    return uniprot.organisms(taxa, names, pc.ascii_rtrim(entries.joined("OC"), ";. "))


def _features(entries: _Entries) -> uniprot.Features:
    lines = entries.lines(*_SITES)
    starts, stops, rows = lines[START], lines[STOP], lines[ENTRY]
    is_old = entries.data[np.minimum(starts + _OLD_START_DIGIT, stops - 1)] != ord(" ")
    place_ends = np.where(is_old, np.minimum(starts + _OLD_POSITIONS_END, stops), stops)
    places = Items(entries.texts(starts + _KEY_END, place_ends), rows).apply(_places)
    isoforms, firsts, is_range, lasts = places.values.flatten()
    rests = entries.texts(place_ends, lines[END], "\n")
    qualifiers = pc.if_else(is_old, NO_TEXT, rests)
    old_notes = before(pc.ascii_trim_whitespace(pc.if_else(is_old, rests, NO_TEXT)), "{ECO:")
    return uniprot.Features(
        rows,
        pa.array(uniprot.SITE_KINDS.values()).take(lines[KIND] - _OPENINGS.index(_SITES[0])),
        isoforms,
        filled(firsts),
        filled(pc.if_else(mask(filled(is_range).is_valid()) | is_old, lasts, firsts)),
        parsed(_unwrapped, pa.string(), pc.coalesce(old_notes, between(qualifiers, '/note="', '"\n'))),
        parsed(_unwrapped, pa.string(), between(qualifiers, '/ligand="', '"\n')),
    )


def _places(texts: pa.Array) -> pa.Array:
    places = pc.extract_regex(texts, _PLACE)
    refuse(places.is_null(), "{} is no position of a site", texts)
    return places


@lru_cache(maxsize=1 << 14)
def _unwrapped(text: str) -> str:
    """Lines are broken at spaces and after hyphens."""
    if "\n" not in text:
        return text
    text = re.split(r'" *\n|\nFT +/FTId=', text)[0]
    return _LINE_BREAK.sub(lambda found: found[1] or " ", text)
