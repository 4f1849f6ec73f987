import * as v from "valibot";
import { isSameLogin, judgeReviews, type People, Review, type ReviewStanding } from "../../../guards/reviews.ts";
import { needsPerson, TIERS } from "../../../guards/tier.ts";
import { wholeNumber } from "../../arguments.ts";
import { defineCommand } from "../../command.ts";
import { readStdin } from "../../terminal.ts";
import { answer, parseInput } from "./json_io.ts";
import { ChangedPaths, protectedRefusal } from "./protected_input.ts";

const Logins = v.array(v.string());
const Input = v.object({
  prAuthor: v.pipe(v.string(), v.nonEmpty()),
  headSha: v.pipe(v.string(), v.nonEmpty()),
  reviews: v.optional(v.array(Review), []),
  tier: v.optional(v.picklist(TIERS), "T3"),
  botLogins: v.optional(Logins, []),
  humanReviewers: v.optional(Logins),
  ...ChangedPaths.entries,
});

const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];

export const command = defineCommand({
  options: { pr: { about: "Fetch the reviews, access rights and owners of this pull request", value: "number" } },
  details: `Without --pr, reads {prAuthor, headSha, reviews?, tier?, botLogins?, humanReviewers?, diffPaths?,
protectedGlobs?} from stdin, and can only judge what it is told. A pending review exits 1.`,
  examples: ["cai loop verify-review --pr 12", "cai loop verify-review < reviews.json"],
  findsOwnRoot: ({ pr }) => pr === undefined,
  run: ({ root, flags }) =>
    answer(() => {
      const number = wholeNumber("pr", flags.pr);
      return number === undefined
        ? fromInput(parseInput(Input, readStdin(), "verify-review"))
        : fromGitHub(root, number);
    }),
});

function verdictOf({ status, reason }: ReviewStanding): object {
  return status === "approved" ? { ok: true } : { ok: false, ...(status === "pending" && { pending: true }), reason };
}

async function fromInput(input: v.InferOutput<typeof Input>): Promise<object> {
  const { prAuthor: author, headSha: head, reviews, botLogins, humanReviewers, tier } = input;
  const refusal = protectedRefusal(input);
  if (refusal || !needsPerson(tier)) return refusal ?? { ok: true, tier, note: `${tier} needs no approval` };
  const mayApprove = (login: string): boolean =>
    humanReviewers?.some((name) => isSameLogin(name, login)) ??
      reviews.every(({ user, author_association: tie }) => user?.login !== login || !tie || INSIDERS.includes(tie));
  const people: People = {
    accessOf: (login) => Promise.resolve(mayApprove(login) ? "write" : "none"),
    isMember: () => Promise.resolve(false),
  };
  return verdictOf(await judgeReviews({ author, head, reviews, botLogins, people }));
}

async function fromGitHub(root: string, number: number): Promise<object> {
  const { verdict: { tier, guards }, standing } = await (await import("../../../loop/pull_state.ts")).judgePullByNumber(
    root,
    number,
  );
  const touched = guards.find(({ guard, status }) => guard === "protected-set" && status === "failed");
  if (touched) {
    return {
      ok: false,
      reason: `protected-set-touched: ${touched.findings.map(({ file }) => file).join(", ")}`,
    };
  }
  const skipped = guards.find(({ guard, status }) => guard === "review" && status === "skipped");
  return skipped ? { ok: true, tier, note: skipped.note } : verdictOf(standing!);
}
