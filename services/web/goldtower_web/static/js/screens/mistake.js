// One of a review's mistakes, at a table that shows only what its seat knew.

import { fill } from "../dom.js";
import { call } from "../link/calls.js";
import { SecondTry } from "../review/second-try.js";

export async function showMistake({ page, signal, kept }, match_id, moves, better = "") {
  kept.seats ??= (await call("summary", { match_id }, { signal })).seats;
  kept.mistake ??= await call("mistake", { match_id, moves_played: Number(moves) }, { signal });
  kept.isBetterShown ??= Boolean(better);
  const table = new SecondTry(match_id, kept);
  fill(page, table.node);
  table.draw();
}
