from genrespark.parsing.summary import summarise
from genrespark.report.study_scores import ScoreTables
from tests.parsing.score_rows import ROWS

TABLES = ScoreTables(
    {"genres": [{"genre": genre} for genre in "abc"], "scores": ROWS, "summary": summarise(ROWS)}
)


def cells(table):
    header, _, *lines = (line.strip("| ").split(" | ") for line in table.splitlines())
    return [header, *lines]


def test_each_genre_has_a_row_with_its_baseline_and_marked_gains():
    columns = {method: (method, 500) for method in ("random", "in-genre", "match", "topics")}
    assert cells(TABLES.by_genre(columns, "test")) == [
        ["genre", "random", "in-genre", "match"],
        ["a", "70.00 ±1.00", "n.a.", r"**+4.00**\*\*"],
        ["b", "70.00 ±1.00", "+2.00", r"+3.00\*"],
        ["c", "70.00 ±1.00", "n.a.", r"**-1.00**\*\*"],
        ["*mean*", "70.00", "+2.00", "+2.00"],
        ["*in genre*", "50%", "50%", "50%"],
    ]


def test_the_overall_tables_count_genres_and_compare_the_two_kinds_of_test_set():
    assert cells(TABLES.overall(["match", "topics"], [500, 900], "test")) == [
        ["training set", "500 words", "900 words"],
        ["match", "+2.00 (1 better, 1 worse)", "n.a."],
    ]
    assert cells(TABLES.overall(["match"], [500], "distant"))[1] == ["match", "+4.00 → +0.50"]


def test_a_table_with_no_gain_to_show_is_left_out():
    columns = {method: (method, 500) for method in ("random", "in-genre")}
    assert TABLES.by_genre(columns, "distant") == TABLES.overall(["topics"], [500], "test") == ""
