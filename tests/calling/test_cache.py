import os
import shutil
import subprocess
import sys

import pytest

from rmotif.calling import cache
from rmotif.kernels import caches
from tests.running.helpers import QUERIES


@pytest.fixture
def folder(trained, tmp_path, monkeypatch):
    """The model's cache, made under a strict umask in a folder that a group shares."""
    (root := tmp_path / "shared").mkdir()
    root.chmod(0o2770)
    monkeypatch.setenv("RMOTIF_CACHE", str(root))
    before = os.umask(0o077)
    try:
        trained.annotate(QUERIES, store=False)
    finally:
        os.umask(before)
    return next(root.glob("*.rmotif-model"))


def test_the_group_can_read_it(folder):
    assert {file.stat().st_mode & 0o777 for file in folder.iterdir()} == {0o660}
    assert folder.stat().st_mode & 0o777 == 0o770


def test_damage_in_place_to_any_file_is_noticed_and_mended(trained, folder):
    model_id, calls = trained.info().model.model_id, trained.annotate(QUERIES, store=False).calls()
    for file in sorted(folder.iterdir()):
        whole, times = file.read_bytes(), file.stat()
        with file.open("r+b") as opened:
            opened.seek(len(whole) // 2)
            opened.write(bytes([whole[len(whole) // 2] ^ 0xFF]))
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert cache.read(model_id) is None
        file.write_bytes(whole)
    (largest := max(folder.iterdir(), key=lambda file: file.stat().st_size)).write_bytes(bytes(largest.stat().st_size))
    assert trained.annotate(QUERIES, store=False).calls().equals(calls)
    assert cache.read(model_id)


def test_a_copy_is_checked_once_and_a_warm_start_reads_nothing(trained, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("RMOTIF_CACHE", str(shutil.copytree(folder.parent, tmp_path / "copy")))
    model_id = trained.info().model.model_id
    assert cache.read(model_id)
    monkeypatch.setattr(cache, "_checksum", None)
    assert cache.read(model_id)


def test_a_temporary_folder_that_others_can_write_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("RMOTIF_CACHE", str(QUERIES / "no folder fits under a file"))
    *usual, private = caches.cache_roots()
    private.chmod(0o777)
    assert list(caches.cache_roots()) == usual


def test_kernels_need_no_writable_install_or_home_and_are_kept_by_processor(tmp_path):
    (tmp_path / "tiny.py").write_text(
        "from rmotif.kernels.compiler import kernel\n@kernel\ndef twice(n):\n    return 2 * n\n"
    )
    nowhere = str(tmp_path / "tiny.py" / "no folder fits under a file")
    environment = os.environ | {"NUMBA_CACHE_DIR": nowhere, "RMOTIF_CACHE": nowhere, "TMPDIR": str(tmp_path)}
    code = f"import sys; sys.path.append({str(tmp_path)!r}); from tiny import twice"
    code += "; print(twice(4), 'numba' in sys.modules)"
    for processor, printed in (({}, "8 True"), ({"NUMBA_CPU_NAME": "generic"}, "8 True"), ({}, "8 False")):
        assert (
            subprocess.check_output([sys.executable, "-c", code], env=environment | processor, text=True).strip()
            == printed
        )
    assert len(list(tmp_path.glob("rmotif-cache-*/kernels-*"))) == 2
