// What players, bots and cells are called. Every mark on a player's name ends in a closing bracket,
// and a chosen name that ends in one is quoted, so no name can imitate a mark.

import { el, isolate } from "./dom.js";
import { t } from "./words.js";

export const BOT_LEVELS = ["easy", "normal", "hard"];

// The server makes these names up, in English.
const BOT = /^(random|easy|normal|hard) bot(.*)$/;
const UNNAMED_GUEST = /^Guest ([0-9a-f]{4})$/;

const UNSEEN = /[\p{M}\p{Default_Ignorable_Code_Point}\s\u2800]/gu;
const ENDS_LIKE_A_MARK = /[\p{Pe}\p{Pf}>"][^\p{L}\p{N}]*$/u;

const looks = (text) => text.normalize("NFKC").replace(UNSEEN, "").toLowerCase();

const numbered = (name, number) => (number ? t("who.numbered", { name, number }) : name);

/** A player's name with its marks. A `number` distinguishes equal names. */
export function playerName({ name, guest, bot }, number) {
  const code = guest && UNNAMED_GUEST.exec(name)?.[1];
  const plain = isolate(code ? t("who.unnamed_guest", { code }) : name);
  const misleads = ENDS_LIKE_A_MARK.test(looks(name)) || looks(name) === looks(t("you"));
  const shown = misleads ? t("who.quoted", { name: plain }) : plain;
  return numbered(shown, number) + (guest ? t("guest_mark") : "") + (bot ? t("bot_mark") : "");
}

const givenName = (name) => t("who.given", { name: isolate(name) });

export const botName = (level, suffix = "") => givenName(t(`bot.${level}`) + suffix);

function seatName({ name, kind, player, player_id }, number) {
  const marks = kind ? { guest: kind === "guest", bot: kind === "bot-account" } : player;
  if (kind !== "deleted" && (player || player_id)) return playerName({ ...marks, name }, number);
  const bot = BOT.exec(name.toLowerCase());
  return numbered(bot ? botName(bot[1], bot[2]) : givenName(t("who.deleted")), number);
}

/** The shown names of a live or finished match's seats. */
export const seatNames = (seats) => numberEquals(seats, seatName);

export const playerNames = (players) => numberEquals(players, playerName);

function numberEquals(entries, nameOf) {
  const keys = entries.map((entry) => looks(nameOf(entry)));
  return entries.map((entry, index) => {
    const equals = [...keys.keys()].filter((other) => keys[other] === keys[index]);
    return nameOf(entry, equals.length > 1 ? equals.indexOf(index) + 1 : null);
  });
}

/** An element that shows a name on one line, cut short if there is no room. */
export const nameLabel = (name) => el("span.name-label", { title: name }, name);

export const cellName = (board, cell) =>
  t("cell.name", { terrain: t(`terrain.${board[cell]}`), cell });

export const itemName = (item) => t(`item.${item}`);
