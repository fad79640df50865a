/** Checks the server's simulated changes, given on stdin as JSON. A pytest test runs it. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { applyTournamentChange, TournamentChangeSchema, TournamentSchema } from "../src/index.ts";

const cases: [JsonValue, JsonValue, JsonValue][] = JSON.parse(readFileSync(0, "utf8"));
for (const [previous, change, expected] of cases) {
  const before = fromJson(TournamentSchema, previous);
  const after = applyTournamentChange(before, fromJson(TournamentChangeSchema, change));
  assert.deepEqual(toJson(TournamentSchema, after), expected);
  assert.deepEqual(toJson(TournamentSchema, before), previous);
}
