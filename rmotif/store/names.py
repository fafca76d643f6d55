"""The names of a model's family members, kept beside the model so that they outlast its reference."""

from rmotif.constants import REFERENCE
from rmotif.store.connection import Connection
from rmotif.store.statements import statement


def refresh(connection: Connection) -> None:
    """Bring `member_names` in line with the model and the reference, within the caller's transaction."""
    fresh = connection.sql(statement("loading/member_names"), params={"batch": REFERENCE}).to_arrow_table()
    if not fresh.equals(connection.table("member_names").to_arrow_table()):
        connection.execute("DELETE FROM member_names")
        connection.from_arrow(fresh).insert_into("member_names")
