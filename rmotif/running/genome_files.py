"""Finding genomes in files and folders: which files belong together, which of them to read, and what to call each."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from rmotif.constants import File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers import interpro
from rmotif.readers.formats import FASTA, FEATURES, NUCLEOTIDES
from rmotif.readers.openings import Holds
from rmotif.readers.source import Source
from rmotif.running.naming import without_compression


class _Role(IntEnum):
    """Of those that can supply a genome's proteins, the first is preferred."""

    PROTEINS = 0
    RECORDS = 1  # GenBank or EMBL.
    TABLE = 2  # Or one of UniProt's formats.
    GENES = 3
    HITS = 4
    DNA = 5


_BY_SUFFIX = {
    **dict.fromkeys((".faa", ".pep", ".aa", ".prot", ".mpfa"), _Role.PROTEINS),
    **dict.fromkeys((".gbff", ".gbk", ".gb", ".gbf", ".genbank", ".embl", ".gpff", ".gp"), _Role.RECORDS),
    **dict.fromkeys((".fna", ".fsa"), _Role.DNA),
}
# Their content decides. The value is what an unreadable one counts as, so that its genome fails.
_BY_CONTENT = {
    **dict.fromkeys((".fa", ".fasta", ".fas"), _Role.PROTEINS),
    **dict.fromkeys((".gff", ".gff3", ".gtf"), _Role.GENES),
    **dict.fromkeys((".tsv", ".tab", ".csv", ".txt", ".xml", ".json", ".dat"), None),
}
# Words that end a name and tell the kind of file, not the genome.
_PART = r"hypotheticals|translated_cds|(?:cds|rna)_from_genomic|(?:cds-|mrna-)?transcripts|cds|cdna|m?rna|abinitio"
_KIND = re.compile(
    rf"(?:(?:^|[._-])(?:{_PART}|proteins?|prot|pep|aa|all|genes|genomic|genome|scaffolds|contigs|dna|toplevel))+$", re.I
)
_LESSER = re.compile(rf"(?:^|[._-])(?:{_PART})\b|\.gtf\b", re.I)
_NAMED_BY_NCBI = ("protein", "genomic")
_CROWDED = 50  # Files in a folder, from which only the namesakes of a file that was named are looked at.


@dataclass
class Genome:
    folder: Path
    key: str  # What the names of its files share.
    found: dict[Path, _Role] = field(default_factory=dict)
    files: tuple[Path, ...] = ()  # Those to read, with the source of the proteins first.
    names: tuple[str, ...] = ()  # For its batch, the best first.
    is_alone: bool = False  # In its folder.

    @property
    def stem(self) -> str:
        return without_compression(self.files[0]).stem

    def having(self, *roles: _Role) -> list[Path]:
        files = [file for file, role in self.found.items() if role in roles]
        return sorted(files, key=lambda file: (self.found[file], bool(_LESSER.search(file.name)), len(file.name), file))

    def choose_files(self, named: set[Path]) -> None:
        sources = sorted(self.having(_Role.PROTEINS, _Role.RECORDS, _Role.TABLE), key=lambda file: file not in named)
        genes, dna = self.having(_Role.GENES)[:1], self.having(_Role.DNA)[:1]
        # InterProScan writes the same hits in several formats.
        hits = {without_compression(file).stem: file for file in reversed(self.having(_Role.HITS))}
        if not sources:
            self.files = (*genes, *dna, *sorted(hits.values()))
        else:
            self.files = (sources[0], *genes * (self.found[sources[0]] != _Role.RECORDS), *sorted(hits.values()))


def find_genomes(paths: Iterable[File], progress: Progress) -> list[Genome]:
    given = list(dict.fromkeys(Path(os.path.abspath(Path(path).expanduser())) for path in paths))  # noqa: PTH100
    named = {path for path in given if not path.is_dir()}
    seen: set[Path] = set()
    walked = {folder: files for path in given if path.is_dir() for folder, files in _walk(path, seen)}
    folders = dict.fromkeys(f for path in given for f in ([path.parent] if path in named else _under(path, walked)))
    genomes, strays = [], []
    for folder in folders:
        here = {file for file in named if file.parent == folder}
        files, is_whole = (walked[folder], True) if folder in walked else _beside(folder, here)
        found, left = _in_folder(folder, sorted({*files, *here}), here, is_whole)
        genomes += [genome for genome in found if folder in walked or here & genome.found.keys()]
        strays += [stray for stray in left if folder in walked or stray[0] in here]

    keys, left_out = {genome.key for genome in genomes}, []
    for file, role, is_among_genomes in strays:
        if file in named or (role == _Role.DNA and is_among_genomes and _key(file) not in keys):
            genomes.append(Genome(file.parent, _key(file), {file: role}))
        elif role == _Role.HITS or _key(file) not in keys:
            left_out.append(file)
    if not genomes:
        raise RmotifError(
            f"There is no genome in {', '.join(map(str, given[:3]))}: no protein FASTA, GenBank, EMBL or GFF3 file."
            + (" For assemblies, call genes first, with Prodigal, Prokka or Bakta." if left_out else "")
        )
    if left_out:
        progress.note(
            f"Left out, as DNA or InterPro hits that go with no genome's proteins: {len(left_out):,} files, "
            f"such as {left_out[0]}."
        )
    for genome in genomes:
        genome.choose_files(named)
    _name(genomes)
    return genomes


def _walk(folder: Path, seen: set[Path]) -> Iterator[tuple[Path, list[Path]]]:
    """Links are followed, and a loop of them only once."""
    if folder.resolve() not in seen:
        seen.add(folder.resolve())
        entries = _entries(folder)
        yield folder, [entry for entry in entries if not entry.is_dir()]
        for entry in filter(Path.is_dir, entries):
            if os.access(entry, os.R_OK | os.X_OK) or entry.name != "lost+found":
                yield from _walk(entry, seen)


def _under(top: Path, folders: Iterable[Path]) -> list[Path]:
    return [folder for folder in folders if folder.is_relative_to(top)]


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX")))


def _beside(folder: Path, named: set[Path]) -> tuple[list[Path], bool]:
    """The files that may go with the named ones, and whether they are all that the folder has."""
    files = []
    with suppress(OSError):
        files = _entries(folder)
    if len(files) <= _CROWDED:
        return files, True
    keys = tuple(map(_key, named))
    return [file for file in files if file.name.startswith(keys)], False


def _in_folder(
    folder: Path, files: list[Path], named: set[Path], is_whole: bool
) -> tuple[list[Genome], list[tuple[Path, _Role, bool]]]:
    """Its genomes, and the files that fit none, each with whether it lies among several genomes."""
    roles = {file: role for file in files if (role := _role(file, file in named)) is not None}
    genomes: dict[str, Genome] = {}
    strays = []
    dna = {_key(file) for file, role in roles.items() if role == _Role.DNA}

    def owner(file: Path, role: _Role) -> Genome | None:
        if _key(file) in genomes:
            return genomes[_key(file)]
        only = next(iter(genomes.values())) if is_whole and len(genomes) == 1 else None
        is_nameless = only is not None and "" in (only.key, _key(file))
        if role <= _Role.RECORDS:
            return only if is_nameless and only and role not in only.found.values() else None
        if role == _Role.GENES and not is_nameless and (_key(file) in dna or _holds_dna(file)):
            return None
        # bin.1 is the start of bin.1.faa.tsv, but neither of bin.10.tsv nor of bin.1.2.tsv.
        starts = [file.name[: found.start()] for found in re.finditer(r"[._-](?!\d)", file.name)]
        if longest := next((start for start in reversed(starts) if start in genomes), None):
            return genomes[longest]
        return only if role != _Role.TABLE and only and not only.having(role) else None

    for file, role in sorted(roles.items(), key=lambda item: item[1]):
        genome = owner(file, role)
        if genome is None and role <= _Role.GENES:
            genome = genomes[_key(file)] = Genome(folder, _key(file))
        if genome:
            genome.found[file] = role
        elif role != _Role.DNA or file in named or not _LESSER.search(file.name):
            strays.append((file, role, len(genomes) > 1))
    for file in sorted(named - roles.keys()):  # Such as a log among `prokka/*`, or else a bad genome.
        if not (file.exists() and any(file.name.startswith(f"{key}.") for key in genomes)):
            strays.append((file, _Role.PROTEINS, False))
    for genome in genomes.values():
        genome.is_alone = is_whole and len(genomes) == 1
    return list(genomes.values()), strays


def _role(file: Path, is_named: bool) -> _Role | None:
    suffix = without_compression(file).suffix.lower()
    if suffix in _BY_SUFFIX and (file.exists() or not is_named):
        return _BY_SUFFIX[suffix]
    if not file.is_file() or not (is_named or suffix in _BY_CONTENT):
        return None
    try:
        with closing(Source(file)) as source:
            format = source.format
    except RmotifError:
        return _Role.HITS if re.search("interpro|iprscan", file.name, re.I) else _BY_CONTENT.get(suffix)
    if format in interpro.FORMATS:
        return _Role.HITS
    if format in (FASTA, NUCLEOTIDES, *FEATURES):
        return {FASTA: _Role.PROTEINS, NUCLEOTIDES: _Role.DNA}.get(format, _Role.GENES)
    return _Role.TABLE if format.holds is Holds.PROTEINS else None


def _holds_dna(genes: Path) -> bool:
    with suppress(RmotifError), closing(Source(genes)) as source:
        return any(b"\n>" in block for block in source.utf8())
    return False


def _key(file: Path) -> str:
    stem = without_compression(file).stem
    return _KIND.sub("", Path(stem).stem if Path(stem).suffix.lower() in _BY_SUFFIX else stem)


def _name(genomes: list[Genome]) -> None:
    """After the file or, where that says nothing, the folders that tell the namesakes apart."""
    by_stem = defaultdict(list)
    for genome in genomes:
        by_stem[genome.stem].append(genome)
    for stem, namesakes in by_stem.items():
        places = [genome.folder.name for genome in namesakes]
        if len(set(places)) < len(places):
            shared = set.intersection(*(set(genome.folder.parts) for genome in namesakes))
            places = [
                "_".join(p for p in each.folder.parts if p not in shared) or each.folder.name for each in namesakes
            ]
        for genome, place in zip(namesakes, places, strict=True):
            by_folder = place if genome.is_alone and place else f"{place}_{stem}"
            is_telling = len(namesakes) == 1 and not (genome.is_alone and stem in _NAMED_BY_NCBI)
            genome.names = (stem, by_folder) if is_telling else (by_folder,)
