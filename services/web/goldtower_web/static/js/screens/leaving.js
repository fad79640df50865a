// The screen shown until the server confirms that the player has left a queue or a room.

import { departed } from "../departures.js";
import { el, fill } from "../dom.js";
import { redirect } from "../navigation.js";
import { t } from "../words.js";

export async function showLeaving({ page, signal }) {
  const title = el("h1.leaving", t("leaving.title"));
  fill(page, el("section.sheet.centred", title, el("p.faint", t("leaving.text"))));
  await departed();
  if (!signal.aborted) redirect();
}
