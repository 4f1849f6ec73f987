import * as v from "valibot";
import { type People, Review } from "../../guards/reviews.ts";
import { CaiError } from "../../platform/errors.ts";
import { maybeGit } from "../../platform/git.ts";
import { get, getAll, ifAvailable, REPO } from "./client.ts";

export const User = v.object({ login: v.string(), type: v.string() });
const Side = v.object({ ref: v.string(), sha: v.pipe(v.string(), v.hexadecimal()) });

const Pull = v.object({
  number: v.number(),
  html_url: v.string(),
  state: v.picklist(["open", "closed"]),
  merged_at: v.nullable(v.string()),
  user: v.nullable(User),
  head: Side,
  base: Side,
  auto_merge: v.nullable(v.object({})),
  /** Only in the reply about a single pull request. */
  mergeable_state: v.optional(v.string()),
});

export type Pull = v.InferOutput<typeof Pull>;

const Repository = v.object({
  full_name: v.string(),
  default_branch: v.string(),
  allow_auto_merge: v.optional(v.boolean()),
  allow_squash_merge: v.optional(v.boolean()),
  allow_merge_commit: v.optional(v.boolean()),
  allow_rebase_merge: v.optional(v.boolean()),
  permissions: v.optional(v.object({ admin: v.boolean() })),
});

export type Repository = v.InferOutput<typeof Repository>;

/** The repository that gh means, which has to be the one that `origin` is. */
export async function readRepository(root: string): Promise<Repository> {
  const [repository, url] = await Promise.all([
    get(root, REPO, Repository),
    maybeGit(root, ["config", "remote.origin.url"]),
  ]);
  if (!url) {
    throw new CaiError("This repository has no remote named origin", "Add it with git remote add origin <url>.");
  }
  const named = /^(?:https?:|ssh:|[\w.-]+@).*[:/]([^/:]+\/[^/]+?)(?:\.git)?\/?$/.exec(url.trim())?.[1];
  if (named === undefined || named.toLowerCase() === repository.full_name.toLowerCase()) return repository;
  throw new CaiError(
    `gh works on ${repository.full_name}, but origin is ${named}`,
    "Run gh repo set-default origin, or git remote set-url if the repository was renamed.",
  );
}

export function readPull(root: string, number: number): Promise<Pull> {
  return get(root, `${REPO}/pulls/${number}`, Pull);
}

/** The newest pull request from a branch of this repository into its default branch. */
export async function latestPull(
  root: string,
  repository: Promise<Repository>,
  branch: string,
): Promise<Pull | undefined> {
  const path = `${REPO}/pulls?state=all&head={owner}:${encodeURIComponent(branch)}`;
  const [{ default_branch }, pulls] = await Promise.all([repository, getAll(root, path, Pull)]);
  return pulls.filter(({ base }) => base.ref === default_branch).sort((a, b) => b.number - a.number)[0];
}

/** GitHub's word on merging this head, such as `behind` or `dirty`. A list of pull requests leaves it out. */
export async function mergeStateOf(root: string, pull: Pull): Promise<string | undefined> {
  const { head, mergeable_state } = pull.mergeable_state ? pull : await readPull(root, pull.number);
  return head.sha === pull.head.sha ? mergeable_state : "moved";
}

export function readReviews(root: string, number: number): Promise<Review[]> {
  return getAll(root, `${REPO}/pulls/${number}/reviews`, Review);
}

const LineComment = v.object({
  pull_request_review_id: v.nullable(v.number()),
  path: v.string(),
  line: v.nullish(v.number()),
  body: v.string(),
});

export function readLineComments(root: string, number: number): Promise<v.InferOutput<typeof LineComment>[]> {
  return getAll(root, `${REPO}/pulls/${number}/comments`, LineComment);
}

/** Asks GitHub about each person once. Whoever it will not vouch for has no access. */
export function peopleOf(root: string): People {
  const answers = new Map<string, Promise<Record<string, unknown> | undefined>>();
  const ask = (path: string): Promise<Record<string, unknown> | undefined> => {
    if (!answers.has(path)) answers.set(path, ifAvailable(get(root, path, v.looseObject({}))));
    return answers.get(path)!;
  };
  return {
    async accessOf(login): Promise<"admin" | "write" | "none"> {
      const permission = (await ask(`${REPO}/collaborators/${encodeURIComponent(login)}/permission`))?.permission;
      return permission === "admin" || permission === "write" ? permission : "none";
    },
    async isMember(login, team): Promise<boolean> {
      const [organisation, name] = team.slice(1).split("/");
      return (await ask(`orgs/${organisation}/teams/${name}/memberships/${encodeURIComponent(login)}`))?.state ===
        "active";
    },
  };
}
