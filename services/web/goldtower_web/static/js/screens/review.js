// A finished match's replay with its review: the chances, the costliest decisions, and the luck.

import { el, fill, refresh } from "../dom.js";
import { call } from "../link/calls.js";
import { Refusal } from "../link/requests.js";
import { openReplay } from "../match/replay.js";
import { ChanceGraph } from "../review/chance-graph.js";
import { luckAndSkill } from "../review/luck.js";
import { MistakeList } from "../review/mistake-list.js";
import { button } from "../widgets/buttons.js";
import { explain } from "../widgets/notices.js";
import { t } from "../words.js";

export async function showReview(screen, match_id, position = "") {
  const { page, signal, kept } = screen;
  const replay = await openReplay(screen, match_id);
  const [head, sections] = [el("div.stack", { tabindex: -1 }), el("div.stack")];
  const table = replay.layOut(head, sections);
  table.classList.add("review");
  fill(page, table);
  replay.show(kept.position ?? (position ? Number(position) : Infinity));
  kept.review ??= await awaitReview(match_id, head, signal);

  const { points, seats } = kept.review;
  const graph = new ChanceGraph(points, replay.context, (moves) => replay.jump(moves));
  const list = new MistakeList(match_id, kept, replay, (seat) =>
    graph.markMistakes(seat, seats[seat]?.mistakes ?? []),
  );
  replay.onMove = (moves) => graph.markPosition(moves);
  graph.markPosition(replay.position);
  fill(head, graph.node);
  fill(sections, list.node, luckAndSkill(seats, replay.context));
}

/** Resolves to the review. Until then, `node` shows its progress, or a refusal and a way to retry. */
async function awaitReview(match_id, node, signal) {
  const title = el("h2", t("review.title"));
  for (;;) {
    const status = el("p", { role: "status" });
    const bar = el("progress", { "aria-label": t("review.title") });
    fill(node, title, status, bar);
    let made = null;
    const onItem = ({ progress, review }) => {
      made = review;
      if (made) return;
      if (progress) bar.value = progress;
      else bar.removeAttribute("value");
      const words = progress ? t("review.working") : t("review.waiting");
      refresh(status, words, () => words);
    };
    try {
      await call("review", { match_id }, { onItem, signal });
      return made;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const why = el("p.fault", { role: "alert" }, explain(error));
      await new Promise((askAgain) =>
        fill(node, title, why, el("div.row", button(".small", t("review.ask_again"), askAgain))),
      );
      node.focus({ preventScroll: true });
    }
  }
}
