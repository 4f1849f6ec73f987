import { trackedRecordingFiles } from "../../../learn/record.ts";
import { setRecording } from "../../../learn/recording.ts";
import { detectHosts } from "../../../setup/detect.ts";
import { applyEdits, Draft } from "../../../setup/edit/draft.ts";
import { installedHosts, planEntries } from "../../../setup/plans.ts";
import { defineCommand } from "../../command.ts";
import { print } from "../../terminal.ts";
import { printEdits, printWhatIsLeft } from "../setup/output.ts";
import { trackedByGit } from "./tracked.ts";

export const command = defineCommand({
  options: { "no-hook": { about: "Do not install cai's hooks, even if no host has them" } },
  details: "Prompts reach cai through its hooks. If no host has them, this installs them as cai setup would.",
  examples: ["cai learn enable"],
  async run({ root, flags }): Promise<number> {
    const tracked = await trackedRecordingFiles(root);
    if (tracked.length > 0) throw trackedByGit(tracked);
    if (!flags["no-hook"] && installedHosts(new Draft(root)).length === 0) {
      const hosts = await detectHosts(root);
      const edits = (await planEntries(root, hosts)).edits();
      applyEdits(root, edits);
      printEdits(edits);
      print("These hooks also run the stop gate and give context. cai uninstall removes them.");
      printWhatIsLeft(hosts, []);
      print("");
    }
    setRecording(root, true);
    print("Recording is on. Only sentences that correct the agent are kept, without secrets and on this machine.");
    print("See what keeps coming up with: cai learn review");
    return 0;
  },
});
