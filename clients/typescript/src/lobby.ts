/** Folds the messages of a `WatchLobby` stream with `sendChanges` into whole lobbies. */

import { clone, create } from "@bufbuild/protobuf";
import {
  type Lobby,
  LobbySchema,
  type WatchLobbyResponse,
} from "./generated/goldtower/v1/lobby_pb.ts";
import type { Room } from "./generated/goldtower/v1/rooms_pb.ts";

export async function* foldLobbyChanges(
  responses: AsyncIterable<WatchLobbyResponse>,
): AsyncGenerator<Lobby> {
  let current = create(LobbySchema);
  for await (const { lobby, changed, removedCodes } of responses) {
    if (lobby) current = lobby;
    else if (changed) current = applyChange(current, changed, removedCodes);
    else continue;
    yield clone(LobbySchema, current); // The caller may change it.
  }
}

function applyChange(lobby: Lobby, changed: Lobby, removedCodes: string[]): Lobby {
  const rooms = new Map([...lobby.rooms, ...changed.rooms].map((room) => [room.code, room]));
  for (const code of removedCodes) rooms.delete(code);
  const queues = new Map(
    [...lobby.queues, ...changed.queues].map((queue) => [`${queue.mode} ${queue.seats}`, queue]),
  );
  return create(LobbySchema, {
    rooms: [...rooms.values()].sort((a, b) => (getSortKey(a) < getSortKey(b) ? -1 : 1)),
    queues: [...queues.values()],
    online: changed.online,
  });
}

function getSortKey({ clock, code }: Room): string {
  return `${clock?.turnDays ? 1 : 0}${code}`;
}
