import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldtower_engine import Unreadable, parse_move


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("  ROLL ", "roll"),
        ("claim *3 w3\tF3", "claim F3 W3 *3"),
        ("claim f10,f9", "claim F9 F10"),
        ("ｃｌａｉｍ　Ｆ３　＊３", "claim F3 *3"),
        ("Replace@5 f7a7", "replace @5 F7 A7"),
        ("use Hacking @ 5 P1", "use hacking p1 @5"),
        ("ｕｓｅ　ｇｏｄーｈａｎｄ　＠１２", "use god-hand @12"),
        ("use one–step p0", "use one-step p0"),
        ("tuck *", "tuck *"),
        ("GO CCW", "go ccw"),
    ],
)
def test_move_is_parsed_leniently_and_formatted_canonically(typed, written):
    assert str(parse_move(typed)) == written


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("dance", "'dance' is not a move"),
        ("claim F17", "'f17' is not a card"),
        ("claim", "should be written: claim CARDS"),
        ("tuck F1 F2", "should be written: tuck CARD"),
        ("roll @3", "should be written: roll"),
        ("use hacking p1", "should be written: use hacking pN @cell"),
        ("use nitro p1", "should be written: use nitro"),
        ("use spoon", "not an item"),
        ("go", r"go cw\|ccw"),
        ("fire @1 @2", "not a card"),
        ("roll =4", "not a card"),
        ("roll" + " " * 300, "at most 200 characters"),
    ],
)
def test_unparsable_move_error_gives_reason(text, reason):
    with pytest.raises(Unreadable, match=reason):
        parse_move(text)


FRAGMENTS = ["use", "claim", "go", "janken", "cw", "p", "@", "*", "F", "7", "²", " ", "\x1b", "-"]


@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_any_text_parses_or_raises_printable_error(text):
    try:
        move = parse_move(text)
    except Unreadable as error:
        rejection = str(error)
    else:
        assert parse_move(str(move)) == move
        return
    assert rejection.isprintable()
