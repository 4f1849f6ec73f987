import { parseDriverState } from "../../../loop/driver_state.ts";
import { decide } from "../../../loop/next_action.ts";
import { defineCommand } from "../../command.ts";
import { readStdin } from "../../terminal.ts";
import { answer, parseJson } from "./json_io.ts";

export const command = defineCommand({
  options: {},
  details: `The state has tier, guardians, phase and humanApprovals, and optionally twinEnabled, reviewDecision,
gateVerdict, criticVerdict, loop and loopParams. Every action exits 0; a state that is not valid exits 1.
A driver calls cai loop next instead, which derives the state from evidence.`,
  examples: [
    `echo '{"tier":"T1","guardians":{"ok":true,"missing":[]},"phase":"init","humanApprovals":{}}' | cai loop next-action`,
  ],
  findsOwnRoot: () => true,
  run: () => answer(() => decide(parseDriverState(parseJson(readStdin())))),
});
