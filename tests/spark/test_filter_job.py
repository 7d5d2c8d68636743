import datetime
import decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import genrespark
from genrespark.errors import GenresparkError
from genrespark.spark import session
from genrespark.spark.filter_job import filter_corpus
from genrespark.spark.tasks import map_items
from tests.corpus.corpora import documents, everything, filter_here, json_lines, rows, write


@pytest.fixture
def crawl(tmp_path):
    write(tmp_path / "crawl/day=1/a.parquet", [*documents(30, "a"), {"id": "null", "text": None}])
    write(tmp_path / "crawl/day=2/b.jsonl", json_lines(documents(30, "b")) + b"{oops\n")
    write(tmp_path / "crawl/day=2/damaged.parquet", b"PAR1")
    return tmp_path / "crawl"


@pytest.mark.parametrize("as_udf", [True, False])
def test_each_item_is_a_task_and_values_come_back_in_order(spark, as_udf):
    def square(number):
        from pyspark import TaskContext

        return TaskContext.get().partitionId(), number * number

    assert map_items(spark, [3, 1, 2], square, as_udf=as_udf) == [(0, 9), (1, 1), (2, 4)]


def test_spark_gives_the_rows_of_a_run_in_one_process_and_reports_progress(spark, crawl, tmp_path):
    seen = []
    filter_corpus(crawl, tmp_path / "out", keep="news,howto", on_progress=seen.append)
    filter_here(crawl, tmp_path / "here", keep="news,howto")
    assert everything(tmp_path / "out") == everything(tmp_path / "here")
    assert (seen[-1].share, seen[-1].documents) == (1, 61)


def test_transform_gives_the_same_posteriors(spark, tmp_path):
    path = write(tmp_path / "a.parquet", documents(20))
    filter_corpus(path, tmp_path / "out")
    frame = genrespark.load().transform(spark.read.parquet(str(path))).drop("text").toPandas()
    expected = pq.read_table(tmp_path / "out/posteriors").to_pandas()
    assert list(frame.genre.fillna("")) == list(expected.genre.fillna(""))
    assert list(frame.p_news) == pytest.approx(list(expected.p_news), abs=1e-6, nan_ok=True)


def test_the_spark_nlp_engine_gives_the_same_outputs(spark_with_jar, crawl, tmp_path):
    outcome = filter_corpus(crawl, tmp_path / "jvm", keep="news,howto", engine="spark-nlp")
    filter_here(crawl, tmp_path / "compiled", keep="news,howto")
    assert everything(tmp_path / "jvm") == everything(tmp_path / "compiled")
    assert len(outcome.damaged) == 1 and outcome.result.examples.points
    write(crawl / "only damage tonight.jsonl.gz", b"not gzip")
    outcome = filter_corpus(crawl, tmp_path / "jvm", keep="news,howto", engine="spark-nlp")
    assert len(outcome.damaged) == 1 and outcome.result.complete


def test_spark_reads_every_output_whatever_types_the_input_had(spark, tmp_path):
    moment = datetime.datetime(2024, 1, 2, 3, 4, 5)
    columns = {
        "text": pa.array([documents(1)[0]["text"]], pa.string_view()),
        "nanoseconds": pa.array([moment], pa.timestamp("ns", "UTC")),
        "nested.time": pa.array(
            [[{"at": moment}]], pa.list_(pa.struct({"at": pa.timestamp("ns")}))
        ),
        "time": pa.array([moment.time()], pa.time64("us")),
        "half": pa.array([1.5]).cast(pa.float16()),
        "nothing": pa.nulls(1),
        "category": pa.array(["a"]).dictionary_encode(),
        "wide": pa.array([decimal.Decimal(10**40)], pa.decimal256(50)),
        "unsigned": pa.array([2**63], pa.uint64()),
        "map": pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int32())),
        "vector": pa.array([[1.0, 2.0]], pa.list_(pa.float32(), 2)),
        "uuid": pa.array([bytes(16)], pa.uuid()),
        "cases": pa.array([{"a": 1, "A": 2}]),
        "url": ["lower"],
        "URL": ["upper"],
    }
    out = tmp_path / "out"
    filter_here(write(tmp_path / "a.parquet", pa.table(columns)), out, keep="news:0,howto:1")
    (row,) = spark.read.parquet(str(out / "subsets/news")).collect()
    assert (row.half, row.category, row.unsigned, row.map) == (1.5, "a", 2**63, {"k": 1})
    assert (row.time[:8], row["nested.time"][0].at) == ("03:04:05", moment)
    assert row.genrespark_extra == '{"cases":{"a":1,"A":2},"URL":"upper"}'
    folders = ("posteriors", "subsets/howto", "errors")
    assert [len(spark.read.parquet(str(out / name)).collect()) for name in folders] == [1, 0, 0]


def test_a_run_with_nothing_new_starts_no_spark(crawl, tmp_path, monkeypatch):
    filter_here(crawl, tmp_path / "out")
    monkeypatch.delattr(session, "get_session")
    assert filter_corpus(crawl, tmp_path / "out").added is None


def test_a_task_that_cannot_write_gives_a_message_and_a_rerun_finishes(spark, crawl, tmp_path):
    out = tmp_path / "out"
    obstacle = write(out / "_genrespark/examples", b"a file where a folder must go")
    with pytest.raises(GenresparkError, match=r"^Cannot write"):
        filter_corpus(crawl, out)
    assert '"complete": false' in (out / "run.json").read_text()
    obstacle.unlink()
    assert filter_corpus(crawl, out).result.complete
    assert len(rows(out / "posteriors")) == 61
