from genrespark.cli.troubles import name_some


def test_a_long_list_is_cut_after_ten_and_says_where_the_rest_is(capsys):
    name_some("Skipped", map(str, range(12)), count=5000, rest_in="out/run.json")
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 12 and lines[-2:] == ["  9", "  and 4,990 more: see out/run.json"]


def test_a_short_list_is_whole_and_an_empty_one_has_no_heading(capsys):
    name_some("Damaged", [])
    name_some("Skipped", ["a", "b"])
    assert capsys.readouterr().err == "Skipped:\n  a\n  b\n"
