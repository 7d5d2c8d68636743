import json

import pandas as pd
import pytest
from click.testing import CliRunner

import genrespark
from genrespark.cli.main import main
from genrespark.model import sampling
from genrespark.spark.spark_nlp import load_tagger, to_annotator
from genrespark.text.tagger import default_tagger
from tests.samples import SAMPLE, labelled, tiny_treebank

UNSEEN = labelled(10, seed=1)


@pytest.fixture
def run(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def right(path="m"):
    return (genrespark.load(path).classify(UNSEEN.text).genre == UNSEEN.genre).mean()


def test_train_reports_rows_that_it_cannot_use_and_evaluate_reads_its_model(run, tmp_path):
    odd = pd.DataFrame({"text": ["Hi.", None, SAMPLE["news-1"]], "genre": ["chat", "chat", " "]})
    lines = pd.concat([labelled(20), odd]).to_json(orient="records", lines=True)
    (tmp_path / "l.jsonl").write_text(lines + "{broken\n")
    said = run("train", "l.jsonl", "m", "--priors=news=0.5", status=3).output
    assert "1 unlabelled, 2 too short" in said and "record 63" in said
    assert "takes every document for one of these genres" in said
    assert genrespark.load("m").priors["news"] == pytest.approx(0.5)

    UNSEEN.rename(columns={"genre": "Genre"}).to_csv("t.csv", sep=";", index=False)
    summary = json.loads(run("evaluate", "t.csv", "--model=m", "--json", "--plots=plots").stdout)
    assert summary["accuracy"]["mean"] == right() > 0.95
    assert len(list((tmp_path / "plots").glob("*.png"))) == 4


def test_the_paper_preset_learns_from_a_folder_per_genre(run, tmp_path):
    for number, row in labelled(50).iterrows():
        (tmp_path / "texts" / row.genre).mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / row.genre / f"{number}.txt").write_text(row.text)
    run("train", "texts", "m", "--preset=paper")
    assert right() > 0.8
    said = run("evaluate", "texts", "--splits=2", "--preset=paper", "--baselines").stdout
    assert said.count("±") == 12 and "naive Bayes, POS trigrams" in said


def test_soft_labels_alone_are_enough(run):
    frame = labelled(20)
    soft = (pd.get_dummies(frame.genre, prefix="p") * 0.7 + 0.1).assign(text=frame.text)
    soft.to_parquet("l.parquet")
    run("train", "l.parquet", "m")
    assert right() > 0.9
    assert 0.6 < genrespark.load("m").classify(UNSEEN.text).posterior.median() < 0.9


def test_one_genre_and_a_background_are_enough(run):
    labelled(25).query("genre == 'manual'").to_parquet("l.parquet")
    labelled(40, seed=2).query("genre != 'manual'")[["text"]].to_parquet("web.parquet")
    assert (
        "takes every document"
        not in run("train", "l.parquet", "m", "--background=web.parquet").output
    )
    found = genrespark.load("m").classify(UNSEEN.text).genre
    assert (found == UNSEEN.genre.where(UNSEEN.genre == "manual", "other")).mean() > 0.9


def test_a_large_genre_is_sampled_and_keeps_its_prior(run, monkeypatch):
    monkeypatch.setattr(sampling.sampling_rates, "__defaults__", (150,))
    pd.concat([labelled(20), labelled(400, 2).query("genre == 'news'")]).to_parquet("l.parquet")
    assert "sampled out" in run("train", "l.parquet", "m").stderr
    assert genrespark.load("m").priors["news"] == pytest.approx(420 / 460, abs=0.03)


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        ({}, ["l.parquet", "other.parquet"], "named like an input"),
        ({}, ["l.parquet", "."], "left alone"),
        ({}, ["l.parquet", "m", "--genre-column=label"], 'no column "label"'),
        ({}, ["l.parquet", "m", "--tagger=no/such"], "no tagger at no/such"),
        ({"genre": ["News", "news", "chat"] * 20}, ["l.parquet", "m"], "differ only in case"),
        ({"w": "heavy"}, ["l.parquet", "m", "--weight-column=w"], "must hold numbers"),
    ],
)
def test_mistakes_get_a_plain_message(run, tmp_path, change, arguments, message):
    labelled(20).assign(**change).to_parquet("l.parquet")
    assert message in run("train", *arguments, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["l.parquet"]


def test_a_trained_tagger_serves_train_and_round_trips_through_spark_nlp(
    run, spark_with_jar, tmp_path
):
    (tmp_path / "t.conllu").write_text(tiny_treebank())
    said = run("train-tagger", "t.conllu", "tagger", "--iterations=2").stdout
    assert float(said.split("accuracy: ")[1].split("%")[0]) > 90

    tagger = load_tagger("tagger")
    to_annotator(spark_with_jar, tagger).save(str(tmp_path / "saved"))
    assert load_tagger(tmp_path / "saved").perceptron.to_maps() == tagger.perceptron.to_maps()
    labelled(20).to_parquet("l.parquet")
    run("train", "l.parquet", "m", "--tagger=saved", "--engine=spark-nlp")
    assert (
        genrespark.load("m").core.tagger.tags == ("L1", "L2", "L3", "L4") != default_tagger().tags
    )
    assert right() > 0.9


def test_german_needs_no_code_change(run, spark_with_jar, data):
    run("train-tagger", data / "treebanks" / "de_gsd-dev.conllu.gz", "tagger", "--iterations=2")
    pages = pd.read_parquet(data / "genres" / "german.parquet")
    held_out = pages.group.isin(pages.group.unique()[::5])
    pages[~held_out].to_parquet("l.parquet")
    run("train", "l.parquet", "m", "--tagger=tagger")
    model = genrespark.load("m")
    assert (model.classify(pages.text).genre == pages.genre)[held_out].mean() > 0.6
    assert model.classify([SAMPLE["news-1"]]).reason[0] == "unfamiliar"
