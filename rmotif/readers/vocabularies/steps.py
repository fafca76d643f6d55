"""A step of a pathway, as both kinds of definition yield it."""

from typing import NamedTuple


class Step(NamedTuple):
    """A row of the table `stored_steps`."""

    source: str
    pathway_id: str
    pathway: str
    part_of: str | None
    step: int
    step_name: str | None
    ecs: list[str]
    rhea_id: int | None = None
