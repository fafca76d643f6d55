"""A stand-in for UniProt on the loopback interface, which follows its documented paging and can misbehave."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from rmotif.fetching import client
from tests.readers.support import QUERIES
from tests.store.loading.conftest import blank_path, empty
from tests.store.loading.support import VOCABULARIES

__all__ = ["blank_path", "empty"]

HEADER = "Entry\tReviewed\tProtein names\tOrganism (ID)\tTaxonomic lineage (Ids)\tEC number\tSequence\n"
PAGE = 10


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        if url.path != "/uniprotkb/search":
            text = server.files.get(url.path[1:])
            return self.answer(404 if text is None else 200, text or "Not found")
        parameters = parse_qs(url.query)
        start = int(parameters.get("cursor", [0])[0])
        server.asked.append((parameters["query"][0], start))
        headers = {"x-total-results": len(server.rows) + server.missing, "x-uniprot-release": server.release}
        if start + PAGE < len(server.rows):
            link = f"{server.url}{url.path}?query={parameters['query'][0]}&fields=a,b&cursor={start + PAGE}"
            headers["Link"] = f'<{link}>; rel="next"'
        body = HEADER + "".join(server.rows[start : start + PAGE])
        faults = server.faults.get(start)
        fault = faults.pop(0) if faults else None
        if isinstance(fault, int):
            return self.answer(fault, "Not now", {"Retry-After": 7} if fault == 429 else {})
        if fault == "sentence":
            body = body[: body.rindex("\n", 0, -1)] + "\n\nError encountered when streaming data.\n"
        return self.answer(200, body, headers, cut=fault == "cut")

    def answer(self, status, text, headers=None, cut=False):
        self.send_response(status)
        for name, value in {"Content-Length": len(text), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text[: -9 if cut else None].encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def uniprot(monkeypatch):
    """Every fetch in these tests goes to this server. `faults` maps a page's first row to what its requests get."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.rows = [
            f"{name}\treviewed\tA name\t562\t2 (domain), 561 (genus)\t1.1.1.1\t{sequence}\n"
            for name, sequence in list(QUERIES.items())[:25]
        ]
        server.files, server.release, server.missing = dict(VOCABULARIES), "2026_01", 0
        server.faults, server.asked, server.pauses = {}, [], []
        monkeypatch.setenv("RMOTIF_MIRROR", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(client, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
