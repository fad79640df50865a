"""Asserts that the match screen fits a phone's viewport."""

PORTRAIT = {"width": 360, "height": 640}
LANDSCAPE = {"width": 640, "height": 360}

FIND_LAYOUT_FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const faults = new Set();
  const fault = (what, node) => faults.add(`${what}: ${node.className} ${node.textContent}`);
  const NEEDED = `.cash .figure, .cell, .holdings button, .choices :is(button, select, .question),
    .tools button, .hints .move, .lesson, .welcome, .recap, .absence, .speech, .wait .round,
    .invitations .button`;

  function clipsOf(node) {
    const clips = [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
    for (let up = node.parentElement; up; up = up.parentElement) {
      const mayScroll = up.matches(".hand") ? up.children.length > 20
        : up.matches(".items") && up.children.length > 5;
      if (mayScroll) return null;
      if (getComputedStyle(up).overflowY !== "visible" || up.matches(".board-centre"))
        clips.push(up.getBoundingClientRect());
    }
    return clips;
  }

  function look() {
    for (const node of all(`${NEEDED}, .detail > *`)) {
      const [box, clips] = [node.getBoundingClientRect(), clipsOf(node)];
      if (!box.height && node.matches(".figure, .cell, .holdings *, .row > .move"))
        fault("hidden", node);
      if (!box.height || !clips) continue;
      const isOutside = ({ left, top, right, bottom }) =>
        Math.max(left - box.left, top - box.top, box.right - right, box.bottom - bottom) > 1;
      const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
      if (clips.some(isOutside)) fault("cut off", node);
      else if (!node.contains(onTop) && !node.matches(".speech")) fault("covered", node);
      const spill = Math.max(
        node.scrollWidth - node.clientWidth, node.scrollHeight - node.clientHeight);
      if (node.matches(".move") && spill > 1) fault("spills", node);
    }
    if (scrollY || document.documentElement.scrollWidth > innerWidth) faults.add("scrolled");
  }

  look();
  const texts = document.createTreeWalker(document.querySelector(".table"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement: node, data } = texts.currentNode;
    if (data.trim() && node.checkVisibility() && parseFloat(getComputedStyle(node).fontSize) < 12)
      fault("small", node);
  }

  // Reading a card or an item leaves the other choices, and any hint.
  const kept = () => all(".hints .move, .row > :is([data-move=roll], [data-move=pay])").length;
  const [before, isBlank] = [kept(), !all(".holdings [aria-pressed=true]").length];
  for (const node of isBlank ? all(".hand > :last-child, .item") : []) {
    node.click();
    look();
    if (kept() !== before) fault("hides a choice", node);
    node.click();
  }
  return [...faults];
}"""


async def assert_fits_viewport(user):
    faults = await user.page.evaluate(FIND_LAYOUT_FAULTS)
    assert not faults, (user.page.viewport_size, faults)


async def assert_fits_both_orientations(user):
    for viewport in (LANDSCAPE, PORTRAIT):
        await user.page.set_viewport_size(viewport)
        await user.page.evaluate(
            "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))"
        )
        await assert_fits_viewport(user)
