import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrespark.errors import GenresparkError
from genrespark.text.conllu import read_documents, read_sentences

TREEBANK = """\
# newdoc id = first
# meta::genre = chat
# text = I can't swim.
1 I I PRON PRP _ 4 nsubj _ _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD VerbForm=Fin 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 swim swim VERB VB _ 0 root _ SpaceAfter=No
4.1 swim swim VERB VB _ _ _ 4:conj _
5 . . PUNCT . _ 4 punct _ _

1 Sorry sorry ADJ JJ _ 0 root _ _

# newdoc id = second
1 # # SYM NN _ _ _ _ _

"""


def tabbed(text):
    lines = [line if line[:1] == "#" else line.replace(" ", "\t") for line in text.split("\n")]
    return "\n".join(lines).encode()


def read(data):
    return list(read_documents(data, "bank.conllu"))


def test_multiword_tokens_and_empty_nodes_are_kept_but_are_not_words():
    first, second = read(tabbed(TREEBANK))
    sentence = first.sentences[0]
    assert sentence.forms == ("I", "ca", "n't", "swim", ".")
    assert sentence.xpos == ("PRP", "MD", "RB", "VB", ".")
    assert sentence.heads == (4, 4, 4, 0, 4)
    assert (first.id, first.genre, first.words) == ("first", "chat", 6)
    assert (first.to_conllu() + second.to_conllu()).encode() == tabbed(TREEBANK)


def test_a_document_without_genre_or_trees_has_none():
    second = read(tabbed(TREEBANK))[1]
    assert (second.genre, second.sentences[0].heads) == (None, None)


def test_text_is_rebuilt_from_surface_tokens_without_a_text_comment():
    bare = tabbed(TREEBANK.replace("# text = I can't swim.\n", ""))
    assert read(bare)[0].text == "I can't swim. Sorry"


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: io.BytesIO(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")),
        lambda data: data.rstrip(),
        lambda data: data + b" \n\n",
    ],
)
def test_the_way_a_file_was_saved_changes_nothing(saved):
    assert read(saved(tabbed(TREEBANK))) == read(tabbed(TREEBANK))


def test_sentences_without_document_marks_are_documents_of_the_last_genre_named():
    row = "1 Hi hi INTJ UH _ 0 root _ _\n\n"
    documents = read(tabbed(f"# sent_id = a\n# genre = chat\n{row}{row}# genre = mail\n{row}"))
    assert [(each.id, each.genre) for each in documents] == [
        ("a", "chat"),
        ("bank.conllu:5", "chat"),
        ("bank.conllu:7", "mail"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"\tnsubj", b" nsubj", "line 4: CoNLL-U needs 10 columns"),
        (b"PRON", b"", "line 4: UPOS is empty"),
        (b"4\taux", b"9\taux", 'line 6: HEAD is "9"'),
        (b"4\taux", b"_\taux", 'line 6: HEAD is "_"'),
        (b"3\tn't", b"7\tn't", 'line 7: ID is "7" where 3 was due'),
        (b"_\t0\troot\t_\tSpace", b"_\t1\troot\t_\tSpace", "line 4: the heads form a cycle"),
        (b"\n\n1\tSorry", b"\n1\tSorry", 'line 11: ID is "1" where 6 was due'),
        (b"\n\n# newdoc", b"\n# newdoc", "line 13: a comment follows a word"),
        (b"Sorry", b"S\xf6rry", "line 12: it is not UTF-8"),
        (b"1\tSorry", b"1-2\tSorry", "line 12: the sentence has no words"),
    ],
)
def test_a_malformed_treebank_gets_its_file_and_line(old, new, message):
    with pytest.raises(GenresparkError, match=f"bank.conllu, {message}"):
        read(tabbed(TREEBANK).replace(old, new))


@settings(max_examples=300)
@given(st.integers(0, len(TREEBANK)), st.integers(0, 5), st.binary(max_size=3))
def test_any_damage_is_read_or_refused_with_a_line(start, length, junk):
    data = tabbed(TREEBANK)
    try:
        sentences = list(read_sentences(data[:start] + junk + data[start + length :], "bank"))
    except GenresparkError as error:
        assert str(error).startswith("bank, line ")
    else:
        assert all(len(sentence) and isinstance(sentence.text, str) for sentence in sentences)
