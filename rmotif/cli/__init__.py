"""The command line: one module per command, each a thin layer over the API."""

# Each is a module of this package with a function `command`, or a Typer `group`.
COMMANDS = (
    "demo",
    "fetch",
    "load",
    "train",
    "annotate",
    "explain",
    "find",
    "pathways",
    "evaluate",
    "report",
    "export",
    "study",
    "sql",
    "info",
    "drop",
)
