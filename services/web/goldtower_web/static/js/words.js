// The page's texts in each language, from the catalogue that the terminal client shares.

import { readStored, writeStored } from "./storage.js";

export const LANGUAGES = { en: "English", ja: "日本語" };

const catalogues = {};
const listeners = [];
let texts = {};

export const language = () => document.documentElement.lang;

/** Loads every language, so that switching needs no link. */
export async function loadWords() {
  const load = async (tag) => (catalogues[tag] = await (await fetch(`words/${tag}.json`)).json());
  await Promise.all(Object.keys(LANGUAGES).map(load));
  const preferred = [
    readStored("language"),
    ...navigator.languages.map((tag) => tag.split("-")[0]),
  ];
  setLanguage(preferred.find((tag) => Object.hasOwn(LANGUAGES, tag)) ?? "en");
}

export function chooseLanguage(chosen) {
  writeStored("language", chosen);
  setLanguage(chosen);
  for (const listener of listeners) listener();
}

export function onLanguageChange(listener) {
  listeners.push(listener);
}

function setLanguage(chosen) {
  texts = catalogues[chosen];
  document.documentElement.lang = chosen;
  document.querySelector("link[rel=manifest]").href = `${chosen}.webmanifest`;
}

export const hasText = (key) => key in texts;

export const keysUnder = (table) =>
  Object.keys(texts)
    .filter((key) => key.startsWith(`${table}.`))
    .map((key) => key.slice(table.length + 1));

/** A text as a list of its parts, so that a blank can be filled with elements. */
export function phrase(key, blanks = {}) {
  if (!hasText(key)) console.error(`The catalogue has no text for ${key}`);
  const text = (blanks.count === 1 && texts[`${key}_one`]) || (texts[key] ?? key);
  return text.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? blanks[part] : part));
}

export const t = (key, blanks) => phrase(key, blanks).join("");

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

export function minutesAndSeconds(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** A long time in its two largest units, rounded down. Under an hour, it is minutes and seconds. */
export function daysAndHours(seconds) {
  const whole = Math.floor(Math.ceil(seconds) / 60);
  const [days, hours, minutes] = [
    Math.floor(whole / 1440),
    Math.floor(whole / 60) % 24,
    whole % 60,
  ];
  if (days) return t(hours ? "time.days_hours" : "time.days", { days, hours });
  return hours ? t("time.hours_minutes", { hours, minutes }) : minutesAndSeconds(seconds);
}
