"""A made-up treebank whose genres differ in words and in syntax."""

import random

from genrespark.parsing.settings import Design
from genrespark.parsing.treebank import load
from genrespark.text.conllu import read_documents

SYLLABLES = {"news": "bdg", "chat": "ptk", "Law/../$x$ <b>": "mnl", "other": "rsv"}
ODD_GENRE = list(SYLLABLES)[2]


def sentence(genre, topic, choose):
    """Subject, verb and object. Only `chat` attaches a preposition to the noun before it."""

    def word(ending):
        return choose(SYLLABLES[genre]) + topic + choose("bcdfg") + ending

    rows = [
        ("the", "DT", 2, "det"),
        (word("on"), "NN", 3, "nsubj"),
        (word("ed"), "VBD", 0, "root"),
        (word("on"), "NN", 3, "obj"),
    ]
    for _ in range(choose([0, 1, 1, 2])):
        head, relation = (len(rows), "nmod:poss") if genre == "chat" else (3, "obl")
        rows += [("of", "IN", len(rows) + 2, "case"), (word("on"), "NN", head, relation)]
    rows.append((".", ".", 3, "punct"))
    lines = [
        f"{number}\t{form}\t_\tX\t{tag}\t_\t{head}\t{relation}\t_\t_"
        for number, (form, tag, head, relation) in enumerate(rows, start=1)
    ]
    multiword = f"1-2\tthe{rows[1][0]}" + "\t_" * 8
    empty_node = "3.1\tdid" + "\t_" * 8
    return "\n".join([multiword, *lines[:3], empty_node, *lines[3:]]) + "\n\n"


def treebank(documents=16, genres=SYLLABLES):
    """So many documents of each genre, of about 70 words."""
    choose = random.Random(0).choice
    parts = []
    for genre in genres:
        for number in range(documents):
            topic = choose("aei")
            parts.append(f"# newdoc id = {genre}-{number}\n# meta::genre = {genre}\n")
            parts += (sentence(genre, topic, choose) for _ in range(10))
    return "".join(parts)


def loaded(text, name="bank.conllu", say=print, **design):
    return load([(name, list(read_documents(text.encode(), name)))], Design(**design), say)
