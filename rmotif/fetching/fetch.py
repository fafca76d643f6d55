"""The whole of a fetch: download everything first, then load it in one transaction."""

import hashlib
import os
import shutil
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rmotif.constants import REFERENCE
from rmotif.errors import InputError, RmotifError
from rmotif.fetching import vocabularies
from rmotif.fetching.client import Client
from rmotif.fetching.search import SWISS_PROT, UNIPROT, Search, State
from rmotif.progress import Progress
from rmotif.readers.inputs import open_inputs
from rmotif.readers.uniprot.fields import OBSOLETE
from rmotif.store import names
from rmotif.store.connection import connect, transaction
from rmotif.store.loading import Loaded, load_inputs

# A proteome that has moved to UniParc leaves some entries behind. Few cellular organisms have so few proteins.
_SMALL_PROTEOME = 1000
_LOADED_IN_A_SECOND = 20_000


def fetch(
    database: Path,
    query: str | None,
    batch: str | None,
    *,
    mirror: str | None,
    with_vocabularies: bool | None,
    progress: Progress,
) -> Loaded:
    if query is not None and not query.strip():
        raise RmotifError("The query is empty. Give one such as proteome:UP000000625, or none for Swiss-Prot.")
    if query and not batch:
        raise RmotifError("--query needs --batch NAME, so that its result does not replace the reference.")
    with_vocabularies = query is None if with_vocabularies is None else with_vocabularies
    query, batch, mirror = query or SWISS_PROT, batch or REFERENCE, mirror or os.environ.get("RMOTIF_MIRROR")
    if mirror and not mirror.startswith(("http://", "https://")):
        raise RmotifError(f"The mirror {mirror!r} is not an address. Start it with http:// or https://.")
    if mirror and "@" in mirror:
        raise RmotifError("The mirror's address is recorded and shown in reports. Put its login in ~/.netrc instead.")
    mirror = mirror.rstrip("/") if mirror else None
    search = Search(mirror or UNIPROT, query)
    downloads = database.with_name(f"{database.name}.fetch")
    entries = downloads / hashlib.sha256(search.location.encode()).hexdigest()[:16] / "entries.tsv.gz"

    with TemporaryDirectory() as folder, closing(Client(progress)) as client:
        try:
            urls = vocabularies.download(client, mirror, Path(folder), progress) if with_vocabularies else {}
            state = search.download(client, entries, progress)
        except RmotifError as error:
            resume = " Run the same command to go on from here." if entries.with_suffix(".json").exists() else ""
            raise RmotifError(f"{error} The database is unchanged.{resume}") from error
        try:
            loaded = _load(database, {entries: search.location} | urls, search, state, batch, progress)
        except _Unusable:
            shutil.rmtree(entries.parent)
            raise
    shutil.rmtree(entries.parent)
    with suppress(OSError):  # Another query's download may be waiting there.
        downloads.rmdir()
    return loaded


class _Unusable(RmotifError):
    """The download itself is at fault, so that the next fetch must not resume from it."""


def _load(
    database: Path, urls: dict[Path, str], search: Search, state: State, batch: str, progress: Progress
) -> Loaded:
    seconds = state.total / _LOADED_IN_A_SECOND
    with connect(database, write=True, seconds=seconds) as connection, transaction(connection):
        try:
            with open_inputs(urls) as inputs:
                for source in inputs.of_batch + inputs.vocabularies:
                    source.name = source.location = urls[Path(source.name)]
                for source in inputs.of_batch:
                    source.release = state.release
                loaded = load_inputs(connection, inputs, batch, replace=True, progress=progress, keep_additions=True)
        except InputError as error:
            if error.file not in urls.values() or error.file == search.location:
                raise _Unusable(f"{error}{search.if_short} The database is unchanged.") from error
            raise RmotifError(f"{error} The database is unchanged, and the download is kept.") from error
        obsolete = sum(source.left_out[OBSOLETE] for source in inputs.of_batch)
        if loaded.added + obsolete != state.total:
            raise _Unusable(
                f"UniProt announced {state.total:,} entries and sent {loaded.added + obsolete:,} distinct ones."
                f"{search.if_short} The database is unchanged. Fetch again."
            )
        names.refresh(connection)
    advice = search.if_short if obsolete or loaded.added < _SMALL_PROTEOME else ""
    progress.note(f"Fetched {loaded.added:,} entries of UniProt release {state.release or 'unknown'}.{advice}")
    return loaded
