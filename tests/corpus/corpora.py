"""Small model-written corpora, and `filter` without Spark, for tests."""

import gzip
import json
import random
import types

import pyarrow as pa
import pyarrow.parquet as pq

from genrespark.corpus import files
from genrespark.corpus.filtering.run import FilterRun
from genrespark.corpus.filtering.settings import Request
from genrespark.corpus.folder import claim
from genrespark.spark.filter_tasks import do_task

SENTENCES = [
    [
        "The city council voted on Tuesday to close the old bridge, officials said.",
        "Police said that two people were taken to hospital after the crash.",
        "A spokesman for the minister declined to comment on the report.",
        "The company said on Monday that its profits had fallen by 12 percent.",
        '"We are looking into what happened," the mayor told reporters.',
        "The decision comes after months of talks between the government and the unions.",
    ],
    [
        "First, heat the oven and grease a large baking dish.",
        "Add the flour and stir until the mixture is smooth.",
        "Next, use a sharp knife to cut the dough into small pieces.",
        "Make sure that you let it cool before you remove it from the pan.",
        "If you want a softer crust, cover it with a clean towel.",
        "Pour in a cup of warm water, then mix well and set it aside.",
    ],
    [
        "She stood at the window and watched the rain, and he said nothing.",
        '"Where have you been?" she whispered, and turned her face away.',
        "He had known the old house since he was a boy, but it had never seemed so dark.",
        "The door opened slowly, and a tall man stepped into the room.",
        "For a long moment neither of them moved.",
        "Then he smiled, took her hand, and led her down to the river.",
    ],
]


def documents(count, prefix="d"):
    """Records with an id and a text of news, instructions or fiction. Every tenth is too short."""
    draw = random.Random(prefix)
    return [
        {
            "id": f"{prefix}{i}",
            "text": " ".join(draw.choices(SENTENCES[i % 3], k=14)) if i % 10 != 9 else "Too short.",
        }
        for i in range(count)
    ]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write(path, contents, **options):
    """Write bytes, or records in the format that the name tells."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(contents, bytes):
        path.write_bytes(contents)
    elif path.suffix == ".parquet":
        table = contents if isinstance(contents, pa.Table) else pa.Table.from_pylist(contents)
        pq.write_table(table, path, **options)
    else:
        data = json_lines(contents)
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def filter_here(inputs, out, *, cores=2, attempts=1, **options):
    """What `filter_corpus` does, with the tasks done in this process, each `attempts` times."""
    inputs = inputs if isinstance(inputs, list) else [inputs]
    with claim(out, inputs) as folder:
        run = FilterRun(folder, Request(inputs=inputs, **options))
        if run.has_work:
            tasks = run.start(cores)
            model = types.SimpleNamespace(value=files.read_bytes(run.ledger.model_path))
            for task in tasks * attempts:
                stored = run.source.posteriors_for(task.piece) if run.source else None
                do_task(task, stored, run.ledger, model)
        return run.finish()


def rows(folder):
    """A dataset's rows in a fixed order, with numbers rounded."""
    rounded = [
        {name: round(v, 5) if isinstance(v, float) else v for name, v in row.items()}
        for row in pq.read_table(folder).to_pylist()
    ]
    return sorted(rounded, key=repr)


def ids(folder):
    return sorted(pq.read_table(folder)["id"].to_pylist())


def everything(out):
    """Every dataset's rows and the counts: what two equal runs agree on."""
    folders = [out / "posteriors", out / "errors", *sorted(out.glob("subsets/*"))]
    run = json.loads((out / "run.json").read_text())
    summed = {name: run[name] for name in ("complete", "counts", "subsets", "genres")}
    return summed | {str(folder.relative_to(out)): rows(folder) for folder in folders}


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}
