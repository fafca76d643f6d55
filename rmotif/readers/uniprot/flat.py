"""UniProt's flat file, with features in the layout before release 2019_11 or since.

Most of an entry is references and cross-references, of which only the first letters of each line are looked at.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.blocks import parse_blocks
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
    places_of,
    refuse,
    slices,
    whole_numbers,
    without,
)
from rmotif.readers.records import Columns, Organism, records_table
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot

_MARGIN = 5  # A line's code, and the blanks after it.
# The columns of a feature's first line: its key, then blanks and the location, or the old positions and note.
_KEY_END, _OLD_START_DIGIT, _OLD_POSITIONS_END = 13, 19, 27
_PLACE = r"^(?:(?P<isoform>[\w-]+):)?[<>?]?(?P<start>\d*)(?:(?P<range>\.\.| +)[<>?]?(?P<stop>\d*))?$"
_EVIDENCE = re.compile(r" ?\{[^}]*\}")
_LINE_BREAK = re.compile(r"(-?) *\nFT +")


def read(source: Source) -> Iterator[Columns]:
    return parse_blocks(source, _columns, (_Entries(source, *block) for block in source.blocks(b"\nID   ")))


class _Entries:
    """Lines are told by their numbers in the block, and entries by theirs."""

    def __init__(self, source: Source, first_line: int, text: memoryview) -> None:
        self._source, self._first_line, self._text = source, first_line, text
        self.left_out: Counter[str] = Counter()

    def split(self) -> None:
        """Left to the thread that parses the block."""
        self.data = np.frombuffer(self._text, np.uint8)
        self.stops = np.append(places_of(self.data, "\n"), len(self.data))
        self.starts = np.append(0, self.stops[:-1] + 1)
        self._codes = self._letters(self.starts, 0).astype(np.uint16) << 8 | self._letters(self.starts, 1)
        self._initials = self._letters(self.starts, _MARGIN)
        self.firsts, self.lasts = self.lines("ID"), self.lines("//")
        self.count, self.line_numbers = len(self.firsts), self._first_line + self.firsts
        self._refuse_loose_lines()

    def lines(self, code: str) -> np.ndarray:
        return np.flatnonzero(self._have(code))

    def opening(self, code: str, text: str) -> np.ndarray:
        """The lines of this code that have this text after their margin."""
        lines = np.flatnonzero(self._have(code) & (self._initials == ord(text[0])))
        columns = _MARGIN + np.arange(len(text))
        letters = self.data.take(self.starts[lines, None] + columns, mode="clip")
        return lines[letters.view(f"S{len(text)}").ravel() == text.encode()]

    def are_blank(self, lines: np.ndarray, column: int) -> np.ndarray:
        return self._letters(self.starts[lines], column) == ord(" ")

    def sections(self, code: str, openings: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """The first lines of these comments or features, and the places where the indented lines under them end."""
        found = np.sort(np.concatenate([self.opening(code, text) for text in openings]))
        is_indented = self._have(code) & (self._initials == ord(" "))
        lasts = np.flatnonzero(self._have(code)[:-1] & ~is_indented[1:])
        return found, self.starts[lasts[np.searchsorted(lasts, found)] + 1]

    def texts(self, lines: np.ndarray, start: int | np.ndarray = _MARGIN, stop: np.ndarray | None = None) -> Items:
        """Of each line from the column `start`, up to its end or to the place `stop` in the block."""
        stop = self.stops[lines] if stop is None else np.minimum(stop, len(self.data))
        texts = slices(self.data, np.minimum(self.starts[lines] + start, stop), stop)
        return Items(pc.ascii_trim_whitespace(texts), np.searchsorted(self.lasts, lines))

    def joined(self, code: str) -> pa.Array:
        """Each entry's lines of this code, each with a space after it."""
        return pc.binary_join_element_wise(self.texts(self.lines(code)).joined(self.count, " "), "", " ")

    def place(self, row: int) -> tuple[str, int]:
        return "this entry", int(self.line_numbers[row])

    def _have(self, code: str) -> np.ndarray:
        return self._codes == int.from_bytes(code.encode())

    def _letters(self, starts: np.ndarray, column: int) -> np.ndarray:
        return self.data[min(column, len(self.data) - 1) :].take(starts, mode="clip")

    def _refuse_loose_lines(self) -> None:
        ended = np.zeros(self.count + 1, bool)
        ended[np.searchsorted(self.firsts, self.lasts)] = True
        if not ended[1:].all():
            problem = "this entry stops before its `//`. If the file is cut short, download or copy it again."
            raise self._source.error(problem, int(self.line_numbers[np.argmin(ended[1:])]))
        self.lasts = self.lasts[np.searchsorted(self.lasts, self.firsts)]
        after, up_to = np.append(0, self.lasts + 1), np.append(self.firsts, len(self.starts))
        for gap in np.flatnonzero(after < up_to):
            text = bytes(self._text[self.starts[after[gap]] : self.stops[up_to[gap] - 1]])
            if stray := re.search(rb"[^\s/\x1a].{0,60}", text):
                found = stray[0].decode(errors="replace")
                problem = f"{found!r} is in no entry. If the download failed, download or copy it again."
                raise self._source.error(
                    problem, self._first_line + int(after[gap]) + text.count(b"\n", 0, stray.start())
                )


def _columns(entries: _Entries) -> Columns:
    entries.split()
    count = entries.count
    titles = entries.texts(entries.firsts).values
    accessions = entries.texts(entries.lines("AC")).apply(before, ";").apply(filled).first(count)
    refuse(accessions.is_null(), "it has no AC line")
    names, genes = entries.joined("DE"), between(entries.joined("GN"), "Name=", "; ")
    is_named = pc.match_substring_regex(names, "^(?:Rec|Sub)Name: Full=")
    old_names = pc.if_else(is_named, NO_TEXT, names)
    name = before(pc.binary_replace_slice(before(names, "; "), 0, len("RecName: Full="), ""), "{ECO:")
    (comments, ends), references = entries.sections("CC", ["-!- CAT"]), entries.opening("DR", "InterPro;")
    reactions = entries.texts(comments, stop=ends).joined(count, " ")
    ecs = [uniprot.ecs_after("EC=", names), uniprot.ecs_after("(EC ", old_names), uniprot.ecs_after("EC=", reactions)]
    hits = entries.texts(
        references, len("DR   InterPro; "), entries.starts[references] + len("DR   InterPro; IPR000001")
    )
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
    headers, stops = entries.lines("SQ"), entries.starts[entries.lasts]
    starts = stops.copy()
    starts[np.searchsorted(entries.lasts, headers)] = entries.stops[headers]
    sequences = without(slices(entries.data, starts, stops), b" \n")
    stated = pc.ascii_ltrim_whitespace(pc.utf8_slice_codeunits(titles, -len("123456 AA."), -len(" AA.")))
    found, expected = pc.binary_length(sequences).to_numpy(), whole_numbers(stated).to_numpy()
    for row in np.flatnonzero(found != expected)[:1]:
        raise BadValue(f"its ID line says {expected[row]} residues and it has {found[row]}", row)
    return sequences


def _organisms(entries: _Entries) -> tuple[list[Organism], pa.Array]:
    taxa = captured(entries.joined("OX"), r"TaxID=(?P<x>[^ ,;{]*)")
    names = parsed(lambda name: uniprot.scientific_name(_EVIDENCE.sub("", name)), pa.string(), entries.joined("OS"))
    return uniprot.organisms(taxa, names, entries.texts(entries.lines("OC")).apply(pc.ascii_rtrim, ";."))


def _features(entries: _Entries) -> uniprot.Features:
    lines, ends = entries.sections("FT", uniprot.SITE_KINDS)
    starts, stops = entries.starts[lines], entries.stops[lines]
    keys = entries.texts(lines, stop=starts + _KEY_END)
    is_old = ~entries.are_blank(lines, _OLD_START_DIGIT)
    place_ends = np.where(is_old, np.minimum(starts + _OLD_POSITIONS_END, stops), stops)
    isoforms, firsts, is_range, lasts = entries.texts(lines, _KEY_END, place_ends).apply(_places).values.flatten()
    rests = slices(entries.data, place_ends, ends)
    qualifiers = pc.if_else(is_old, NO_TEXT, rests)
    old_notes = before(pc.ascii_trim_whitespace(pc.if_else(is_old, rests, NO_TEXT)), "{ECO:")
    return uniprot.Features(
        keys.rows,
        uniprot.kinds_of(keys.values, uniprot.SITE_KINDS),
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
