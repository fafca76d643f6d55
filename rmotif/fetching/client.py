"""HTTP requests that are tried again, with growing pauses, until an answer arrives whole and makes sense."""

from collections.abc import Callable
from time import sleep
from typing import TypeVar

import requests

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.version import __version__

Result = TypeVar("Result")

PAUSES = (0.5, 1, 2, 4, 8, 16)
MAX_BODY_BYTES = 256 << 20
_LONGEST_PAUSE = 300
_TIMEOUTS = (15, 120)  # To connect, and between bytes.
_PASSING = {408, 429, 500, 502, 503, 504}


class BadAnswer(Exception):
    """Status 200 with a body that is not what was asked for. It is worth asking again."""


class Refused(RmotifError):
    """The server will not answer this request, however often it is asked."""


class Client:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"rmotif/{__version__}"

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, understand: Callable[[requests.Response, bytes], Result]) -> Result:
        """`understand` turns a response and its body into the result, or raises BadAnswer."""
        place = url.partition("?")[0]
        for pause in (*PAUSES, None):
            asked = 0
            try:
                with self._session.get(url, timeout=_TIMEOUTS, stream=True) as response:
                    if response.status_code == 200:
                        return understand(response, _body(response))
                    problem = f"HTTP {response.status_code} {response.reason}"
                    if response.status_code not in _PASSING:
                        raise Refused(f"{place} answered {problem}: {excerpt(_body(response))}")
                    retry_after = response.headers.get("Retry-After", "")
                    asked = min(int(retry_after), _LONGEST_PAUSE) if retry_after.isdecimal() else 0
            except BadAnswer as error:
                problem = str(error)
            except requests.Timeout:
                problem = "no answer in time"
            except requests.RequestException as error:
                problem = f"the connection failed or was cut ({type(error).__name__})"
            if pause is not None:
                self._progress.note(f"{place}: {problem}. Trying again in {max(pause, asked):g} s.")
                sleep(max(pause, asked))
        raise RmotifError(f"Gave up on {place} after {len(PAUSES) + 1} tries: {problem}.")


def excerpt(body: bytes) -> str:
    return repr(" ".join(body[:2000].decode(errors="replace").split())[:300])


def _body(response: requests.Response) -> bytes:
    body = bytearray()
    for piece in response.iter_content(1 << 20):
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise Refused(f"{response.url} sent more than the limit of {MAX_BODY_BYTES >> 20} MB in one answer.")
    return bytes(body)
