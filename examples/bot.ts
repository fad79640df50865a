// Plays one match against a bot, laying its strongest meld each time. Usage: node bot.ts [URL]
import { Client, ServiceError } from "goldtower-sdk";

using client = new Client(process.argv[2] ?? "http://127.0.0.1:8080");
await client.accounts.signInAsGuest({ name: "Example bot" });
const { matchId } = await client.matches.startBotMatch({}); // To meet people: client.findMatch()
const match = client.attend({ matchId });
for await (const view of match.decisions()) {
  const best = view.game.legalMoves.reduce((a, b) => (b.meldKind > a.meldKind ? b : a));
  try {
    console.log(`Step ${await match.play(view, best)}: ${best.text}`);
  } catch (error) {
    // A timeout or a resignation came first.
    if (ServiceError.from(error).reason !== "STALE_DECISION") throw error;
  }
}
const { seat = 0, result } = (await client.matches.getView({ matchId })).view?.game ?? {};
console.log(`Match ${matchId}: place ${result?.places[seat]}, score ${result?.scores[seat]}`);
