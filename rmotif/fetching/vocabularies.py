"""Where the vocabularies are published, and downloading them."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import requests

from rmotif.errors import InputError, RmotifError
from rmotif.fetching.client import BadAnswer, Client, excerpt
from rmotif.progress import Progress
from rmotif.readers.source import Source

_ENZYME = "https://ftp.expasy.org/databases/enzyme"
_INTERPRO = "https://ftp.ebi.ac.uk/pub/databases/interpro/current_release"
_GO = "https://current.geneontology.org/ontology/external2go"
_RHEA = "https://ftp.expasy.org/databases/rhea/tsv"
_OBO = "https://purl.obolibrary.org/obo"


@dataclass(frozen=True)
class Vocabulary:
    folder_url: str
    file: str
    format: str
    only_for: str | None = None  # What uses it, if no call depends on it.


VOCABULARIES = (
    Vocabulary(_ENZYME, "enzyme.dat", "ENZYME"),
    Vocabulary(_ENZYME, "enzclass.txt", "ENZYME classes"),
    Vocabulary(_INTERPRO, "entry.list", "InterPro entries"),
    Vocabulary(_INTERPRO, "ParentChildTreeFile.txt", "InterPro tree"),
    Vocabulary(_GO, "interpro2go", "interpro2go", "`rmotif study rules`"),
    Vocabulary(_GO, "ec2go", "ec2go", "GO terms"),
    Vocabulary(_RHEA, "rhea2xrefs.tsv", "Rhea cross-references", "reactions"),
    Vocabulary(_RHEA, "rhea2ec.tsv", "Rhea EC numbers", "reactions"),
    Vocabulary(_RHEA, "rhea-directions.tsv", "Rhea directions", "reactions"),
    Vocabulary(_OBO, "upa.obo", "UniPathway", "pathways"),
)


def download(client: Client, mirror: str | None, folder: Path, progress: Progress) -> dict[Path, str]:
    """Save each vocabulary in `folder` and try reading it, so that none can fail after the long download.

    Returns the files with their URLs.
    """
    files = {}
    with progress.task("Downloading vocabularies", len(VOCABULARIES)) as advance:
        for vocabulary in VOCABULARIES:
            file, url = folder / vocabulary.file, f"{mirror or vocabulary.folder_url}/{vocabulary.file}"
            try:
                source = client.get(url, partial(_save, file, vocabulary))
                source.name = url
                deque(source.read(), maxlen=0)
                files[file] = url
            except RmotifError as error:
                if not vocabulary.only_for:
                    raise RmotifError(f"{error} To go on without the vocabularies, add --no-vocabularies.") from error
                progress.note(
                    f"{error} Going on without {vocabulary.file}, which is needed only for {vocabulary.only_for}."
                )
            advance(1)
    return files


def _save(file: Path, vocabulary: Vocabulary, response: requests.Response, body: bytes) -> Source:
    file.write_bytes(body)
    with suppress(InputError):
        if (source := Source(file)).format.name == vocabulary.format:
            return source
    raise BadAnswer(f"the server sent {excerpt(body)} instead of {vocabulary.file}")
