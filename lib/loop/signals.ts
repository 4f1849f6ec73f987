// A defect signal says what is wrong and where. It never says how to fix it.
import * as v from "valibot";
import type { GateVerdict } from "../guards/gate_verdict.ts";
import type { Review } from "../guards/reviews.ts";
import { CaiError } from "../platform/errors.ts";
import { shorten, splitLines } from "../platform/text.ts";
import type { Check } from "./github/checks.ts";
import { getAll, gh, ifAvailable, REPO } from "./github/client.ts";
import { readLineComments } from "./github/pulls.ts";
import type { CriticRecord } from "./github/records.ts";

export interface Defect {
  file?: string;
  line?: number;
  rule?: string;
  message: string;
}

export interface Signal extends Defect {
  /** A check's name, a guard's, `critic` or a reviewer's login. */
  source: string;
}

/** Finds the errors in the lines of a failed job's log. */
export type LogReader = (lines: readonly string[]) => Defect[];

const MAX_MESSAGE_LENGTH = 600;

const Annotation = v.object({
  path: v.string(),
  start_line: v.number(),
  annotation_level: v.nullable(v.string()),
  title: v.nullable(v.string()),
  message: v.nullable(v.string()),
});

export function formatSignal({ source, file, line, rule, message }: Signal): string {
  return `${file ? `${file}${line ? `:${line}` : ""}: ` : ""}${message} [${[source, rule].filter(Boolean).join(": ")}]`;
}

/** A check's annotations, or else what its log says, or else that it failed. */
export async function checkSignals(root: string, check: Check, readLog: LogReader): Promise<Signal[]> {
  let defects = check.id === undefined ? [] : await annotationsOf(root, check.id);
  if (defects.length === 0 && check.id !== undefined && check.runId !== undefined) {
    defects = readLog(failedStepOf(await logOf(root, check.id)));
  }
  if (defects.length === 0) defects = [{ message: `The check failed${check.url ? `; see ${check.url}` : ""}` }];
  return defects.map((defect) => ({
    source: check.name,
    ...defect,
    message: shorten(defect.message, MAX_MESSAGE_LENGTH),
  }));
}

async function annotationsOf(root: string, id: number): Promise<Defect[]> {
  const annotations = await getAll(root, `${REPO}/check-runs/${id}/annotations`, Annotation);
  // The runner files what has no place, such as a step's exit code, under .github.
  return annotations.filter(({ annotation_level, path }) => annotation_level === "failure" && path !== ".github")
    .map(({ path, start_line, title, message }) => ({
      file: path,
      line: start_line,
      rule: title || undefined,
      message: message ?? "",
    }));
}

/** Logs are full of colour codes. Newer versions of gh print those only with a flag that older ones do not know. */
async function logOf(root: string, job: number): Promise<string> {
  const args = ["api", `${REPO}/actions/jobs/${job}/logs`];
  const log = gh(root, [...args, "--allow-escape-sequences"]).catch((error: unknown) => {
    if (error instanceof CaiError && error.message.includes("unknown flag")) return gh(root, args);
    throw error;
  });
  return await ifAvailable(log) ?? "";
}

/** The output of the step that failed, without time stamps, the runner's own lines and its folder. */
function failedStepOf(log: string): string[] {
  const lines = splitLines(log).map((line) => line.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /, ""));
  const failure = lines.findIndex((line) => line.startsWith("##[error]Process completed"));
  const before = failure < 0 ? lines : lines.slice(0, failure);
  const header = before.findLastIndex((line) => line.startsWith("##[group]Run "));
  return before.slice(header < 0 ? 0 : before.indexOf("##[endgroup]", header) + 1)
    .map((line) => line.replace(/^##\[\w+\]/, "").replace(/\/(home\/runner\/work|__w)\/([^/]+)\/\2\//g, ""));
}

export function guardSignals({ guards }: GateVerdict): Signal[] {
  return guards.filter(({ status }) => status === "failed")
    .flatMap(({ guard, findings }) =>
      findings.map(({ file, line, message }) => ({ source: guard, file, line, message }))
    );
}

export function criticSignals({ findings }: Pick<CriticRecord, "findings">): Signal[] {
  return findings.map(({ req, claim, evidence }) => ({
    source: "critic",
    rule: req ?? undefined,
    message: `${claim} (${evidence})`,
  }));
}

export async function reviewSignals(root: string, number: number, objections: readonly Review[]): Promise<Signal[]> {
  const comments = objections.length > 0 ? await readLineComments(root, number) : [];
  return objections.flatMap(({ id, user, body }): Signal[] => [
    { source: user!.login, message: body || "Changes were requested" },
    ...comments.filter((comment) => comment.pull_request_review_id === id)
      .map(({ path, line, body }) => ({ source: user!.login, file: path, line: line ?? undefined, message: body })),
  ]);
}
