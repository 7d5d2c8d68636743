import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.corpus import reading
from genrespark.corpus.inputs import Batch, Columns, DamagedFile, open_corpus, read_piece
from genrespark.corpus.listing import InputFile
from genrespark.corpus.pieces import LARGEST_PIECE, plan_pieces, weight_of
from genrespark.corpus.records import BATCH_BYTES
from tests.corpus.corpora import documents, json_lines, write


def items(path, **sizes):
    corpus = open_corpus([path])
    pieces = plan_pieces(corpus.files, 4, **sizes)
    return pieces, [item for piece in pieces for item in read_piece(piece, corpus.columns)]


@given(st.lists(st.integers(0, 10**8), max_size=60), st.integers(1, 64))
def test_every_file_is_in_one_piece_of_bounded_size(sizes, cores):
    inputs = [InputFile(f"/{i}.csv", size, 0, "csv") for i, size in enumerate(sizes)]
    pieces = plan_pieces(inputs, cores)
    assert [part.file for piece in pieces for part in piece.parts] == inputs
    assert all(p.weight <= LARGEST_PIECE + max(map(weight_of, inputs)) for p in pieces)


def test_twenty_thousand_small_files_make_few_pieces():
    inputs = [InputFile(f"/{i}.txt", 3000, 0, "txt") for i in range(20_000)]
    assert 2 <= len(plan_pieces(inputs, 2)) <= 20


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.jsonl", {}), ("a.parquet", {"row_group_size": 70}), ("a.parquet", {})],
)
def test_a_large_file_is_split_and_every_record_keeps_its_position(tmp_path, name, options):
    records = documents(900)
    contents = b"\xef\xbb\xbf" + json_lines(records) if name == "a.jsonl" else records
    pieces, batches = items(write(tmp_path / name, contents, **options), smallest=5000)
    assert len(pieces) >= 4
    assert [i for batch in batches for i in batch.ids.to_pylist()] == [r["id"] for r in records]
    assert [p for batch in batches for p in batch.positions] == list(range(900))


def test_a_batch_spans_small_files(tmp_path):
    for i in range(30):
        write(tmp_path / f"{i:02}.{['parquet', 'jsonl'][i // 10 % 2]}", documents(2, f"f{i}-"))
    _, (batch,) = items(tmp_path)
    assert batch.ids.to_pylist() == [f"f{i}-{j}" for i in range(30) for j in range(2)]
    assert batch.positions.tolist() == [0, 1] * 30
    assert len(set(batch.files.to_pylist())) == 30


@pytest.mark.parametrize("short_rows_first", [0, 5000])
def test_batches_are_bounded_in_bytes_though_the_footer_says_little(tmp_path, short_rows_first):
    texts = ["Hi."] * short_rows_first + ["word " * 44_000] * 300
    _, batches = items(write(tmp_path / "a.parquet", pa.table({"text": texts})))
    assert sum(map(len, batches)) == len(texts)
    assert max(batch.texts.nbytes for batch in batches) <= 2 * BATCH_BYTES


def test_only_the_columns_asked_for_are_read_from_parquet(tmp_path):
    path = write(tmp_path / "a.parquet", [{"text": "a", "Genre": "news", "html": "<p>"}])
    corpus = open_corpus([path], Columns(others=("genre",), only=True))
    (batch,) = read_piece(corpus.pieces(1)[0], corpus.columns)
    assert corpus.schema.names == ["text", "genre"]
    assert batch.strings("genre").to_pylist() == ["news"]


def test_a_file_too_large_to_hold_back_still_gives_all_its_rows_or_none(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_HELD_BYTES", 1000)
    write(tmp_path / "a.jsonl.gz", documents(4000))
    cut = write(tmp_path / "b.jsonl.gz", documents(4000))
    cut.write_bytes(cut.read_bytes()[:-20])
    _, found = items(tmp_path)
    assert sum(len(item) for item in found if isinstance(item, Batch)) == 4000
    assert [item.file for item in found if isinstance(item, DamagedFile)] == [str(cut)]


def test_a_file_that_grows_after_it_was_listed_waits_for_the_next_run(tmp_path):
    corpus = open_corpus([write(tmp_path / "a.jsonl", documents(2))])
    write(tmp_path / "a.jsonl", documents(3))
    (damage,) = read_piece(corpus.pieces(1)[0], corpus.columns)
    assert damage.passing and "changed" in damage.cause
