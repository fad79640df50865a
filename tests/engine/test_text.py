import pytest

from goldtower_engine.text import extract_link_id

LINK = "https://tower.example/#/room/AB12CD"


@pytest.mark.parametrize(
    "typed",
    [LINK, f"{LINK}.", f"<{LINK}>,", f"({LINK}/).", f"「{LINK}」。", f"{LINK}！\r\n", '"AB12CD".'],
)
def test_link_id_is_found_inside_a_sentences_punctuation(typed):
    assert extract_link_id(typed) == "AB12CD"
