import pytest

from genrespark.corpus import files
from genrespark.errors import GenresparkError


def test_bytes_come_back_and_leave_no_draft(tmp_path):
    path = tmp_path / "new folder" / "model.gz"
    files.write_bytes(path, b"first")
    files.write_bytes(path, b"second")
    assert files.read_bytes(path) == path.read_bytes() == b"second"
    assert list(path.parent.iterdir()) == [path]
    assert files.exists(path) and not files.exists(tmp_path / "other")


def test_a_failed_write_names_the_path_and_leaves_no_draft(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(GenresparkError, match=r"Cannot write .*folder: is a directory"):
        files.write_bytes(tmp_path / "folder", b"data")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GenresparkError, match=r"Cannot read .*absent: no such file"):
        files.read_bytes(tmp_path / "absent")


def test_every_spelling_of_a_path_is_one(tmp_path, monkeypatch):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    monkeypatch.chdir(tmp_path)
    spellings = ["real/a", "./link/a", "real/../real//a", f"file://{tmp_path}/real/a"]
    assert {files.normalise(path) for path in spellings} == {f"{tmp_path}/real/a"}
    assert files.normalise("s3a://bucket//crawl/") == "s3://bucket/crawl"


def test_keys_in_a_path_are_refused_and_not_repeated():
    with pytest.raises(GenresparkError, match="AWS_ACCESS_KEY_ID") as error:
        files.normalise("s3://name:very/secret@bucket/crawl")
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(("path", "cause"), [("", "empty"), ("ftp://host/a", "not supported")])
def test_an_unusable_path_is_refused(path, cause):
    with pytest.raises(GenresparkError, match=cause):
        files.normalise(path)
