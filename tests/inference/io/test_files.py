import pytest

from handcue.inference import HandcueError
from handcue.inference.io import files


def test_only_what_holds_something_needs_force(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "backup.zip").write_text("x")
    for name in ("new", "empty"):
        files.refuse_overwrite(tmp_path / name, force=False)
    for path in (tmp_path / "backup.zip", tmp_path):
        files.refuse_overwrite(path, force=True)
        with pytest.raises(HandcueError, match="--force"):
            files.refuse_overwrite(path, force=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_as_editors_save_it(tmp_path, encoding):
    (path := tmp_path / "labels.csv").write_bytes("daumen hoch;größe 👍".encode(encoding))
    assert files.read_text(path) == "daumen hoch;größe 👍"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    files.write_atomically(path := tmp_path / "a.txt", b"old")
    with pytest.raises(KeyboardInterrupt), files.replacing(path) as aside:
        aside.write_bytes(b"ne")
        raise KeyboardInterrupt
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
