from pathlib import Path

import pytest

from genrespark.corpus.listing import list_inputs
from tests.corpus.corpora import write


def touch(folder, *names):
    for name in names:
        write(folder / name, b"x")


def names(listing, root):
    return [str(Path(file.path).relative_to(root)) for file in listing.files]


def test_stray_files_are_skipped_by_name(tmp_path):
    stray = ["README.txt", "notes.pdf", "_SUCCESS", ".a.parquet.crc", "b.jsonl.tmp"]
    touch(tmp_path, "a.parquet", "sub/B.JSON.GZ", "_temporary/0/c.parquet", *stray)
    listing = list_inputs([tmp_path])
    assert names(listing, tmp_path) == ["a.parquet", "sub/B.JSON.GZ"]
    assert {Path(path).name for path in listing.skipped} == {*stray, "_temporary"}


def test_a_file_that_is_named_is_read_even_if_it_looks_stray(tmp_path):
    touch(tmp_path, "README.txt", "_a.csv")
    listing = list_inputs([tmp_path, tmp_path / "README.txt", tmp_path / "_a.csv"])
    assert (names(listing, tmp_path), listing.skipped) == (["README.txt", "_a.csv"], {})


def test_a_file_is_listed_once_however_it_is_reached(tmp_path):
    touch(tmp_path, "day/z.csv")
    (tmp_path / "day/latest.csv").symlink_to("z.csv")
    (tmp_path / "day/loop").symlink_to(tmp_path)
    (tmp_path / "again").symlink_to("day")
    listing = list_inputs([tmp_path, tmp_path / "day/z.csv", tmp_path / "again", f"{tmp_path}/*/*"])
    assert names(listing, tmp_path) == ["day/z.csv"]


def test_a_link_gives_the_format_of_a_target_without_an_ending(tmp_path):
    touch(tmp_path, "blobs/3fa9")
    (tmp_path / "train.parquet").symlink_to("blobs/3fa9")
    assert [file.format for file in list_inputs([tmp_path / "train.parquet"]).files] == ["parquet"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.csv", ["a[1].csv", "b.csv"]),
        ("a[1].csv", ["a[1].csv"]),
        ("**/*.tsv", ["x/c.tsv", "x/y/d.tsv"]),
        ("?/y", ["x/y/d.tsv"]),
        ("*.wet", []),
    ],
)
def test_globs_match_as_in_a_shell(tmp_path, pattern, expected):
    touch(tmp_path, "a[1].csv", "b.csv", "x/c.tsv", "x/y/d.tsv")
    listing = list_inputs([f"{tmp_path}/{pattern}"])
    assert names(listing, tmp_path) == expected
    assert bool(listing.missing) == (not expected)


def test_partition_folders_give_columns_with_their_values_unchanged(tmp_path):
    touch(tmp_path, "year=2024/site=007/a.csv", "year=__HIVE_DEFAULT_PARTITION__/site=a%2Fb/a.csv")
    expected = [{"year": 2024, "site": "007"}, {"year": None, "site": "a/b"}]
    assert [file.fields for file in list_inputs([tmp_path]).files] == expected
    assert list_inputs([tmp_path / "year=2024/site=007"]).files[0].fields == expected[0]


def test_outputs_inside_an_input_folder_are_not_input(tmp_path):
    touch(tmp_path, "a.csv", "out/b.csv", "old/_genrespark/model", "old/subsets/news/c.parquet")
    listing = list_inputs([tmp_path], exclude=str(tmp_path / "out"))
    assert names(listing, tmp_path) == ["a.csv"]
    assert len(list_inputs([tmp_path / "old/subsets/news"]).files) == 1


def test_a_table_that_keeps_old_versions_is_not_read_as_a_folder(tmp_path):
    touch(tmp_path, "part-0.parquet", "_delta_log/0.json")
    listing = list_inputs([tmp_path])
    assert not listing.files and "Delta table" in listing.skipped[str(tmp_path)]


@pytest.mark.parametrize("arguments", [["."], ["news", "blog"], ["*/*.txt", "*/*/*.txt"]])
def test_a_folder_of_texts_gives_their_label(tmp_path, arguments):
    touch(tmp_path, "blog/a.txt", "news/b.txt")
    listing = list_inputs([tmp_path / name for name in arguments], label_column="genre")
    assert [file.fields for file in listing.files] == [{"genre": "blog"}, {"genre": "news"}]
