"""Which batch a command is about."""

from rmotif.api.base import REFERENCE
from rmotif.errors import RmotifError
from rmotif.store.connection import Connection
from rmotif.store.statements import statement


def choose_batch(connection: Connection, name: str | None) -> tuple[str, str]:
    """The name and state of the batch asked for, or else of the only one beside the reference."""
    states = dict(connection.execute(statement("reports/batch_states")).fetchall())
    queries = [batch for batch in states if batch != REFERENCE]
    listed = f"The batches are: {', '.join(states)}." if states else "The database has none yet."
    if name is None:
        if not queries:
            raise RmotifError("There is no batch with calls yet. Make one with `rmotif annotate FILE`.")
        if len(queries) > 1:
            raise RmotifError(f"Choose a batch with --batch. {listed}")
        name = queries[0]
    if name not in states:
        raise RmotifError(f"There is no batch {name!r}. {listed}")
    if states[name] == "unfinished":
        raise RmotifError(f"The batch {name!r} is unfinished. Run the command that was making it again to go on.")
    return name, states[name]
