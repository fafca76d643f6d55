"""Gene features beside proteins, or with their genome in place of proteins."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing

import pyarrow as pa

from rmotif.errors import RmotifError
from rmotif.readers.genomes import gff3, translation
from rmotif.readers.genomes.features import Cds, Ids, distinct
from rmotif.readers.genomes.join import Join, headers
from rmotif.readers.genomes.products import product_in
from rmotif.readers.records import Protein, with_columns
from rmotif.readers.source import Source
from rmotif.schemas import RECORDS

# The columns that a CDS fills in where a protein has nothing, and the attribute of each.
_FILLED = {"contig": "contig", "gene_start": "start", "gene_stop": "stop", "strand": "strand", "gene": "gene"}


class Genes:
    """The coding sequences of GFF3 and GTF files, translated where the genome is given."""

    def __init__(self, sources: Sequence[Source], genomes: Sequence[Source] = (), code: int | None = None) -> None:
        if code is not None and not translation.is_code(code):
            raise RmotifError(f"There is no genetic code {code}. Give the number of one of NCBI's tables, such as 4.")
        self._bases: dict[Cds, str] = {}
        self._seen: set[str] = set()
        self._doubled: str | None = None  # A contig of which there are two versions.
        self.by_source = {source: self._read(source) for source in sources}
        waiting = [cds for features in self.by_source.values() for cds in features if cds not in self._bases]
        self._splice(waiting, (contig for genome in genomes for contig in _contigs(genome)))
        self._inferred: Counter[int] = translation.translate(self._bases, code) if self._bases else Counter()

    def proteins(self, source: Source) -> Iterator[Protein]:
        features = [cds for cds in self.by_source[source] if not cds.is_pseudo]
        missing = next((cds for cds in features if cds.translation is None), None)
        if self._doubled:
            raise source.error(f"the genome has two contigs named {self._doubled!r}. Give one genome at a time.")
        if missing and not any(cds.translation for cds in features) and not self._seen:
            raise source.error(
                f"this file ({source.format.name}) holds no proteins of its own. Give their FASTA file too, or the "
                "genome's."
            )
        if missing:
            problem = (
                "lies beyond the end of" if missing.contig in self._seen else "is on a contig that the genome lacks,"
            )
            raise source.error(
                f"this CDS {problem} {missing.contig!r}. Give the genome that was annotated.", missing.lines[0]
            )
        for code, count in self._inferred.items():
            source.remarks.append(
                f"names no genetic code. Code {code} was taken for {count:,} CDS, since the standard one puts stops "
                "inside them. --genetic-code chooses another."
            )
        self._inferred.clear()
        ids = Ids()
        for cds in features:
            protein = Protein(ids.choose(cds), cds.translation or "", cds.lines[0], cds.product, ecs=cds.ecs)
            protein.fragment = cds.fragment
            for column, attribute in _FILLED.items():
                setattr(protein, column, getattr(cds, attribute))
            yield protein

    def for_joining(self) -> list[Cds]:
        """Only a whole reading frame is evidence against a protein: the genome may be masked, or have been edited."""
        for cds in self._bases:
            protein = cds.translation or ""
            if "*" in protein[:-1] or not protein.endswith("*"):
                cds.translation = None
        self._bases.clear()
        return [cds for features in self.by_source.values() for cds in features]

    def _read(self, source: Source) -> list[Cds]:
        with closing(source):
            features = list(gff3.read(source, self._splice))
        if not features:
            raise source.error(
                f"this {source.format.name} has no CDS features. Give the file that the gene caller wrote."
            )
        if pseudogenes := sum(cds.is_pseudo for cds in features):
            source.left_out["pseudogenes"] += pseudogenes
        return features

    def _splice(self, features: list[Cds], contigs: Iterator[tuple[str, str]]) -> None:
        by_contig = defaultdict(list)
        seen: dict[str, int] = {}
        for cds in features:
            if not cds.is_pseudo and not cds.translation:
                by_contig[cds.contig].append(cds)
        for name, contig in contigs:
            self._seen.add(name)
            is_doubled = seen.setdefault(name, hash(contig)) != hash(contig)
            for cds in by_contig.get(name, ()):
                if is_doubled:
                    self._doubled = name
                    self._bases.pop(cds, None)
                elif (bases := translation.spliced(cds, contig)) is not None:
                    self._bases[cds] = bases


class GeneData:
    """Joins the features to proteins as they stream by, as SideData does hits."""

    def __init__(self, genes: Genes) -> None:
        self._by_source, self._join = genes.by_source, Join(genes.for_joining())
        self._joined: set[Cds] = set()
        for source, features in self._by_source.items():
            source.records = sum(not cds.is_pseudo for cds in features)

    def join(self, records: pa.Table) -> pa.Table:
        columns = {name: records[name].to_pylist() for name in (*_FILLED, "fragment", "ecs", "description")}
        for row, protein in enumerate(headers(records)):
            if not (match := self._join.match(protein)):
                continue
            self._joined.update(match.features)
            cds = match.features[0]
            for column, attribute in _FILLED.items():
                columns[column][row] = columns[column][row] or getattr(cds, attribute)
            if cds.fragment is not None:
                columns["fragment"][row] = columns["fragment"][row] or cds.fragment
            own = [*(columns["ecs"][row] or ()), *(ec for copy in match.features for ec in copy.ecs)]
            columns["ecs"][row] = distinct(own)
            if cds.product and cds.product != protein.description and not product_in(*protein[:2]):
                tagged = f"{protein.description} [product={cds.product}]"
                columns["description"][row] = tagged if protein.description else cds.product
        return with_columns(records, **{name: pa.array(columns[name], RECORDS.field(name).type) for name in columns})

    def refuse_unjoined(self) -> None:
        outcomes = self._join.outcomes
        for source, features in self._by_source.items():
            if outcomes.is_mismatch or self._joined.isdisjoint(features):
                raise source.error(
                    f"{'most of' if outcomes.is_mismatch else 'nothing in'} this file ({source.format.name}) "
                    f"{'does not fit the proteins' if outcomes.is_mismatch else 'joins a protein'}. It has "
                    f"{features[0].ids[0]!r}; of the proteins, {outcomes.example or 'each has a CDS in another file'}. "
                    "Check that the files belong together."
                )

    def notes(self) -> list[str]:
        notes = self._join.outcomes.notes(", ".join(source.name for source in self._by_source))
        for source, features in self._by_source.items():
            if left := [cds for cds in features if cds not in self._joined and not cds.is_pseudo]:
                notes.append(
                    f"{source.name}: {len(left):,} of {source.records:,} records match no protein and are left over, "
                    f"such as {left[0].ids[0]!r}."
                )
        return notes


def _contigs(genome: Source) -> Iterator[tuple[str, str]]:
    def texts() -> Iterator[str]:
        for text in genome.utf8():
            genome.record_ended()
            yield text.decode()

    with closing(genome):
        for contig in translation.contigs(texts()):
            genome.records += 1
            yield contig
