"""Users' text, made fit for formats that go line by line."""

import re


def one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
