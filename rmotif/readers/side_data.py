"""Joining InterPro hits and gene features to proteins as they stream by: by id, else by the sequence's MD5."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from rmotif.readers.records import Gene, InterProHit, SideRecord, with_columns
from rmotif.readers.source import Source
from rmotif.schemas import RECORDS

_UNIPROT_ID = re.compile(r"(?:sp|tr)\|([^|]+)")
PRODIGAL_ID = re.compile(r" # ID=(\d+_\d+);")
_JOINED_COLUMNS = ("hits", "ecs", "fragment", "contig", "gene_start", "gene_stop", "strand")


@dataclass
class _Joined:
    """How one file has fared."""

    source: Source
    first_record: int
    example: str | None = None
    hits: int = 0
    hits_joined: int = 0
    records_joined: int = 0


class SideData:
    """The files' records, indexed in a temporary SQLite file: each look-up costs the same however many there are."""

    def __init__(self, sources: list[Source]) -> None:
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.execute("CREATE TABLE records (record INTEGER PRIMARY KEY, file INTEGER, content TEXT)")
        self._index.execute("CREATE TABLE keys (key TEXT, record INTEGER)")
        self._files: list[_Joined] = []
        self._is_joined = bytearray()
        self._protein_example: str | None = None
        for source in sources:
            self._add(source)
        self._index.execute("CREATE INDEX by_key ON keys (key, record)")

    def close(self) -> None:
        self._index.close()

    def join(self, records: pa.Table) -> pa.Table:
        """The records, with what the files say of its proteins."""
        columns = {name: records[name].to_pylist() for name in _JOINED_COLUMNS}
        columns["hits"] = [[InterProHit(**hit) for hit in hits or ()] for hits in columns["hits"]]
        proteins = zip(
            *(records[name].to_pylist() for name in ("protein_id", "sequence", "description", "note")), strict=True
        )
        for row, (protein_id, sequence, description, note) in enumerate(proteins):
            self._protein_example = self._protein_example or protein_id
            for side in self._matches(protein_id, sequence, description, note is not None):
                columns["hits"][row] += side.hits
                if side.ecs:
                    columns["ecs"][row] = [*(columns["ecs"][row] or ()), *side.ecs]
                if side.fragment is not None:
                    columns["fragment"][row] = columns["fragment"][row] or side.fragment
                if side.gene and columns["contig"][row] is None:
                    for name, value in zip(_JOINED_COLUMNS[3:], side.gene, strict=True):
                        columns[name][row] = value
        return with_columns(records, **{name: pa.array(columns[name], RECORDS.field(name).type) for name in columns})

    def refuse_unjoined(self) -> None:
        for file in self._files:
            if file.source.records and not file.records_joined:
                raise file.source.error(
                    f"nothing in this file ({file.source.format.name}) joins a protein by id or MD5. "
                    f"It has {file.example!r}, and "
                    f"the proteins have {self._protein_example!r}. Check that the files belong together."
                )

    def notes(self) -> list[str]:
        notes = []
        for file in self._files:
            if file.records_joined < file.source.records:
                record = self._is_joined.index(0, file.first_record)
                (content,) = self._index.execute("SELECT content FROM records WHERE record = ?", (record,)).fetchone()
                left = f"{file.source.records - file.records_joined:,} of {file.source.records:,} records"
                hits = f", with {file.hits - file.hits_joined:,} InterPro hits," if file.hits else ""
                example = _unpacked(content).names[0]
                notes.append(
                    f"{file.source.name}: {left}{hits} match no protein and are left over, such as {example!r}."
                )
        return notes

    def _add(self, source: Source) -> None:
        file = _Joined(source, len(self._is_joined))
        sides = source.read()
        while group := list(islice(sides, 1000)):
            numbered = list(enumerate(group, len(self._is_joined)))
            self._is_joined += bytes(len(group))
            records = [(record, len(self._files), _packed(side)) for record, side in numbered]
            self._index.executemany("INSERT INTO records VALUES (?, ?, ?)", records)
            keys = [(key, record) for record, side in numbered for key in _keys(side)]
            self._index.executemany("INSERT INTO keys VALUES (?, ?)", keys)
            file.example = file.example or group[0].names[0]
            file.hits += sum(len(side.hits) for side in group)
            source.records += len(group)
        self._files.append(file)

    def _matches(self, protein_id: str, sequence: str, description: str | None, altered: bool) -> Iterator[SideRecord]:
        """From each file, the records under the first of the protein's keys that it has."""
        md5 = _md5(sequence)
        keys = [f"id {protein_id}", f"short {short_id(protein_id)}"]
        if prodigal := PRODIGAL_ID.search(description or ""):
            keys.append(f"id {prodigal[1]}")
        waiting = set(range(len(self._files)))
        for key in [*keys, f"md5 {md5}"]:
            query = "SELECT record, file, content FROM keys JOIN records USING (record) WHERE key = ? ORDER BY record"
            found = [match for match in self._index.execute(query, (key,)) if match[1] in waiting]
            for record, file_number, content in found:
                side, file = _unpacked(content), self._files[file_number]
                if problem := _contradiction(side, sequence, md5, altered):
                    raise file.source.error(
                        f"{side.names[0]!r} {problem}, but the protein {protein_id!r} has {len(sequence):,} residues "
                        f"and MD5 {md5}. The hits are for other sequences: run InterProScan on these proteins.",
                        side.line,
                    )
                if not self._is_joined[record]:
                    self._is_joined[record] = 1
                    file.records_joined += 1
                    file.hits_joined += len(side.hits)
                waiting.discard(file_number)
                yield side
            if not waiting:
                return


def _contradiction(side: SideRecord, sequence: str, md5: str, altered: bool) -> str | None:
    """InterProScan 6 keeps a final stop, and for version 5 users take inner stops out or write them as X."""
    if side.md5 and side.md5 != md5:
        if side.md5 == _md5(sequence + "*"):
            return None
        if altered and side.md5 in {_md5(sequence.replace("X", stop) + end) for stop in ("", "*") for end in ("", "*")}:
            return None
        return f"has MD5 {side.md5}" + (f" and length {side.length:,}" if side.length else "")
    if side.length is not None and side.length != len(sequence):
        return f"has length {side.length:,}"
    last = max((stop or 0 for _, _, stop in side.hits), default=0)
    return f"has a hit that ends at {last:,}" if last > len(sequence) and not side.md5 else None


def _keys(side: SideRecord) -> set[str]:
    keys = {key for name in side.names for key in (f"id {name}", f"short {short_id(name)}")}
    return keys | {f"md5 {side.md5}"} if side.md5 else keys


def short_id(protein_id: str) -> str:
    """The accession in `sp|P12345|X_Y`; any other id as it is."""
    found = _UNIPROT_ID.match(protein_id)
    return found[1] if found else protein_id


def _md5(sequence: str) -> str:
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest()


def _packed(side: SideRecord) -> str:
    return json.dumps([side.names[:1], side.line, side.md5, side.length, side.hits, side.ecs, side.gene, side.fragment])


def _unpacked(content: str) -> SideRecord:
    names, line, md5, length, hits, ecs, gene, fragment = json.loads(content)
    return SideRecord(
        names, line, md5, length, [*map(InterProHit._make, hits)], ecs, gene and Gene._make(gene), fragment
    )
