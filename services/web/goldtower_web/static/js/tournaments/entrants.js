// A tournament's entrants as they are shown, in the order of its standings.

import { el } from "../dom.js";
import { player } from "../link/session.js";
import { seatNames } from "../names.js";
import { address } from "../navigation.js";

/** Each line of the standings with its shown `name`, and whether it `isOwn`. */
export function entrantsOf({ standings }) {
  // Equal names are numbered by id, so that a number does not change with the standings.
  const byId = [...standings].sort((a, b) => a.player.id.localeCompare(b.player.id));
  const names = seatNames(byId.map((line) => ({ ...line, name: line.player.name })));
  const nameOf = new Map(byId.map((line, index) => [line, names[index]]));
  const ownId = player()?.id;
  return standings.map((line) => ({
    ...line,
    name: nameOf.get(line),
    isOwn: line.player.id === ownId,
  }));
}

/** An entrant's name. An account's leads to its profile. */
export function entrantLink({ player: { id, guest }, name }) {
  if (!id || guest) return name;
  return el("a", { href: address("player", id), "data-key": id }, name);
}
