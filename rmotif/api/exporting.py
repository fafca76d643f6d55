"""The verb that writes other tools' formats."""

from pathlib import Path

from rmotif.api.base import REFERENCE, File, Verbs
from rmotif.api.reporting import annotated


class Exporting(Verbs):
    def export(
        self,
        what: str | None = None,
        output: File | None = None,
        *,
        format: str | None = None,
        batch: str | None = None,
        min_confidence: float | None = None,
        one_row_per_protein: bool = False,
        template: File | None = None,
        clade: int | str | None = None,
    ) -> None:
        """Write `calls`, `motifs`, `rules`, `transactions` or the `model` to a file, or else to standard output.

        The format follows the file's extension unless it is given, and `what` follows the format.
        """
        from rmotif.store.connection import connect
        from rmotif.writers import exports
        from rmotif.writers.destination import as_destination, open_output, refuse_to_replace

        destination = as_destination(output)
        what, format = exports.choose(what, destination, format)
        exports.check_options(
            what,
            batch=batch,
            min_confidence=min_confidence,
            one_row_per_protein=one_row_per_protein or None,
            template=template,
            clade=clade,
        )
        refuse_to_replace(destination, [self.path])
        if what == "calls":
            from rmotif.writers.calls import open_calls

            with (
                annotated(self, batch) as (connection, name),
                open_calls(
                    destination,
                    format,
                    min_confidence=min_confidence,
                    one_row_per_protein=one_row_per_protein,
                    template=Path(template).expanduser() if template else None,
                    inputs=exports.source_files(connection, name),
                    progress=self.progress,
                ) as writer,
            ):
                exports.calls(connection, name, writer)
            return
        with connect(self.path) as connection, open_output(destination) as file:
            if what == "motifs":
                exports.motifs(connection, file, format)
            elif what == "rules":
                exports.rules(connection, file, format, min_confidence)
            elif what == "transactions":
                exports.transactions(connection, file, batch or REFERENCE, clade)
            else:
                exports.model(connection, file)
