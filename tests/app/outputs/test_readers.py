"""A plain file stands in for the device. tests/devices has the real one."""

import mmap
import subprocess
import sys
from contextlib import closing

import pytest

from handcue.app.outputs import readers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="loopback devices are Linux's")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "SEARCH_SECONDS", 0)
    monkeypatch.setattr(readers, "READ_SECONDS", 600)
    (tmp_path / "video").write_bytes(bytes(4096))
    return tmp_path / "video"


@pytest.fixture
def watch(path):
    with path.open("r+b", buffering=0) as own:
        yield lambda: closing(readers.Readers(path, own.fileno()))


def test_only_mapping_or_reading_counts(path, watch):
    with watch() as watched:
        with path.open("r+b", buffering=0) as file:
            assert not any(watched.are_streaming() for _ in range(4))
            with mmap.mmap(file.fileno(), 0):
                assert watched.are_streaming()
            assert not watched.are_streaming()
            file.read(1)
            assert watched.are_streaming()
        assert not watched.are_streaming()


@pytest.mark.parametrize("has_watches", [True, False])
def test_a_program_that_streamed_before_the_start_is_found(path, watch, monkeypatch, has_watches):
    def refuse():
        raise OSError("the limit is reached")

    if not has_watches:
        monkeypatch.setattr("inotify_simple.INotify", refuse)
    script = "import mmap, sys; f = open(sys.argv[1], 'r+b'); m = mmap.mmap(f.fileno(), 0); print(); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-uc", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with watch() as watched:
            assert watched.are_streaming()
            other.communicate()
            assert not watched.are_streaming()
