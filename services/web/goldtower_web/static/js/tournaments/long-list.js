// A list that at first shows only its head and the reader's own row.

import { button } from "../widgets/buttons.js";
import { t } from "../words.js";

export class LongList {
  #kept;
  #name;
  #most;
  #onChange;

  /** `kept[name]` is set while it is shown in full. */
  constructor(kept, name, most, onChange) {
    [this.#kept, this.#name, this.#most, this.#onChange] = [kept, name, most, onChange];
  }

  shown(rows) {
    return rows.filter(({ isOwn }, index) => this.#kept[this.#name] || index < this.#most || isOwn);
  }

  toggle(count) {
    const [name, isWhole] = [this.#name, this.#kept[this.#name]];
    const toggle = () => {
      this.#kept[name] = !isWhole;
      this.#onChange();
      document.activeElement.scrollIntoView({ block: "nearest" });
    };
    const label = isWhole ? t("tournament.show_fewer") : t("tournament.show_all", { count });
    return count > this.#most && button(".small", label, toggle, { "data-key": name });
  }
}
