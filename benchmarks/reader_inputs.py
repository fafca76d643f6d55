"""Files of each format in any size: the corpus's real records repeated under new ids, or built around its proteins."""

import hashlib
import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from pathlib import Path

import openpyxl
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord
from xopen import xopen

from benchmarks.support import distinct_proteins, write_distinct_proteins

PROTEINS_PER_COPY = 5000


@dataclass(frozen=True)
class Case:
    write: Callable[[Path, int], object]  # Writes so many copies.
    copies: int
    write_proteins: Callable[[Path, int], object] | None = None  # The FASTA that side data joins.


@dataclass
class Inputs:
    corpus: Path

    def cases(self) -> dict[str, Case]:
        def copied(name, ids, head=r"", tail=r""):
            return partial(repeat, self.text(name), ids, head, tail)

        line_start, fasta_id = r"(?m)^(?=\S)", r"(?m)^>"
        scanned = partial(repeat, self.scanned_fasta, fasta_id, "", "")
        vocabularies = {
            name: Case(copied(f"reference/{name}", r"\A(?!)", head), 1)
            for name, head in {
                "enzyme.dat.gz": "",
                "enzclass.txt": "",
                "entry.list.gz": r".*\n",
                "ParentChildTreeFile.txt.gz": "",
                "interpro2go.gz": "",
                "ec2go.gz": "",
            }.items()
        }
        return {
            "FASTA": Case(lambda file, copies: write_distinct_proteins(self.corpus, copies * 100_000, file), 2),
            "UniProt TSV": Case(copied("uniprot/train-1.tsv.gz", line_start, r".*\n"), 1),
            "UniProt flat": Case(copied("formats/uniprot-2017.dat.gz", r"(?m)^AC   "), 2),
            "UniProt XML": Case(
                copied("formats/uniprot-2022.xml.gz", "<accession>", r"(?s).*?(?=<entry)", r"</uniprot>"), 5
            ),
            "UniProt JSON": Case(
                partial(repeat_results, self.text("formats/uniprot-2026.json.gz"), r'"primaryAccession": "'), 10
            ),
            "CSV": Case(self.write_csv, 10),
            "xlsx": Case(self.write_xlsx, 2),
            "GenBank": Case(partial(self.write_genome, "genbank"), 1),
            "EMBL": Case(partial(self.write_genome, "embl"), 1),
            "GFF3": Case(self.write_gff3, 2, self.write_fasta),
            "InterProScan TSV": Case(copied("formats/interproscan5.tsv.gz", line_start), 3, scanned),
            "InterProScan XML": Case(
                copied("formats/interproscan5.xml.gz", '<xref id="', r".*\n", "</protein-matches>"), 1, scanned
            ),
            "InterProScan JSON": Case(
                partial(repeat_results, self.text("formats/interproscan5.json.gz"), r'"id": "(?=tr\||sp\|)'), 1, scanned
            ),
            "InterProScan GFF3": Case(self.write_interproscan_gff3, 1, self.write_fasta),
            "protein2ipr": Case(
                copied("formats/protein2ipr.dat.gz", line_start),
                5,
                copied("formats/protein2ipr.faa.gz", fasta_id),
            ),
        } | vocabularies

    def text(self, name: str) -> Callable[[], str]:
        def read() -> str:
            with xopen(self.corpus / name, "rt", encoding="utf-8") as file:
                return file.read()

        return read

    def scanned_fasta(self) -> str:
        results = json.loads(self.text("formats/interproscan5.json.gz")())["results"]
        return "".join(f">{xref['id']}\n{result['sequence']}\n" for result in results for xref in result["xref"])

    def proteins(self, copies: int):
        for name, sequence in distinct_proteins(self.corpus, copies * PROTEINS_PER_COPY):
            yield name.decode(), sequence.decode()

    def write_fasta(self, file: Path, copies: int) -> None:
        write_distinct_proteins(self.corpus, copies * PROTEINS_PER_COPY, file)

    def write_trembl(self, table: Path, fasta: Path, copies: int) -> None:
        """The same proteins twice. Each copy has a residue in thirty redrawn, so that none is annotated for free."""
        header, *rows = self.text("uniprot/trembl.tsv.gz")().splitlines()
        draw = random.Random(0)
        with table.open("w", encoding="utf-8") as tsv, fasta.open("w") as faa:
            tsv.write(header + "\n")
            for copy, row in product(range(copies), rows):
                name, *cells, sequence = row.split("\t")
                residues = list(sequence)
                for place in draw.sample(range(len(sequence)), len(sequence) // 30):
                    residues[place] = draw.choice(sequence)
                tsv.write("\t".join([f"c{copy}_{name}", *cells, "".join(residues)]) + "\n")
                faa.write(f">c{copy}_{name}\n{''.join(residues)}\n")

    def write_csv(self, file: Path, copies: int) -> None:
        with file.open("w") as text:
            text.write("id,sequence,EC\n")
            text.writelines(f'{name},{sequence},"1.1.1.1, 2.7.1.-"\n' for name, sequence in self.proteins(copies))

    def write_xlsx(self, file: Path, copies: int) -> None:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.append(["id", "sequence", "EC"])
        for name, sequence in self.proteins(copies):
            sheet.append([name, sequence, "1.1.1.1"])
        book.save(file)

    def write_genome(self, format: str, file: Path, copies: int) -> None:
        """A chromosome for each copy."""

        def chromosomes():
            proteins = self.proteins(copies)
            for copy in range(copies):
                features, start = [], 0
                for name, sequence in islice(proteins, PROTEINS_PER_COPY):
                    place = SimpleLocation(start, start := start + 3 * len(sequence) + 3, 1)
                    features.append(SeqFeature(place, "CDS", qualifiers={"locus_tag": name, "translation": sequence}))
                annotations = {"molecule_type": "DNA", "organism": "Bacillus subtilis"}
                yield SeqRecord(Seq("A" * start), f"c{copy}", f"c{copy}", "", [], features, annotations)

        SeqIO.write(chromosomes(), file, format)

    def write_gff3(self, file: Path, copies: int) -> None:
        with file.open("w") as text:
            stop = 0
            for name, sequence in self.proteins(copies):
                start, stop = stop + 100, stop + 102 + 3 * len(sequence)
                text.write(f"c1\ttool\tCDS\t{start}\t{stop}\t.\t+\t0\tID={name};locus_tag={name};product=x\n")

    def write_interproscan_gff3(self, file: Path, copies: int) -> None:
        with file.open("w") as text:
            for name, sequence in self.proteins(copies):
                md5 = hashlib.md5(sequence.encode()).hexdigest()
                text.write(f"{name}\t.\tpolypeptide\t1\t{len(sequence)}\t.\t+\t.\tID={name};md5={md5}\n")
                for entry in range(1, 7):
                    text.write(f'{name}\tPfam\tprotein_match\t1\t2\t.\t+\t.\tDbxref="InterPro:IPR00000{entry}"\n')


def repeat(read: Callable[[], str], before_id: str, head: str, tail: str, file: Path, copies: int) -> None:
    """The text between its head and its tail so many times, each time with a prefix before the ids."""
    text = read()
    start, stop = re.match(head, text).end(), text.rindex(tail)
    with file.open("w", encoding="utf-8") as out:
        out.write(text[:start])
        for copy in range(copies):
            out.write(re.sub(before_id, rf"\g<0>c{copy}_", text[start:stop]))
        out.write(text[stop:])


def repeat_results(read: Callable[[], str], before_id: str, file: Path, copies: int) -> None:
    items = json.dumps(json.loads(read())["results"])[1:-1]
    with file.open("w", encoding="utf-8") as out:
        for copy in range(copies):
            out.write((", " if copy else '{"results": [') + re.sub(before_id, rf"\g<0>c{copy}_", items))
        out.write("]}")
