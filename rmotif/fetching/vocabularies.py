"""Where the vocabularies are published, and downloading them."""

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


@dataclass(frozen=True)
class Vocabulary:
    folder_url: str
    file: str
    format: str
    shapes_calls: bool = True


VOCABULARIES = (
    Vocabulary(_ENZYME, "enzyme.dat", "ENZYME"),
    Vocabulary(_ENZYME, "enzclass.txt", "ENZYME classes"),
    Vocabulary(_INTERPRO, "entry.list", "InterPro entries"),
    Vocabulary(_INTERPRO, "ParentChildTreeFile.txt", "InterPro tree"),
    Vocabulary(_GO, "interpro2go", "interpro2go", shapes_calls=False),
    Vocabulary(_GO, "ec2go", "ec2go", shapes_calls=False),
)


def download(client: Client, mirror: str | None, folder: Path, progress: Progress) -> dict[Path, str]:
    """Save each vocabulary in `folder`. Returns the files with their URLs."""
    files = {}
    with progress.task("Downloading vocabularies", len(VOCABULARIES)) as advance:
        for vocabulary in VOCABULARIES:
            file, url = folder / vocabulary.file, f"{mirror or vocabulary.folder_url}/{vocabulary.file}"
            try:
                client.get(url, partial(_save, file, vocabulary))
                files[file] = url
            except RmotifError as error:
                if vocabulary.shapes_calls:
                    raise RmotifError(f"{error} To go on without the vocabularies, add --no-vocabularies.") from error
                progress.note(f"{error} Going on without {vocabulary.file}, which only `rmotif study rules` uses.")
            advance(1)
    return files


def _save(file: Path, vocabulary: Vocabulary, response: requests.Response, body: bytes) -> None:
    file.write_bytes(body)
    try:
        is_right = Source(file).format.name == vocabulary.format
    except InputError:
        is_right = False
    if not is_right:
        raise BadAnswer(f"the server sent {excerpt(body)} instead of {vocabulary.file}")
