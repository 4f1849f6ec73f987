import { defineCommand } from "../../command.ts";
import { print } from "../../terminal.ts";

export const command = defineCommand({
  options: {},
  details: "An agent host starts this itself; cai setup registers it. It ends when its client closes stdin.",
  examples: ["cai mcp start"],
  async run({ root }): Promise<number> {
    await (await import("../../../mcp/server.ts")).serve(root, print);
    return 0;
  },
});
