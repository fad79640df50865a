"""Asserts that a page has no untranslated English."""

import re

ALL_TEXT = """() => [
  document.title,
  document.body.innerText,
  ...[...document.querySelectorAll("[aria-label], [title], option")].flatMap(
    (node) => [node.ariaLabel, node.title, node.label]
  ),
].join(" ")"""
# The currency, the way back to English, the designer's site, a room's code, a guest's number,
# and a kind of file.
NOT_ENGLISH = re.compile(r"mos|English|allithos123\S+|ルーム \w{6}|ゲスト [0-9a-f]{4}|CSV")


async def assert_japanese(user, expected_text, ignored_names=()):
    """Wait for `expected_text`, and assert that no English appears outside `ignored_names`."""
    await user.expect_text(expected_text)
    text = await user.page.evaluate(ALL_TEXT)
    for name in ignored_names:
        text = text.replace(name, "")
    assert not re.findall("[A-Za-z]{2,}", NOT_ENGLISH.sub("", text)), text
