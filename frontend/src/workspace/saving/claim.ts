import { find, onClick } from "../../shared/dom";
import { type Problem, requestError } from "../../shared/http";
import { Signal } from "../../shared/signal";
import { api, page } from "../api";
import type { Transcript } from "../text/transcript";
import { attempt, say, showNotice } from "../view/notices";

const RENEW_MS = 60_000;
const WAYS_ON: Record<string, string> = { finished: "Reopen", held: "Look again" };

/** Holds the conversation while its reviewer is active. For anyone else it is read-only. */
export class Claim {
  readonly changed = new Signal();
  /** Why nothing can be changed. */
  private obstacle: Problem | null = null;
  private renewedAt: number | null = null;

  constructor(private readonly transcript: Transcript) {
    this.show(page.obstacle);
    for (const type of ["keydown", "pointerdown", "wheel"]) {
      document.addEventListener(type, () => this.renew(), { passive: true });
    }
    addEventListener("pagehide", () => {
      if (this.renewedAt !== null && !this.readOnly) void api.letGo().catch(requestError);
    });
    onClick("#held button", () => void attempt(() => this.takeOver()));
  }

  get readOnly(): boolean {
    return this.obstacle !== null;
  }

  /** Whether a change may be made, saying why not. */
  allows(): boolean {
    if (this.obstacle) say(`Read-only. ${this.obstacle.detail}`);
    return !this.readOnly;
  }

  /** Only the reviewer's own choice takes back what was handed in. */
  async take(): Promise<void> {
    if (!["finished", "held", "expired"].includes(this.obstacle?.code ?? "")) await this.request();
  }

  /** The review is finished and held, so the claim has gone with it. */
  giveUp(detail: string): void {
    this.show({ code: "held", detail });
  }

  /** An outage changes nothing: work goes on, and the server rules when it is sent. */
  private async request(): Promise<void> {
    this.renewedAt = performance.now();
    const answer = await api.claim().catch(requestError);
    if ("problem" in answer) return answer.status === 409 ? this.show(answer.problem) : undefined;
    this.show(null);
    // It has been held or sent back since the page was made, and that is another page.
    if ((answer.status === "held") !== page.is_ruling) location.reload();
  }

  private renew(): void {
    const due = this.renewedAt !== null && performance.now() - this.renewedAt > RENEW_MS;
    if (due && !this.readOnly) void this.take();
  }

  private async takeOver(): Promise<void> {
    if (this.obstacle?.code === "held") return location.reload();
    if (this.obstacle?.code === "finished") await api.reopen();
    await this.transcript.catchUp();
    await this.request();
    if (this.allows()) find("#transcript").focus();
  }

  private show(obstacle: Problem | null): void {
    if (obstacle?.detail === this.obstacle?.detail) return;
    this.obstacle = obstacle;
    showNotice("#held", obstacle?.detail ?? null);
    find("#held button").textContent = WAYS_ON[obstacle?.code ?? ""] ?? "Try to claim it";
    find(".workspace").classList.toggle("read-only", this.readOnly);
    this.changed.send();
  }
}
