import { find, fromTemplate } from "../../shared/dom";
import { moment } from "../../shared/format";
import { requestError } from "../../shared/http";
import { api, type Excerpt } from "../api";
import type { Claim } from "../saving/claim";
import type { Saver } from "../saving/saver";
import type { Transcript } from "../text/transcript";
import { marked } from "../view/marked";
import { attempt } from "../view/notices";
import { drawReleases } from "./releases";

const ORIGINS: Record<string, string> = {
  suggestion: "accepted a suggestion",
  restore: "restored an earlier text",
  audit: "corrected it in an audit",
};

/** Who changed what, the text beside the original, and the way back to either. */
export class History {
  private readonly dialog = find<HTMLDialogElement>("#history-dialog");

  constructor(
    private readonly transcript: Transcript,
    private readonly saver: Saver,
    private readonly claim: Claim,
  ) {
    find(".restore-all", this.dialog).addEventListener("click", () => this.restore(null));
  }

  async open(): Promise<void> {
    await this.saver.flush();
    if (await attempt(() => Promise.all([this.draw(), drawReleases()]))) this.dialog.showModal();
  }

  private async draw(): Promise<void> {
    const { revisions, comparison } = await api.history();
    const changes = revisions.map(({ id, author, at, origin, before, after }, age) => {
      const heading = `${author} ${ORIGINS[origin] ?? "edited"} · ${moment(at)}`;
      const back = age ? () => this.restore(id) : null;
      return this.entry(heading, before, after, "Go back to here", back);
    });
    const differences = comparison.map(({ original, current }) =>
      this.entry("", original, current, "Restore", () => this.restore(null, current[0]?.id)),
    );
    find("#revisions").replaceChildren(...changes);
    find("#comparison").replaceChildren(...differences);
    find(".restore-all", this.dialog).hidden = this.claim.readOnly || !comparison.length;
    find(".problem", this.dialog).replaceChildren();
  }

  private entry(
    heading: string,
    before: Excerpt,
    after: Excerpt,
    action: string,
    restore: (() => void) | null,
  ): HTMLElement {
    const entry = fromTemplate("#change-template");
    const [old, now] = [written(before), written(after)];
    find(".hint", entry).textContent = heading;
    find(".before", entry).append(...marked(old, now));
    find(".after", entry).append(...marked(now, old));
    const hidden = !restore || this.claim.readOnly;
    Object.assign(find("button", entry), { textContent: action, hidden, onclick: restore });
    return entry;
  }

  /** A restore is a revision like any other, so it can be gone back on here too. */
  private async restore(revision: number | null, segment?: number): Promise<void> {
    try {
      this.transcript.apply(await api.restore(revision, segment));
      await this.draw();
      find("[data-close]", this.dialog).focus();
    } catch (error) {
      find(".problem", this.dialog).textContent = requestError(error).message;
    }
  }
}

/** A bar shows each cut, so that a split or a merge is a visible change. */
function written(excerpt: Excerpt): string {
  const parts = excerpt.map(({ speaker, text }, at) =>
    speaker && speaker !== excerpt[at - 1]?.speaker ? `${speaker}: ${text}` : text,
  );
  return parts.join(" | ");
}
