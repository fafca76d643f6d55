"""Which batches a command is about."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
from rmotif.store.connection import Connection
from rmotif.store.statements import statement

Wanted = str | Sequence[str] | None  # Names and patterns.


def is_pattern(text: str) -> bool:
    return any(mark in text for mark in "*?[")


def is_reference(name: str) -> bool:
    return name == REFERENCE or name.startswith(f"{REFERENCE}-previous")


def select_batches(connection: Connection, wanted: Wanted, *, unfinished: bool = False) -> dict[str, str]:
    """The batches asked for with their states, or else the only one beside the references."""
    states = dict(connection.execute(statement("store/batch_states")).fetchall())
    usable = [name for name, state in states.items() if unfinished or state != "unfinished"]
    queries = [name for name in usable if not is_reference(name)]
    if not isinstance(wanted, str) and not wanted:
        if not queries:
            raise RmotifError("There is no batch with calls yet. Make one with `rmotif annotate FILE`.")
        if len(queries) > 1:
            raise RmotifError(f"Choose a batch with --batch, or all with --batch '*'. {_listing(queries)}")
        wanted = queries
    names = []
    for text in [wanted] if isinstance(wanted, str) else wanted:
        if text in usable:  # A file's name, and so a batch's, can hold brackets.
            names.append(text)
        elif text in states or not is_pattern(text):
            raise unknown_batch(connection, text)
        elif matching := [name for name in queries if fnmatchcase(name, text)]:
            names += matching
        else:
            raise RmotifError(f"No batch matches {text!r}, and a pattern never selects a reference. {_listing(usable)}")
    return {name: states[name] for name in names}


def unknown_batch(connection: Connection, name: str) -> RmotifError:
    names = [known for (known,) in connection.execute("SELECT DISTINCT name FROM stored_batches ORDER BY 1").fetchall()]
    if name in names:
        return RmotifError(f"The batch {name!r} is unfinished. To go on, repeat the command that started it.")
    return RmotifError(f"There is no batch {name!r}. {_listing(names)}")


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _listing(names: list[str]) -> str:
    return f"The batches are: {listed(names)}." if names else "There are none."
