import pytest

from genrespark.corpus.folder import claim, load, store
from genrespark.errors import GenresparkError
from tests.corpus.corpora import snapshot, write


def publish(out, **contents):
    with claim(out, []) as folder:
        folder.discard_draft()
        for name, value in contents.items():
            store(f"{folder.draft}/{name}.json", value)
        folder.replace_with_draft()


@pytest.mark.parametrize(
    ("inputs", "out", "message"),
    [
        (["a"], "b", "did not write"),
        (["a/1.csv"], "b/2.csv", "is a file.*leave it out"),
        (["a"], "b/*.csv", "is a pattern"),
        (["a"], "a", "is in the output folder"),
        (["link/1.csv"], "a/.", "is in the output folder"),
        (["ours/subsets/news"], "ours", "is in the output folder"),
        (["a"], "ours/subsets/more", "part of the output"),
    ],
)
def test_a_folder_that_is_not_free_is_refused_untouched(tmp_path, inputs, out, message):
    write(tmp_path / "a/1.csv", b"text\n")
    write(tmp_path / "b/2.csv", b"text\n")
    (tmp_path / "link").symlink_to("a")
    publish(tmp_path / "ours", run=1)
    before = snapshot(tmp_path)
    with (
        pytest.raises(GenresparkError, match=message),
        claim(tmp_path / out, [tmp_path / p for p in inputs]),
    ):
        pass
    assert snapshot(tmp_path) == before


def test_a_second_run_is_refused_until_the_first_ends(tmp_path):
    with (
        claim(tmp_path, []),
        pytest.raises(GenresparkError, match="Another run"),
        claim(tmp_path, []),
    ):
        pass
    with claim(tmp_path, []) as folder:
        assert not folder.has_result


def test_a_run_that_writes_nothing_leaves_no_folder(tmp_path):
    with claim(tmp_path / "out", []):
        pass
    assert not list(tmp_path.iterdir())


def test_a_new_result_replaces_the_old_and_spares_what_others_put_there(tmp_path):
    publish(tmp_path, run=1, old=1)
    write(tmp_path / "notes.txt", b"mine")
    write(tmp_path / "subsets/mine/part-00000.parquet", b"mine")
    publish(tmp_path, run=2, new=2)
    names = {path.name for path in snapshot(tmp_path) if "_genrespark" not in path.parts}
    assert names == {"run.json", "new.json", "notes.txt", "part-00000.parquet"}
    assert (tmp_path / "run.json").read_text() == "2"


def test_state_from_a_later_release_is_refused(tmp_path):
    store(f"{tmp_path}/state.json", {"format_version": 2})
    with pytest.raises(GenresparkError, match="newer genrespark"):
        load(f"{tmp_path}/state.json", dict)
