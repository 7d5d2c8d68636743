from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.features.body import body_spans, whole_spans
from genrespark.features.cues import OPENINGS, count_cues, name_cues
from genrespark.features.passages import PASSAGE_TOKENS, PASSAGES, Passages
from genrespark.text.tagger import default_tagger
from genrespark.text.tokeniser import tokenise
from studies.disturbances import FURNITURE, furnished
from tests.samples import SAMPLE


def read(batch):
    return Passages.sampled(whole_spans(batch))


def tagged(*texts):
    return default_tagger().tag(tokenise(pa.array(texts, pa.string())))


@given(st.lists(st.sampled_from(["the", "The", "window", "Garden", "12", "."]), max_size=120))
def test_counts_equal_those_of_explicit_cues(words):
    batch = tagged("another document", " ".join(words))
    cues, tags = count_cues(batch, read(batch)), batch.tags[2:]
    halves = [
        w.lower() if w in "The the ." else (w.istitle(), w.isdigit(), t)
        for w, t in zip(words, tags, strict=True)
    ]
    expected = Counter([*words, *zip([None, *halves], halves, strict=False)])
    expected.update((size, word.lower()) for size in OPENINGS for word in words[:size])
    assert sorted(cues.entries[cues.offsets[1] :] & 255) == sorted(expected.values())


def test_a_book_is_read_in_passages_from_its_start_to_its_end():
    batch = tagged("first " + " ".join(f"w{number}" for number in range(50_000)) + " last")
    cues, names = count_cues(batch, read(batch)), name_cues(batch, read(batch))
    assert set(cues.entries >> 8) == set(names)
    assert (cues.entries & 255).sum() <= 2 * PASSAGES * PASSAGE_TOKENS + sum(OPENINGS)
    assert {("word", 0), ("word", 50_001)} <= set(names.values())


def body(text):
    batch = tokenise(pa.array([text]))
    ((start, stop),) = body_spans(batch)
    return " ".join(batch.types.strings().take(batch.ids[start:stop]).to_pylist())


@pytest.mark.parametrize("furniture", FURNITURE[:2])
def test_menu_and_footer_are_left_out_and_the_title_is_kept(furniture):
    page = "Burst Pipe Closes Schools\n" + SAMPLE["news-1"]
    assert body(furnished(furniture, page)).removeprefix("in ") == body(page)  # of "Log in"
    assert body(page).startswith("Burst Pipe") and body(page).endswith("next week .")


def test_a_page_without_running_text_is_left_whole():
    assert body("Home | About | Contact") == "Home | About | Contact"
    assert len(body(SAMPLE["promotion-11"].upper()).split()) > 100
