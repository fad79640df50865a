import { el, fill } from "../dom.js";
import { t } from "../words.js";
import { button } from "./buttons.js";

/**
 * A list that grows by a page at a time, and holds its pages in `kept`.
 * `load(cursor)` gives `{entries, cursor}`, and `row(entry)` draws one.
 */
export async function pagedList(kept, load, row, ifEmpty) {
  const [list, foot] = [el("ul.listing"), el("div.row")];
  function append({ entries, cursor }) {
    const rows = entries.map(row);
    list.append(...rows);
    const more = cursor ? button("", t("more"), () => extend(cursor)) : null;
    fill(foot, more ?? (list.children.length ? null : el("p.faint", ifEmpty)));
    return rows;
  }
  async function extend(cursor) {
    const next = await load(cursor);
    kept.pages.push(next);
    const firstNew = append(next)[0] ?? list.lastChild;
    firstNew?.querySelector("a").focus();
  }
  kept.pages ??= [await load("")];
  for (const each of kept.pages) append(each);
  return [list, foot];
}
