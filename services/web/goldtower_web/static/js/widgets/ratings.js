// The notes that explain a rating.

import { el } from "../dom.js";
import { t } from "../words.js";

/** How a match came about. A room's or a tournament's says whether it was rated. */
export const modeName = ({ mode, rated }) =>
  t(rated && ["room", "tournament"].includes(mode) ? `${mode}.rated_mode` : `mode.${mode}`);

export const ratingBasis = ({ matches, provisional }) =>
  t("ranked_matches", { count: matches }) + (provisional ? t("provisional") : "");

/** Why a finished match did not count in full for a seat, if it did not. */
export const ratingLimit = ({ rating_limit }) =>
  rating_limit && el("p.faint", t(`rating_note.${rating_limit}`));
