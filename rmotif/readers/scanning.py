"""Kernels that walk XML and JSON, check their nesting, and note where the wanted values are. They build nothing.

Both take the text, the tree of wanted paths, the path of a record, a stack that lasts from call to call, and room for
the nodes that they find. They return how many bytes, lines and nodes make up whole records, and the line of a fault or
-1. The next call starts with the bytes that are left.
"""

import numpy as np

from rmotif.kernels.compiler import kernel

# The columns of the tree. The children of a path are the rows from its FIRST up to its END.
FIRST, END, NAME, CHILD = range(4)
ANY_NAME = 0
# The columns of the nodes.
PATH, START, STOP, LINE = range(4)
# The columns of the stack, after PATH. Its first row stands for the document, and its last keeps the state.
_MARK, _NODE = 1, 2
MOST_DEPTH = 256

_UNWANTED = -1
_NEWLINE, _SPACE, _QUOTE, _APOSTROPHE, _BACKSLASH, _SLASH = b"\n \"'\\/"
_LESS, _GREATER, _EQUALS, _BANG, _QUERY, _DASH, _COLON, _COMMA, _AT = b"<>=!?-:,@"
_OBJECT, _OBJECT_END, _ARRAY, _ARRAY_END, _ZERO, _NINE, _TRUE, _FALSE, _NULL, _NAN = b"{}[]09tfnN"
_VALUE, _FIRST_VALUE, _KEY, _FIRST_KEY, _SEPARATOR, _NEXT = range(6)  # What JSON has next.
_BASE = 1_000_003


def hashed(name: str) -> int:
    """As the kernels hash a name."""
    code = 0
    for byte in name.encode():
        code = code * _BASE + byte
    return (code + 2**63) % 2**64 - 2**63


@kernel
def _child(tree: np.ndarray, parent: int, name: int) -> int:
    if parent != _UNWANTED:
        for row in range(tree[parent, FIRST], tree[parent, END]):
            if tree[row, NAME] == name or tree[row, NAME] == ANY_NAME:
                return tree[row, CHILD]
    return _UNWANTED


@kernel
def _note(nodes: np.ndarray, count: int, path: int, start: int, stop: int, line: int) -> int:
    if path == _UNWANTED:
        return count
    nodes[count, PATH], nodes[count, START], nodes[count, STOP], nodes[count, LINE] = path, start, stop, line
    return count + 1


@kernel
def _past_spaces(text: np.ndarray, at: int, line: int) -> tuple[int, int]:
    while at < len(text) and text[np.uint64(at)] <= _SPACE:
        line += text[np.uint64(at)] == _NEWLINE
        at += 1
    return at, line


@kernel
def _up_to(text: np.ndarray, at: int, line: int, byte: int) -> tuple[int, int]:
    while at < len(text) and text[np.uint64(at)] != byte:
        line += text[np.uint64(at)] == _NEWLINE
        at += 1
    return at, line


@kernel
def _past_name(text: np.ndarray, at: int, opening: int) -> tuple[int, int]:
    """With the hash of the name without its namespace."""
    name = opening
    while at < len(text):
        byte = text[np.uint64(at)]
        if byte <= _SPACE or _LESS <= byte <= _GREATER or byte == _SLASH:
            break
        name = opening if byte == _COLON else name * _BASE + byte
        at += 1
    return at, name


@kernel
def scan_xml(
    text: np.ndarray, tree: np.ndarray, record: int, stack: np.ndarray, nodes: np.ndarray
) -> tuple[int, int, int, int]:
    """An element's node spans its content. Records are looked for at any depth."""
    size, depth = len(text), stack[-1, 0]
    at = line = count = 0
    whole = (0, 0, 0)
    while True:
        is_outside = stack[depth, PATH] == 0
        if is_outside:
            whole, stack[-1, 0] = (at, line, count), depth
        at, line = _past_spaces(text, at, line)
        if is_outside and depth <= 1 and at < size and text[at] != _LESS:
            return *whole, line
        tag, line = _up_to(text, at, line, _LESS)
        if tag + 2 >= size:
            return *whole, -1
        kind = text[tag + 1]

        if kind == _SLASH:
            at, name = _past_name(text, tag + 2, 0)
            at, line = _past_spaces(text, at, line)
            if at == size:
                return *whole, -1
            if depth == 0 or text[at] != _GREATER or name != stack[depth, _MARK]:
                return *whole, line
            if stack[depth, PATH] >= record:
                nodes[stack[depth, _NODE], STOP] = tag
            depth -= 1
        elif kind in (_BANG, _QUERY):
            mark = _QUERY if kind == _QUERY else _DASH if text[tag + 2] == _DASH else _ARRAY_END
            if mark == _ARRAY_END and text[tag + 2] != _ARRAY:  # A DOCTYPE, which could declare entities.
                return *whole, line
            at, line = _up_to(text, tag + 2, line, _GREATER)
            while at < size and not (text[at - 1] == mark and (kind == _QUERY or text[at - 2] == mark)):
                at, line = _up_to(text, at + 1, line, _GREATER)
            if at == size:
                return *whole, -1
        else:
            at, name = _past_name(text, tag + 1, 0)
            if at == tag + 1 or depth == MOST_DEPTH:
                return *whole, line
            path, node = _child(tree, stack[depth, PATH], name), count
            count = _note(nodes, count, path, at, at, line)
            at, line = _past_spaces(text, at, line)
            while at < size and text[at] != _GREATER and text[at] != _SLASH:
                at, attribute = _past_name(text, at, _AT)
                equals, line = _past_spaces(text, at, line)
                quote, line = _past_spaces(text, equals + 1, line)
                if quote >= size:
                    return *whole, -1
                if text[equals] != _EQUALS or (text[quote] != _QUOTE and text[quote] != _APOSTROPHE):
                    return *whole, line
                at, line = _up_to(text, quote + 1, line, text[quote])
                count = _note(nodes, count, _child(tree, path, attribute), quote + 1, at, line)
                at, line = _past_spaces(text, at + 1, line)
            is_empty = at < size and text[at] == _SLASH
            at += is_empty
            if at >= size:
                return *whole, -1
            if text[at] != _GREATER:
                return *whole, line
            if path != _UNWANTED:
                nodes[node, START] = nodes[node, STOP] = at + 1
            if not is_empty:
                depth += 1
                stack[depth, PATH] = 0 if is_outside and path == _UNWANTED else path
                stack[depth, _MARK], stack[depth, _NODE] = name, node
        at += 1


@kernel
def scan_json(
    text: np.ndarray, tree: np.ndarray, record: int, stack: np.ndarray, nodes: np.ndarray
) -> tuple[int, int, int, int]:
    """An array's items have the array's path, and null is no node. Several documents may follow each other."""
    size, depth, expected, path = len(text), stack[-1, 0], stack[-1, 1], stack[-1, 2]
    at = line = count = record_depth = 0
    whole = (0, 0, 0)
    while True:
        if record_depth == 0:
            whole, stack[-1, 0], stack[-1, 1], stack[-1, 2] = (at, line, count), depth, expected, path
        start, line = _past_spaces(text, at, line)
        if start == size:
            return *whole, -1
        byte, at, within = text[start], start + 1, stack[depth, _MARK]
        wants_value = expected <= _FIRST_VALUE

        if byte == _QUOTE and expected <= _FIRST_KEY and depth:
            while at < size and text[np.uint64(at)] != _QUOTE:
                if text[np.uint64(at)] == _BACKSLASH:
                    at += 1
                elif text[np.uint64(at)] == _NEWLINE:
                    return *whole, line
                at += 1
            if at >= size:
                return *whole, -1
            if wants_value:
                count, expected = _note(nodes, count, path, start + 1, at, line), _NEXT
            else:
                path, expected = stack[depth, PATH], _SEPARATOR
                if path != _UNWANTED:
                    name = 0
                    for place in range(start + 1, at):
                        name = name * _BASE + text[place]
                    path = _child(tree, path, name)
            at += 1
        elif byte == _COLON and expected == _SEPARATOR:
            expected = _VALUE
        elif byte == _COMMA and expected == _NEXT:
            path, expected = stack[depth, PATH], _KEY if within == _OBJECT_END else _VALUE
        elif byte in (_OBJECT, _ARRAY) and wants_value and depth < MOST_DEPTH:
            depth += 1
            stack[depth, PATH], stack[depth, _MARK] = path, _OBJECT_END if byte == _OBJECT else _ARRAY_END
            expected = _FIRST_KEY if byte == _OBJECT else _FIRST_VALUE
            if byte == _OBJECT:
                count = _note(nodes, count, path, at, at, line)
                if path == record:
                    record_depth = depth
        elif byte == within and depth and expected in (_NEXT, _FIRST_KEY, _FIRST_VALUE):
            if depth == record_depth:
                record_depth = 0
            depth -= 1
            path, expected = stack[depth, PATH], _NEXT if depth else _VALUE
        elif wants_value and depth and (_ZERO <= byte <= _NINE or byte in (_DASH, _TRUE, _FALSE, _NULL, _NAN)):
            while at < size and text[at] > _SPACE and text[at] not in (_COMMA, _OBJECT_END, _ARRAY_END, _QUOTE, _COLON):
                at += 1
            if at == size:
                return *whole, -1
            count, expected = _note(nodes, count, _UNWANTED if byte == _NULL else path, start, at, line), _NEXT
        else:
            return *whole, line
