import datetime
import json

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from genrespark.corpus.inputs import read_table
from genrespark.corpus.values import fit
from tests.corpus.corpora import write

scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
)
keys = st.sampled_from(["a", "A", "b", "c.d"])
values = st.recursive(
    scalars | st.sampled_from(["", "007", "2024-01-02", "é"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


def without_nulls(value):
    """A value in a form that ignores absent fields, and tells true from 1."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [without_nulls(item) for item in value]
    return str(value).upper() if isinstance(value, bool) else value


@given(st.lists(st.dictionaries(keys, values), min_size=1, max_size=5))
def test_every_json_value_survives_in_its_column_or_the_extra_one(tmp_path_factory, records):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    table, _ = read_table([write(path, [{"text": "t", **record} for record in records])])
    found = table.drop_columns(["text", "id", "file", "position"]).to_pylist()
    restored = [
        (extra := json.loads(row.pop("genrespark_extra") or "{}"), row | extra)[1] for row in found
    ]
    assert without_nulls(restored) == without_nulls(records)
    assert len({name.lower() for name in table.column_names}) == table.num_columns


def test_dates_stay_strings_and_large_integers_stay_exact(tmp_path):
    record = {"text": "t", "day": "2024-01-02T03:04:05Z", "n": 2**62 + 1, "huge": 2**80 + 1}
    (row,) = read_table([write(tmp_path / "a.jsonl", [record])])[0].to_pylist()
    assert (row["day"], row["n"]) == (record["day"], record["n"])
    assert json.loads(row["genrespark_extra"]) == {"huge": 2**80 + 1}


def test_ours_take_a_prefix_on_a_clash_in_any_case(tmp_path):
    record = {"text": "t", "File": "theirs", "position": "first", "genrespark_position": 7}
    (row,) = read_table([write(tmp_path / "a.parquet", [record])])[0].to_pylist()
    assert row.items() >= record.items()
    assert row["genrespark_file"].endswith("a.parquet")
    assert row["genrespark_genrespark_position"] == 0


def test_integer_ids_stay_integers_unless_other_files_have_strings(tmp_path):
    path = write(tmp_path / "a.parquet", [{"id": i, "text": "t"} for i in (5, 5, None)])
    first, second, made = read_table([path])[0]["id"].to_pylist()
    assert (first, second) == (5, 5) and made < 0
    write(tmp_path / "b.csv", b"id,text\n007,t\n")
    assert read_table([tmp_path])[0]["id"].to_pylist() == ["5", "5", f"{path}#2", "007"]


def test_nanoseconds_that_spark_cannot_read_are_kept_beside_the_microseconds():
    fitted, misfits = fit(pa.array([1000, 2001], pa.timestamp("ns")), pa.timestamp("us"))
    assert fitted.to_pylist() == [datetime.datetime(1970, 1, 1, microsecond=n) for n in (1, 2)]
    assert list(misfits) == [1] and misfits[1].nanosecond == 1
