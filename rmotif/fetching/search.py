"""A UniProt search, downloaded page by page into a folder from which an interrupted download goes on."""

import gzip
import json
import os
import re
import time
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urljoin, urlsplit

import requests

from rmotif.errors import RmotifError
from rmotif.fetching.client import BadAnswer, Client, Refused, excerpt
from rmotif.progress import Progress

UNIPROT = "https://rest.uniprot.org"
SWISS_PROT = "reviewed:true"
FIELDS = (
    "accession,reviewed,id,protein_name,gene_primary,organism_name,organism_id,lineage,lineage_ids,fragment,"
    "ec,cc_catalytic_activity,ft_act_site,ft_binding,xref_interpro,sequence"
)
_PAGE_SIZE = 500
_IN_UNIPARC = (
    " Since release 2026_02, most proteomes that are not reference proteomes are only in UniParc. If this one should "
    "have more proteins, download its FASTA from UniParc and `rmotif load` that."
)


@dataclass(frozen=True)
class Page:
    header: str
    rows: list[bytes]
    total: int
    release: str | None
    next_url: str | None


@dataclass
class State:
    """How far the download is. The file is valid up to `size` bytes."""

    next_url: str | None
    header: str | None = None
    total: int = 0
    release: str | None = None
    entries: int = 0
    size: int = 0


class _Outdated(RmotifError):
    """The pages so far and the server's next ones do not belong together."""


class Search:
    def __init__(self, base_url: str, query: str) -> None:
        self._query, self._endpoint = query, f"{base_url}/uniprotkb/search"
        self.location = f"{self._endpoint}?{urlencode({'query': query})}"
        # What to add to any message about an empty or short answer.
        self.if_short = _IN_UNIPARC if re.search(r"proteome\w*\s*:", query, re.IGNORECASE) else ""
        self._first_url = f"{self.location}&{urlencode({'format': 'tsv', 'fields': FIELDS, 'size': _PAGE_SIZE})}"

    def download(self, client: Client, file: Path, progress: Progress) -> State:
        """Bring `file` up to every entry of the result, as gzipped TSV."""
        state = _saved(file) or State(self._first_url)
        if state.entries:
            progress.note(f"Resuming the download at {state.entries:,} of {state.total:,} entries.")
        try:
            return self._go_on(client, file, state, progress)
        except _Outdated as reason:
            progress.note(f"{reason} Starting again.")
        try:
            return self._go_on(client, file, State(self._first_url), progress)
        except _Outdated as error:
            raise RmotifError(f"{error}{self.if_short}") from error

    def _go_on(self, client: Client, file: Path, state: State, progress: Progress) -> State:
        started = time.monotonic()
        # A finished download that was never loaded may be of an earlier release, so one page is always asked for.
        page = self._page(client, state if state.next_url else State(self._first_url), state)
        if not state.next_url:
            return state
        if not page.total:
            advice = f"Check it on UniProt's website.{self.if_short}"
            raise Refused(f"UniProt has no entries for the query {self._query!r}. {advice}")
        if page.next_url and page.rows:
            entries = page.total - state.entries - len(page.rows)
            seconds = (time.monotonic() - started) * entries / len(page.rows)
            left = f"{seconds / 60:,.0f} minutes" if seconds >= 90 else f"{max(seconds, 1):.0f} s"
            progress.note(f"{entries:,} more entries to download: about {left} left, at the speed of this page.")
        with progress.task("Downloading", page.total - state.entries, "entries") as advance:
            while True:
                _append(file, state, page)
                advance(len(page.rows))
                if not state.next_url:
                    return state
                page = self._page(client, state, state)

    def _page(self, client: Client, place: State, so_far: State) -> Page:
        assert place.next_url
        try:
            page = client.get(place.next_url, partial(self._understand, place))
        except Refused as error:
            if place.entries:
                raise _Outdated(f"The place in the result has expired ({error}).") from error
            raise
        if so_far.entries and (page.release, page.total, page.header) != (so_far.release, so_far.total, so_far.header):
            raise _Outdated(f"UniProt's result has changed, to {page.total:,} entries of release {page.release}.")
        return page

    def _understand(self, state: State, response: requests.Response, body: bytes) -> Page:
        """UniProt can report a failure as a sentence under status 200, even after some rows."""
        total = response.headers.get("x-total-results", "")
        rows = [row for row in body.splitlines() if row]
        header = rows.pop(0).decode(errors="replace") if rows and rows[0].startswith(b"Entry\t") else state.header
        strange = next((row for row in rows if header is None or row.count(b"\t") != header.count("\t")), None)
        if strange is not None:
            raise BadAnswer(f"the server sent {excerpt(strange)} instead of an entry")
        if not total.isdecimal():
            raise BadAnswer("the answer does not say how many entries there are (x-total-results)")
        is_framed = "content-length" in response.headers or "transfer-encoding" in response.headers
        if rows and not is_framed and not body.endswith(b"\n"):
            raise BadAnswer("the connection was cut in the middle of an entry")
        link = response.links.get("next", {}).get("url")
        return Page(header or "", rows, int(total), response.headers.get("x-uniprot-release"), self._next(link))

    def _next(self, link: str | None) -> str | None:
        """A mirror may pass on UniProt's own links. Requests go only to the server that the user named."""
        if link is None:
            return None
        target = urlsplit(urljoin(self._endpoint, link))
        return target.geturl() if target[:2] == urlsplit(self._endpoint)[:2] else f"{self._endpoint}?{target.query}"


def _append(file: Path, state: State, page: Page) -> None:
    entries = state.entries + len(page.rows)
    if entries > page.total or (not page.rows if page.next_url else entries < page.total):
        _record(file).unlink(missing_ok=True)
        raise _Outdated(f"UniProt announced {page.total:,} entries and sent {entries:,}.")
    lines = page.rows if state.entries else [page.header.encode(), *page.rows]
    file.parent.mkdir(parents=True, exist_ok=True)
    if not state.entries:
        _record(file).unlink(missing_ok=True)
    with file.open("ab") as stream:
        stream.truncate(state.size)
        state.size += stream.write(gzip.compress(b"".join(line + b"\n" for line in lines), compresslevel=3))
        stream.flush()
        os.fsync(stream.fileno())
    state.header, state.total, state.release = page.header, page.total, page.release
    state.entries, state.next_url = entries, page.next_url
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps(asdict(state)), encoding="utf-8")
    draft.replace(_record(file))


def _saved(file: Path) -> State | None:
    try:
        state = State(**json.loads(_record(file).read_text(encoding="utf-8")))
        return state if file.stat().st_size >= state.size else None
    except (OSError, ValueError, TypeError):
        return None


def _record(file: Path) -> Path:
    return file.with_suffix(".json")
