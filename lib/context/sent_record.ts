import type { ContextSection } from "./documents.ts";
import { lastAnnounced } from "./window.ts";

/** What one MCP connection has sent of each section. */
export class SentRecord {
  readonly #root: string;
  readonly #sent = new Map<string, { source: string; excerpts: Set<string>; isWhole: boolean }>();
  readonly #subagentAtStart: string;
  #emptied: string;

  constructor(root: string) {
    this.#root = root;
    this.#subagentAtStart = lastAnnounced(root, "subagent");
    this.#emptied = lastAnnounced(root, "emptied");
  }

  /** Call before each request that uses the record. A subagent shares the connection but not the window, so after one nothing is sure. */
  forgetWhatMayBeLost(): void {
    const emptied = lastAnnounced(this.#root, "emptied");
    const isShared = lastAnnounced(this.#root, "subagent") !== this.#subagentAtStart;
    if (isShared || emptied !== this.#emptied) this.#sent.clear();
    this.#emptied = emptied;
  }

  /** Whether the agent has this text of the section as it is now. */
  has(section: ContextSection, excerpt: string): boolean {
    const sent = this.#sent.get(section.id);
    return sent?.source === section.text && (sent.isWhole || sent.excerpts.has(excerpt));
  }

  /** Without `excerpt`, the whole section was sent. */
  add(section: ContextSection, excerpt?: string): void {
    let sent = this.#sent.get(section.id);
    if (sent?.source !== section.text) {
      this.#sent.set(section.id, sent = { source: section.text, excerpts: new Set(), isWhole: false });
    }
    if (excerpt === undefined) sent.isWhole = true;
    else sent.excerpts.add(excerpt);
  }
}
