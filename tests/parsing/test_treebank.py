import re

import pytest

from genrespark.errors import GenresparkError
from genrespark.parsing import study
from genrespark.parsing.settings import Design
from genrespark.parsing.treebank import tag_column, to_conllu, treebank_name
from genrespark.text.conllu import read_documents
from tests.parsing.treebanks import loaded, treebank


def without_trees(text):
    return re.sub(r"\t\d+\t[a-z:]+\t_\t_", "\t_\t_\t_\t_", text)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/data/de_gsd-ud-train.conllu", "de_gsd"),
        ("de_gsd-dev.conllu.gz", "de_gsd"),
        ("de_hdt-ud-train-a-1.conllu", "de_hdt"),
        ("de_pcc.conllu.gz", "de_pcc"),
        ("old-testament.conllu", "old-testament"),
    ],
)
def test_the_parts_of_a_treebank_share_its_name(path, name):
    assert treebank_name(path) == name
    assert loaded(treebank(1), path, genre_from="treebank")[0].genre == name


def test_a_copy_of_a_document_is_left_out_even_under_another_name():
    said, text = [], treebank(3, ["news"])
    assert len(loaded(text + text.replace("id = ", "id = again-"), say=said.append)) == 3
    assert said == ["Documents left out as copies of others: 3."]


def test_long_documents_are_cut_at_sentence_ends_and_read_back_as_pieces():
    whole, pieces = loaded(treebank(2)), loaded(treebank(2), max_document_words=30)
    assert max(piece.words for piece in pieces) <= 30
    assert [s for p in pieces for s in p.sentences] == [s for d in whole for s in d.sentences]
    reread = read_documents(to_conllu(pieces[::-1]), "pieces")
    assert [(d.genre, d.words) for d in reread] == [(d.genre, d.words) for d in pieces[::-1]]


def test_a_document_with_trees_for_only_some_sentences_gets_its_file_and_line():
    first, rest = treebank(1, ["news"]).split("\n\n", 1)
    line = first.count("\n") + 3
    with pytest.raises(GenresparkError, match=f"bank.conllu, line {line}: only some sentences"):
        loaded(f"{first}\n\n{without_trees(rest)}")


def test_universal_tags_stand_in_where_a_treebank_has_no_tags_of_its_own():
    bare = re.sub(r"\tX\t[^\t]+", "\tX\t_", treebank(2, ["chat"]))
    assert tag_column(loaded(treebank(2))) == "xpos"
    assert tag_column(loaded(treebank(2, ["news"]) + bare)) == "upos"
    with pytest.raises(GenresparkError, match="needs part-of-speech tags"):
        tag_column(loaded(bare.replace("\tX\t", "\t_\t")))


def test_genres_that_cannot_be_tested_are_named_and_refused_only_if_asked_for():
    text = treebank(2, ["news"]) + treebank(1, ["chat"]) + without_trees(treebank(2, ["other"]))
    said = []
    assert study.tested_genres(loaded(text), Design(), said.append) == ["news"]
    assert "--max-document-words" in said[0] and '"other" cannot be tested' in said[1]
    with pytest.raises(GenresparkError, match="it has no trees"):
        study.tested_genres(loaded(text), Design(genres=("other",)), print)
