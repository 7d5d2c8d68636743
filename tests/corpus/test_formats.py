import csv
import gzip
import io
import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.corpus.inputs import BadRecord, Columns, read_table
from genrespark.errors import GenresparkError
from tests.corpus.corpora import documents, json_lines, write

RECORDS = [{"id": "007", "text": 'One, "two";\nthree\té.'}, {"id": "1e3", "text": "NA"}]


def read(path, *columns):
    table, troubles = read_table([path])
    return table.select(columns or ["id", "text"]).to_pylist(), troubles


def delimited(records, header=("id", "text"), **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([header, *(record.values() for record in records)])
    return stream.getvalue().encode()


def wet(*texts, kind="conversion"):
    return b"".join(
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/{i}\r\n"
        f"WARC-Date: 2024-01-02T03:04:05Z\r\nWARC-Record-ID: <{i}>\r\n"
        f"WARC-Identified-Content-Language: eng\r\n"
        f"Content-Length: {len(text.encode())}\r\n\r\n{text}\r\n\r\n".encode()
        for i, text in enumerate(texts)
    )


BOM, LINES = b"\xef\xbb\xbf", json_lines(RECORDS)
SAVED = {
    "a.jsonl": LINES,
    "bom-crlf-blank.jsonl": BOM + LINES.replace(b"\n", b"\r\n\r\n"),
    "unended.ndjson": LINES.rstrip(),
    "capitals.jsonl": LINES.replace(b'"text"', b'"Text"').replace(b'"id"', b'"ID"'),
    "members.json.gz": b"".join(map(gzip.compress, LINES.splitlines(keepends=True))),
    "a.jsonl.zst": pa.compress(LINES, "zstd", asbytes=True),
    "a.csv": delimited(RECORDS),
    "a.csv.gz": gzip.compress(delimited(RECORDS)),
    "a.tsv": delimited(RECORDS, delimiter="\t"),
    "excel.csv": BOM + b"sep=;\r\n" + delimited(RECORDS, ("ID", "Text "), delimiter=";") + b";\r\n",
    "titled.csv": b"My corpus,\n\n" + delimited(RECORDS, quoting=csv.QUOTE_ALL),
    "joined.csv": delimited(RECORDS[:1]) + delimited(RECORDS[1:]),
    "bytes.parquet": [record | {"text": record["text"].encode()} for record in RECORDS],
    "capitals.parquet": pa.Table.from_pylist(RECORDS).rename_columns(["Id", "TEXT"]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_records(tmp_path, name):
    assert read(write(tmp_path / name, SAVED[name])) == (RECORDS, [])


@given(st.lists(st.text(min_size=1).filter(str.strip), max_size=8), st.sampled_from(",;\t"))
def test_csv_gives_back_any_text(tmp_path_factory, texts, delimiter):
    records = [{"id": str(i), "text": text} for i, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    assert read(write(path, delimited(records, delimiter=delimiter)), "text")[0] == [
        {"text": text} for text in texts
    ]


def test_tsv_without_quoting_may_begin_a_text_with_a_quotation_mark(tmp_path):
    texts = ['"Yes," she said.', "Plain.", '"Never closed', "Last."]
    lines = "".join(f"{i}\t{text}\n" for i, text in enumerate(texts))
    found, troubles = read(write(tmp_path / "a.tsv", f"id\ttext\n{lines}".encode()))
    assert ([row["text"] for row in found], troubles) == (texts, [])


def test_a_bad_csv_record_costs_only_itself(tmp_path):
    data = b'id,text\n0,a\n1,b,c\n2,"open\n3,"d"\n4,caf\xe9\n5,e\n6,"cut\nsho'
    found, troubles = read(write(tmp_path / "a.csv", data), "id", "position")
    assert [(row["id"], row["position"]) for row in found] == [("0", 0), ("3", 3), ("5", 5)]
    assert [(bad.position, bad.record) for bad in troubles] == [
        (1, "1,b,c"),
        (2, '2,"open'),
        (4, "4,caf\\xe9"),
        (6, '6,"cut\nsho'),
    ]


def test_a_bad_json_record_costs_only_itself(tmp_path):
    bad = [
        b"{oops",
        b"[1]",
        b'{"text": 5}',
        b'{"id": 1}',
        b'{"text": "\\ud83d"}',
        b'{"text": "\xff"}',
    ]
    lines = [b'{"text": "a"}', *bad, b'{"text": null, "score": NaN}', b'{"text": "cut']
    found, troubles = read(write(tmp_path / "a.jsonl", b"\n".join(lines)), "text", "position")
    assert found == [{"text": "a", "position": 0}, {"text": None, "position": 7}]
    assert [item.position for item in troubles] == [1, 2, 3, 4, 5, 6, 8]
    assert troubles[0].record == "{oops" and "cut short" in troubles[-1].cause


def test_wet_gives_id_url_date_language_and_text(tmp_path):
    quoting = "A page about\r\nWARC/1.0\r\nWARC-Type: conversion\r\n\r\nheaders, é."
    data = wet("about the crawl", kind="warcinfo") + wet("First.", quoting, "")
    path = write(tmp_path / "a.warc.wet.gz", gzip.compress(data))
    found, troubles = read(path, "id", "url", "date", "language", "text")
    assert ([row["text"] for row in found], troubles) == (["First.", quoting, ""], [])
    assert list(found[0].values())[:4] == [
        "<0>",
        "http://example.org/0",
        "2024-01-02T03:04:05Z",
        "eng",
    ]


@pytest.mark.parametrize("length", [b"3", b"40", b"99999999999", b"many"])
def test_a_wet_record_of_the_wrong_length_costs_only_itself(tmp_path, length):
    data = wet("One.", "Seventeen letters", "Three.", "Cut short").replace(b": 17", b": " + length)
    found, troubles = read(write(tmp_path / "a.wet", data[:-8]), "text")
    assert [row["text"] for row in found] == ["One.", "Three."]
    assert [bad.position for bad in troubles] == [1, 3]


def test_a_folder_for_each_genre_labels_texts(tmp_path):
    write(tmp_path / "news/a.txt", BOM + "Café.".encode())
    write(tmp_path / "blog/2024/b.txt", b"")
    table, _ = read_table([tmp_path], label_column="genre")
    assert table.select(["genre", "text"]).to_pydict() == {
        "genre": ["blog", "news"],
        "text": ["", "Café."],
    }
    assert table["id"][1].as_py() == f"{tmp_path}/news/a.txt#0"


def test_conllu_gives_a_row_for_each_document(tmp_path):
    block = "# newdoc id = d{0}\n# meta::genre = news\n1\tHi{0}\t_\t_\tUH\t_\t0\troot\t_\t_\n\n"
    path = write(tmp_path / "a.conllu", (block.format(1) + block.format(2)).encode())
    assert read(path, "id", "text", "genre", "conllu")[0] == [
        {"id": f"d{i}", "text": f"Hi{i}", "genre": "news", "conllu": block.format(i)}
        for i in (1, 2)
    ]


OTHER = [{"url": "http://example.org/a/long/address", "content": "Some words here."}]
HINT = 'has no column "text". It has: url, content. Try --text-column content.'


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.parquet", OTHER, HINT),
        ("a.jsonl", OTHER, HINT),
        ("a.csv", delimited([*OTHER, {"a": "text", "b": "x"}], ("url", "content")), HINT),
        ("a.parquet", [{"text": 5}], 'has int64 in column "text", not text'),
        ("a.json", json.dumps(RECORDS).encode(), "is one JSON value"),
        ("a.json", json.dumps(RECORDS, indent=2).encode(), "is one JSON value"),
        ("a.csv", "id,text\n".encode("utf-16"), "is UTF-16"),
        ("a.txt", "Café".encode("latin-1"), "is not UTF-8"),
        ("a.jsonl", gzip.compress(LINES), "is compressed with gzip"),
        ("a.wet", b"Some text", "is not a WET file"),
        ("a.conllu", b"1\tword\n", "is malformed at line 1"),
    ],
)
def test_an_unreadable_file_gets_a_message_with_the_cause(tmp_path, name, contents, message):
    path = write(tmp_path / name, contents)
    with pytest.raises(GenresparkError) as error:
        read_table([path])
    assert str(error.value).startswith(f"{path} {message}")


def test_other_columns_can_be_the_text_and_the_id(tmp_path):
    path = write(tmp_path / "a.parquet", OTHER)
    table, _ = read_table([path], Columns(text="content", id="url"))
    assert table["id"].to_pylist() == table["url"].to_pylist()
    with pytest.raises(GenresparkError, match=r'no column "key".*--id-column'):
        read_table([path], Columns(text="content", id="key"))


@pytest.mark.parametrize("name", ["b.jsonl.gz", "b.jsonl.zst", "b.parquet"])
def test_a_cut_file_gives_no_rows_and_the_rest_are_read(tmp_path, name):
    write(tmp_path / "a.jsonl", RECORDS)
    records = documents(3000)
    zstd = pa.compress(json_lines(records), "zstd", asbytes=True)
    path = write(tmp_path / name, zstd if name.endswith("zst") else records)
    path.write_bytes(path.read_bytes()[:-20])
    found, troubles = read(tmp_path)
    assert (found, [damage.file for damage in troubles]) == (RECORDS, [str(path)])


def test_published_files_are_read_whole(data):
    table, troubles = read_table([data / "formats"])
    for path in (data / "formats").iterdir():
        raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        texts = [
            r["text"]
            for r in table.select(["file", "text"]).to_pylist()
            if r["file"].endswith(path.name)
        ]
        if ".wet" in path.name:
            assert len(texts) == raw.count(b"WARC-Type: conversion") - ("head" in path.name)
        else:
            assert texts == [json.loads(line)["text"] for line in raw.splitlines()]
    assert [type(item) for item in troubles] == [BadRecord]
