import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from genrespark.corpus import writer
from genrespark.corpus.writer import ParquetWriter
from genrespark.errors import GenresparkError
from tests.corpus.corpora import documents, snapshot

TABLE = pa.Table.from_pylist(documents(50))


def test_nothing_is_seen_before_it_is_published_and_large_outputs_roll_over(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_HELD_BYTES", 1000)
    monkeypatch.setattr(writer, "_FILE_BYTES", 1000)
    with ParquetWriter(f"{tmp_path}/out", "a", f"{tmp_path}/staging") as files:
        for _ in range(3):
            files.write("kept", TABLE)
        assert not (tmp_path / "out").exists()
        assert files.publish() == {"kept": [f"kept/part-a-00{i}.parquet" for i in range(3)]}
    assert pq.read_table(tmp_path / "out/kept") == pa.concat_tables([TABLE] * 3)


def test_a_full_disk_gives_a_message_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(writer.files, "open_output", lambda _: pa.OSFile("/dev/full", "wb"))
    with (
        pytest.raises(GenresparkError, match="no space left on device"),
        ParquetWriter(f"{tmp_path}/out", "a", f"{tmp_path}/staging") as files,
    ):
        files.write("kept", TABLE)
        files.publish()
    assert not snapshot(tmp_path)
