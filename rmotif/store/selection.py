"""Which batch a command is about."""

from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
from rmotif.store.connection import Connection
from rmotif.store.statements import statement


def choose_batch(connection: Connection, name: str | None) -> tuple[str, str]:
    """The name and state of the batch asked for, or else of the only one beside the reference."""
    states = dict(connection.execute(statement("store/batch_states")).fetchall())
    queries = [batch for batch in states if batch != REFERENCE]
    if name is None:
        if not queries:
            raise RmotifError("There is no batch with calls yet. Make one with `rmotif annotate FILE`.")
        if len(queries) > 1:
            raise RmotifError(f"Choose a batch with --batch. The batches are: {', '.join(states)}.")
        name = queries[0]
    if states.get(name, "unfinished") == "unfinished":
        raise unknown_batch(connection, name)
    return name, states[name]


def unknown_batch(connection: Connection, name: str) -> RmotifError:
    names = [known for (known,) in connection.execute("SELECT DISTINCT name FROM stored_batches ORDER BY 1").fetchall()]
    if name in names:
        return RmotifError(f"The batch {name!r} is unfinished. To go on, repeat the command that started it.")
    listed = f"The batches are: {', '.join(names[:20])}{', ...' * (len(names) > 20)}." if names else "There are none."
    return RmotifError(f"There is no batch {name!r}. {listed}")
