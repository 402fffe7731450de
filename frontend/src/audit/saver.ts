import { type RequestError, requestError } from "../shared/http";
import { send } from "../shared/send";
import { drawSaveLabel, saveBeforeLeaving } from "../workspace/saving/save-label";
import { forgetUnsent, Unsent, unsentIds } from "../workspace/saving/unsent";
import { showNotice } from "../workspace/view/notices";
import { page } from "./page";

const TYPING_PAUSE_MS = 400;
const RETRY_MS = 2000;
const SCOPE = `earmark.audit.${page.user.id}.`;

/** Each keystroke is kept in the browser until the server has it. */
export class LineSaver {
  readonly unsent = new Unsent<{ line: number; text: string }>("line", `${SCOPE}${page.sheet.id}.`);
  /** The audit is finished, gone or someone else's, so no later try could save anything. */
  isOver = false;
  private failure: RequestError | null = null;
  private queue = Promise.resolve(true);
  private timer = 0;

  constructor() {
    saveBeforeLeaving(this);
    // No text of a deleted or withdrawn audit may stay behind.
    for (const id of unsentIds(SCOPE)) if (!page.in_hand.includes(id)) forgetUnsent(id, SCOPE);
  }

  get unsaved(): boolean {
    return this.unsent.all.length > 0;
  }

  get atRisk(): boolean {
    return this.unsent.atRisk;
  }

  get outage(): RequestError | null {
    return this.failure?.worthRetrying ? this.failure : null;
  }

  write(line: number, text: string): void {
    if (this.isOver) return;
    this.unsent.set(line, { line, text });
    this.flushIn(TYPING_PAUSE_MS);
    this.show();
  }

  /** Whether all that was typed before this call is saved. Saves never overtake each other. */
  flush(): Promise<boolean> {
    this.queue = this.queue.then(() => this.save());
    return this.queue;
  }

  private flushIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), milliseconds);
  }

  private async save(): Promise<boolean> {
    const lines = this.unsent.all;
    if (lines.length) {
      const saving = send("PATCH", page.urls.sheet, { lines });
      this.failure = await saving.then(() => null, requestError);
    }
    this.isOver = [404, 409].includes(this.failure?.status ?? 0);
    for (const sent of lines) {
      const isSaved = !this.failure && this.unsent.get(sent.line) === sent;
      if (isSaved || this.isOver) this.unsent.delete(sent.line);
    }
    if (this.outage) this.flushIn(RETRY_MS);
    this.show();
    return !this.failure;
  }

  private show(): void {
    const refusal = this.outage ? null : this.failure;
    drawSaveLabel(this, refusal !== null);
    showNotice("#not-saved", refusal?.message ?? null);
  }
}
