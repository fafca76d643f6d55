"""A portable model: a new database with the current model, the vocabularies and the taxa, and no batch."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from rmotif.calling.model import MODEL_TABLES
from rmotif.errors import RmotifError
from rmotif.store import vocabularies
from rmotif.store.connection import Connection, connect, transaction
from rmotif.store.statements import statement

_COPIED = (*MODEL_TABLES, "member_names", *vocabularies.TABLES, "taxa")


def write(file: BinaryIO, source: Connection) -> None:
    if file.isatty():
        raise RmotifError("A database is not text for a terminal. Pass -o model.duckdb.")
    queries = {table: f"FROM {table} ORDER BY rowid" for table in _COPIED}
    queries |= {"models": "FROM models WHERE is_current", "stored_sources": statement("export/vocabulary_sources")}
    queries["stored_steps"] = statement("export/portable_steps")
    with TemporaryDirectory(prefix="rmotif-") as folder:
        path = Path(folder, "portable.duckdb")
        with connect(path, write=True) as copy, transaction(copy):
            for table, query in queries.items():
                copy.from_arrow(source.sql(query).to_arrow_table()).insert_into(table)
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)
