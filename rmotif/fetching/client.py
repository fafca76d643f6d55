"""HTTP requests that are tried again, with growing pauses, until an answer arrives whole and makes sense."""

from collections.abc import Callable
from contextlib import suppress
from time import sleep
from typing import TypeVar

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.version import __version__

Result = TypeVar("Result")

MAX_BODY_BYTES = 256 << 20
_TIMEOUTS = (15, 120)  # To connect, and between bytes.
# Applied here and not in an adapter, which would see only the headers: a body can be cut, or be an error's text.
_POLICY = Retry(total=6, backoff_factor=0.5, status_forcelist=(408, 429, 500, 502, 503, 504), retry_after_max=300)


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
        place, retry = url.partition("?")[0], _POLICY
        while True:
            asked = None
            try:
                with self._session.get(url, timeout=_TIMEOUTS, stream=True) as response:
                    if response.status_code == 200:
                        return understand(response, _body(response))
                    problem = f"HTTP {response.status_code} {response.reason}"
                    if not retry.is_retry("GET", response.status_code):
                        raise Refused(f"{place} answered {problem}: {excerpt(_body(response))}")
                    with suppress(InvalidHeader):
                        asked = retry.get_retry_after(response.raw)
            except BadAnswer as error:
                problem = str(error)
            except requests.Timeout:
                problem = "no answer in time"
            except requests.RequestException as error:
                problem = f"the connection failed or was cut ({type(error).__name__})"
            try:
                retry = retry.increment()
            except MaxRetryError:
                raise RmotifError(f"Gave up on {place} after {len(retry.history) + 1} tries: {problem}.") from None
            pause = max(asked or 0, retry.get_backoff_time(), retry.backoff_factor)
            self._progress.note(f"{place}: {problem}. Trying again in {pause:g} s.")
            sleep(pause)


def excerpt(body: bytes) -> str:
    return repr(" ".join(body[:2000].decode(errors="replace").split())[:300])


def _body(response: requests.Response) -> bytes:
    body = bytearray()
    for piece in response.iter_content(1 << 20):
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise Refused(f"{response.url} sent more than the limit of {MAX_BODY_BYTES >> 20} MB in one answer.")
    return bytes(body)
