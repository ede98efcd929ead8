import pytest

from trundle.puzzle import InputError, read_level
from trundle_sliding.model import Sliding

BOARD = Sliding(rows=3, cols=4, tiles=(1, 2, 3, 4, 5, 0, 7, 8, 9, 6, 10, 11))
PLAIN = "1 2 3 4\n5 0 7 8\n9 6 10 11\n"
RULE = "+----+----+----+----+\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    return read_level(Sliding, "a.txt")


@pytest.mark.parametrize(
    "text",
    [
        *(PLAIN.replace(" ", separator) for separator in ("\t", ",", ", ", ";", " | ", "   ", "\xa0")),
        *(PLAIN.replace(" 0 ", f" {gap} ") for gap in ("_", "__", ".", "x", "X", "-", "12", "00")),
        *(PLAIN.replace(" ", separator).replace(f"{separator}0", separator) for separator in "\t,;|"),
        f"{RULE}|  1 |  2 |  3 |  4 |\n{RULE}|  5 |    |  7 |  8 |\n{RULE}|  9 |  6 | 10 | 11 |\n{RULE}",
        "┌─┬─┐\n│1│2│3│4│\n├─┼─┤\n│5│ │7│8│\n│9│6│10│11│\n└─┴─┘",
        "| 1 2 3 4 |\n| 5 _ 7 8 |\n| 9 6 10 11 |",
        " 1  2  3  4\n 5     7  8\n 9  6 10 11",
        "1  2  3  4\n5     7  8\n9  6  10 11",
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        *(
            f"{title}\n\n{PLAIN}"
            for title in ("My puzzle", "Board 12", "15 puzzle", "3x4", "Puzzle 15\n3 4", "3 4", "# 1 2 3 4")
        ),
        PLAIN + "\nIt takes 3 moves.\n",
        PLAIN.replace(" ", ",").replace("\n", ",,\n") + ",,,,,\n",
        "Title,,,,\n" + "".join(f",{line.replace(' ', ',')}\n" for line in PLAIN.splitlines()),
        '"1","2","3","4"\n"5","","7","8"\n"9","6","10","11"',
        "[[1, 2, 3, 4], [5, 0, 7, 8], [9, 6, 10, 11]]",
        "[\n [1, 2, 3, 4],\n [5, 0, 7, 8],\n [9, 6, 10, 11]\n]",
        "1.0,2.0,3.0,4.0\n5.0,,7.0,8.0\n9.0,6.0,10.0,11.0",
    ],
)
def test_a_board_is_read_however_it_was_typed(tmp_path, text):
    assert read(tmp_path, text) == BOARD


@pytest.mark.parametrize(
    ("text", "tiles"),
    [
        ("1,2\n3,", (1, 2, 3, 0)),
        ("1,2,\n3,,", (1, 2, 3, 0)),
        ("1,2,,\n3,,,", (1, 2, 3, 0)),
        (",2\n1,3", (0, 2, 1, 3)),
        (",,2\n,1,3", (0, 2, 1, 3)),
        ("\t2\n1\t3", (0, 2, 1, 3)),
        ("1 2\n3", (1, 2, 3, 0)),
        ("1 2\n  3", (1, 2, 0, 3)),
        ("1,2\n3", (1, 2, 3, 0)),
        ("1 | 2\n3 |", (1, 2, 3, 0)),
        ("1 | 2\n  | 3", (1, 2, 0, 3)),
        ("1|2|3\n4|5|", (1, 2, 3, 4, 5, 0)),
        ("1,2,\n3,0", (1, 2, 3, 0)),
        ("1 2 0 3", (1, 2, 0, 3)),
        ("2\n1 2\n0 3", (1, 2, 0, 3)),
        ("3 2\n1 4\n5 0", (3, 2, 1, 4, 5, 0)),
        ("123\n456\n7_8", (1, 2, 3, 4, 5, 6, 7, 0, 8)),
    ],
)
def test_a_gap_at_the_edge_is_told_from_padding(tmp_path, text, tiles):
    assert read(tmp_path, text).tiles == tiles


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n4 2 6\n7 8 0", r"tile 2 is repeated; tile 5 is missing \(see line 1 and 2\)"),
        ("1 2\n7 0", "tile 7 is not from 1 to 3; tile 3 is missing"),
        ("1 0\n_ 3", "2 gaps; tile 2 is missing"),
        ("1 2 3\n4 5\n6 7 0", "line 2 has 2 cells"),
        ("1 2 3\n4 5 O\n7 8 6", "line 2: 'O' is neither"),
        ("1 2 3\n4 5 0\n7 8 G", "line 3: 'G' is neither"),
        ("1 2 3 4\n5 6 7 8\n9 A B C\nD E F 0", "line 3: 'A' is neither"),
        ("#N/A,2\n3,0", "line 1: '#N/A' is neither"),
        ("1 2\n-3 0", "'-3' is neither"),
        ("hello", "no board"),
        ("1 2 0", "only row"),
        ("1 2\n" * 51, "from 2 to 50"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"^a.txt: .*{cause}"):
        read(tmp_path, text)
