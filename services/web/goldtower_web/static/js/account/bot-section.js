// Declaring an account a bot, and replacing a bot account's token.

import { callAs } from "../link/calls.js";
import { Refusal } from "../link/requests.js";
import { showAgain } from "../navigation.js";
import { renewPush } from "../push/subscription.js";
import { confirmed } from "../widgets/dialogs.js";
import { t } from "../words.js";
import { formSection, passwordField } from "./fields.js";
import { showBotToken } from "./secrets.js";

export function botSection(me) {
  const [key, name] = me.bot
    ? ["bot_account.renew", "new_bot_token"]
    : ["bot_account.become", "become_bot"];
  async function action(values) {
    if (!(await confirmed(t(`${key}_question`), t(`${key}_warning`), t(key)))) return;
    const token = await callAs(me, name, values).catch(stayHere);
    renewPush({ tokensEnded: true });
    showAgain();
    showBotToken(token);
  }
  return formSection(key, passwordField(), action, t("account.password_limits"));
}

/** Elsewhere this refusal leads to the player's match. Here it may be a room or a tournament. */
function stayHere(error) {
  throw error.reason === "ALREADY_IN_MATCH" ? new Refusal({ reason: "STILL_PLAYING" }) : error;
}
