import pytest

from tests.corpus.corpora import documents, filter_here, json_lines, write
from tests.report.pages import MARKUP, odd_model


@pytest.fixture(scope="session")
def crawl(tmp_path_factory):
    """Ninety documents, a bad record, a damaged file and one that is no input."""
    folder = tmp_path_factory.mktemp("crawl")
    write(folder / "a.parquet", documents(60, "a"))
    write(folder / "b.jsonl", json_lines(documents(30, "b")) + b"{oops\n")
    write(folder / "c.parquet", b"not Parquet")
    write(folder / "d.png", b"a picture")
    return folder


@pytest.fixture(scope="session")
def filtered(crawl, tmp_path_factory):
    """Copy it before changing it."""
    out = tmp_path_factory.mktemp("filtered")
    filter_here(crawl, out, keep="news:1,howto:0.65")
    return out


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Two runs with markup in texts, ids, file names and genres."""
    folder = tmp_path_factory.mktemp("hostile")
    model = odd_model(folder / "odd.model")
    for night in "ab":
        records = [
            {"id": MARKUP, "text": f"{MARKUP} \0\u202e {'x' * 90} {record['text'] * 3}"}
            for record in documents(9, night)
        ]
        name = f"{night}\"'><img src=x onerror=alert(1)>{'n' * 100}.jsonl"
        write(folder / "in" / name, json_lines(records) + MARKUP.encode())
        filter_here(folder / "in", folder / "out", keep="all", model=model)
    return folder
