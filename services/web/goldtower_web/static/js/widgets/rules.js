// The rules on one sheet. It is a dialog, so reading it never leaves a match.

import { el, icon } from "../dom.js";
import { cardRow, terrainPicture } from "../match/pieces.js";
import { itemName } from "../names.js";
import { keysUnder, t } from "../words.js";
import { openDialog } from "./dialogs.js";

const EXAMPLES = {
  single: "N7",
  pair: "F7 W7",
  run2: "A4 A5",
  triple: "F7 W7 E7",
  run3: "W4 W5 W6",
  quad: "F7 W7 E7 A7",
  run4: "E4 E5 E6 E7",
  five: "F7 W7 E7 A7 N7",
  run5: "A4 A5 A6 A7 A8",
  run6: "F4 F5 F6 F7 *8 F9",
};

export function openRules() {
  const entry = (picture, name, text) => el("li", picture, el("p", el("b", name), text));
  const melds = Object.entries(EXAMPLES).map(([kind, cards]) =>
    el("li", el("span", t(`meld.${kind}`)), cardRow(cards.split(" "))),
  );
  const cells = keysUnder("terrain").map((terrain) =>
    entry(terrainPicture(terrain), t(`terrain.${terrain}`), t(`terrain_does.${terrain}`)),
  );
  const items = keysUnder("item").map((item) =>
    entry(icon(item), itemName(item), t(`item_does.${item}`)),
  );
  const section = (name, list) => [
    el("h3", t(`rules.${name}`)),
    el("p", t(`rules.${name}_text`)),
    list,
  ];
  openDialog(
    t("rules.title"),
    el(
      "div.rules",
      { tabindex: 0, role: "region", "aria-label": t("rules.title") },
      section("aim"),
      section("turn"),
      section("battle"),
      section("melds", el("ol.ladder", melds)),
      section("cells", el("ul.glossary", cells)),
      section("items", el("ul.glossary", items)),
      section("clock"),
    ),
  );
}
