/** Folds the changes of a `WatchTournament` stream into a whole tournament. */

import type {
  Standing,
  Tournament,
  TournamentChange,
} from "./generated/goldtower/v1/tournaments_pb.ts";

/** Return the tournament that follows `previous`. It modifies neither argument, but shares parts. */
export function applyTournamentChange(previous: Tournament, change: TournamentChange): Tournament {
  const { standings, newIndexes } = mergeStandings(previous.standings, change);
  const remapIndex = (index: number) => requireValue(newIndexes.get(index));
  const rounds = previous.rounds.map((round) => ({
    ...round,
    byes: round.byes.map(remapIndex),
    busy: round.busy.map(remapIndex),
    tables: round.tables.map((table) => ({
      ...table,
      seats: table.seats.map((seat) => ({ ...seat, standing: remapIndex(seat.standing) })),
    })),
  }));
  for (const { roundIndex, index, table } of change.tables) {
    requireValue(rounds[roundIndex]).tables[index] = requireValue(table);
  }
  const summary = requireValue(change.summary);
  return { ...summary, standings, rounds: [...rounds, ...change.newRounds] };
}

/** Return the new standings, and each row's new index by its previous one. */
function mergeStandings(previous: Standing[], change: TournamentChange) {
  const changed = new Map(change.standings.map((each) => [each.index, each]));
  const replaced = new Set([
    ...change.standings.map((each) => each.previousIndex),
    ...change.droppedStandings,
  ]);
  const unchanged = [...previous.keys()].filter((index) => !replaced.has(index)).values();
  const standings: Standing[] = [];
  const newIndexes = new Map<number, number>();
  for (let index = 0; index < requireValue(change.summary).entrantCount; index++) {
    const update = changed.get(index);
    const previousIndex = update ? update.previousIndex : unchanged.next().value;
    if (previousIndex === undefined) {
      standings.push(requireValue(update?.standing));
      continue;
    }
    newIndexes.set(previousIndex, index);
    const row = requireValue(previous[previousIndex]);
    if (update?.standing) {
      standings.push({ ...update.standing, player: update.standing.player ?? row.player });
    } else {
      const isTied = row.place <= previousIndex;
      standings.push({ ...row, place: isTied ? requireValue(standings.at(-1)).place : index + 1 });
    }
  }
  return { standings, newIndexes };
}

function requireValue<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new RangeError("the change does not follow this tournament");
  return value;
}
