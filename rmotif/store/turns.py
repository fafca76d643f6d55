"""Taking turns on a database. DuckDB lets in either one writer or many readers, and makes none of them wait.

A command that writes has a folder beside the file until it ends. One lock there keeps other writers waiting. Another
is held by whoever is next to open the file, so that neither readers nor the writer can starve the other side.
"""

import logging
import os
import platform
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from rmotif.errors import RmotifError
from rmotif.interrupts import stop_if_interrupted

Opened = TypeVar("Opened")

_SECONDS_BETWEEN_TRIES = 0.02
_SECONDS_OF_A_TURN = 1.0  # How long anyone keeps others from trying, and waits in silence.
_SECONDS_FOR_OTHER_PROGRAMS = 3.0  # A reader gives up on a connection that may stay open for days.
_users: list[tuple[Path, int]] = []  # The files that this process uses, each with the thread.
_writers: dict[Path, int] = {}


class Busy(Exception):
    """The file is open in another process, whose id may be unknown, or in this one."""

    def __init__(self, process: int | None) -> None:
        self.process = process


def work_folder(path: Path) -> Path:
    return Path(f"{path.resolve()}.writing")


@contextmanager
def using(path: Path) -> Iterator[None]:
    """Tells this process's other threads that waiting for the file is of use."""
    _users.append(user := (path.resolve(), threading.get_ident()))
    try:
        yield
    finally:
        _users.remove(user)


@contextmanager
def sole_writer(path: Path, *, wait: bool = True) -> Iterator[Path]:
    """Gives a folder for the writer's temporary files, cleared of what a killed one has left."""
    folder, started, told = work_folder(path), time.monotonic(), None
    if _writers.get(folder) == threading.get_ident():
        raise _open_here(path)
    if path.is_file() and not os.access(path, os.W_OK):
        raise RmotifError(f"Cannot write {path}: it is read-only. `annotate --no-store` only reads it.")
    while not (lock := _claim(path, folder)):
        if not wait:
            raise Busy(None)
        if time.monotonic() - started > _SECONDS_OF_A_TURN and (writer := _writer(folder)) and writer != told:
            _say(f"Waiting for {(told := writer)}, which is writing to {path}.")
        _pause(5)
    _writers[folder] = threading.get_ident()
    try:
        lock.truncate(0)
        lock.write(f"{_described(os.getpid(), sys.argv)} on {platform.node()}".encode(errors="replace"))
        (folder / "turn").touch()
        shutil.rmtree(folder / "files", ignore_errors=True)
        (folder / "files").mkdir(exist_ok=True)
        for entry in (folder, *folder.iterdir()):  # Whoever may write the database may take over after a kill.
            with suppress(OSError):
                shutil.copymode(folder.parent if entry.is_dir() else path, entry)
        yield folder / "files"
    finally:
        del _writers[folder]
        if os.name == "nt":  # An open file cannot be deleted there, which also protects the next writer's.
            lock.close()
        with lock:
            shutil.rmtree(folder / "files", ignore_errors=True)
            with suppress(OSError):
                (folder / "turn").unlink(missing_ok=True)
                (folder / "writer").unlink()
                folder.rmdir()


def in_turn(path: Path, attempt: Callable[[], Opened], *, is_writer: bool) -> Opened:
    """Repeat an attempt to open the file for as long as it is Busy."""
    folder, started, told = work_folder(path), time.monotonic(), None
    while True:
        with _next_in_line(folder):
            until = time.monotonic() + _SECONDS_OF_A_TURN
            while True:
                try:
                    return attempt()
                except Busy as busy:
                    process = busy.process
                if time.monotonic() > until:
                    break
                _pause()
        if process == os.getpid():
            if not any(file == path.resolve() and thread != threading.get_ident() for file, thread in _users):
                raise _open_here(path)
            holder = "another thread of this program"
        else:
            holder = _described(process) if process else _writer(folder) or "another process"
            if not (is_writer or _writer(folder)):
                if time.monotonic() - started < _SECONDS_FOR_OTHER_PROGRAMS:
                    continue
                raise RmotifError(
                    f"{path} is locked by another process: {holder}. Close its connection, or have it connect with "
                    "read_only=True."
                )
        if holder != told:
            _say(f"Waiting for {(told := holder)} to close {path}.")
        _pause(25)


@contextmanager
def _next_in_line(folder: Path) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):  # Without a writer there is no line.
            file = stack.enter_context(_opened(folder / "turn"))
            until = time.monotonic() + _SECONDS_OF_A_TURN
            while not _lock(file) and time.monotonic() < until:
                _pause()
        yield


def _claim(path: Path, folder: Path) -> BinaryIO | None:
    try:
        with ExitStack() as unless_claimed:
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):  # The last writer is removing the folder, or has removed this file.
                lock = unless_claimed.enter_context((folder / "writer").open("ab", buffering=0))
                if _lock(lock) and os.path.samestat(os.fstat(lock.fileno()), (folder / "writer").stat()):
                    unless_claimed.pop_all()
                    return lock
    except _NoLocks as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise without_locks(path, str(error)) from error
    except OSError as error:
        raise RmotifError(f"Cannot write {path}: {error.strerror}, in {folder.parent}.") from error
    return None


def _writer(folder: Path) -> str | None:
    """Who is writing, if anyone."""
    with suppress(OSError), _opened(folder / "writer") as file:
        if not _lock(file):
            with suppress(OSError):
                return file.read().decode(errors="replace") or "another rmotif"
            return "another rmotif"
    return None


def _opened(file: Path) -> BinaryIO:
    """NFS locks only files that are open for writing."""
    return file.open("r+b" if os.access(file, os.W_OK) else "rb")


class _NoLocks(OSError):
    pass


def _lock(file: BinaryIO) -> bool:
    """Until the file is closed. False if someone else has it."""
    import portalocker  # A reader that meets no writer does without.

    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    except portalocker.LockException as error:
        raise _NoLocks(getattr(error.__cause__, "strerror", None) or str(error)) from error
    return True


def without_locks(path: Path, reason: str) -> RmotifError:
    return RmotifError(
        f"Cannot lock {path}: its file system does not support locks ({reason}). Keep the database on a local disk, "
        "or mount this one with locking, such as Lustre's `flock` option."
    )


def _open_here(path: Path) -> RmotifError:
    return RmotifError(f"{path} is open elsewhere in this program. Close that connection first.")


def _described(process: int, words: list[str] | None = None) -> str:
    if words is None:
        import psutil

        with suppress(psutil.Error):
            words = psutil.Process(process).cmdline()
    command = " ".join(" ".join([Path(words[0]).name, *words[1:]]).split()) if words else ""
    return f"process {process}" + (f" (`{command[:100]}{'...' * (len(command) > 100)}`)" if command else "")


def _pause(times: int = 1) -> None:
    time.sleep(times * _SECONDS_BETWEEN_TRIES)
    stop_if_interrupted()


def _say(message: str) -> None:
    """This reaches standard error even from the API, where a silent wait would look like a hang."""
    logging.getLogger("rmotif").warning(message)
