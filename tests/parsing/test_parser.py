import sys
from dataclasses import replace

import pytest

from genrespark.errors import GenresparkError
from genrespark.parsing.parser import Parser, udpipe
from genrespark.parsing.scores import attachment
from genrespark.parsing.settings import ParserSettings
from genrespark.text.conllu import read_sentences
from tests.parsing.treebanks import treebank

SENTENCES = list(read_sentences(treebank(12, ["chat"]).encode(), "bank"))
TRAIN, TEST = SENTENCES[:100], SENTENCES[100:]


@pytest.fixture(scope="module")
def parser():
    return Parser(TRAIN, ParserSettings())


def test_the_parser_learns_a_regular_grammar(parser):
    assert attachment(TEST, list(map(parser.parse, TEST))).las > 95


def test_a_parse_owes_nothing_to_the_gold_tree_and_its_lines_hold_the_prediction(parser):
    gold = TEST[0]
    parsed = parser.parse(replace(gold, heads=None, deprels=(), xpos=("NN",) * len(gold)))
    (reread,) = read_sentences("\n".join(parsed.lines).encode(), "parsed")
    assert (reread.heads, reread.deprels) == (parsed.heads, parsed.deprels)
    assert set(reread.xpos) == {"NN"}
    assert len(reread.lines) == len(gold.lines)


def test_trees_with_several_roots_can_be_learned_and_training_is_silent(capfd):
    text = treebank(10, ["news"]).replace("\t3\tpunct", "\t0\tPUNCT")
    sentences = list(read_sentences(text.encode(), "bank"))
    assert Parser(sentences, ParserSettings()).parse(sentences[0]).heads.count(0) == 2
    assert capfd.readouterr().err == ""


def test_trees_that_udpipe_refuses_get_a_plain_message():
    sentences = list(read_sentences(b"1\tHi\t_\t_\tUH\t_\t0\troot\t_\t_\n", "bank"))
    with pytest.raises(GenresparkError, match="cannot use these trees"):
        Parser(sentences, ParserSettings())


def test_a_missing_parser_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ufal.udpipe", None)
    with pytest.raises(GenresparkError, match=r"genrespark\[parse\]"):
        udpipe()
