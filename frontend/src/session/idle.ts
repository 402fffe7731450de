import { find, setText } from "../shared/dom";
import { request, requestError } from "../shared/http";
import { Curtain } from "./curtain";
import { senderHeaders, session } from "./data";

const IDLE_MS = session.idle_seconds * 1000;
const WARNING_MS = 60_000;
/** The server hears of activity once its own note of it is this old. */
const REPORT_MS = Math.min(60_000, IDLE_MS / 4);
const ASK_MS = 5000;

/** Follows the server's idle clock. Times are by the wall clock, which runs on during sleep. */
export class IdleClock {
  private readonly curtain = new Curtain();
  private readonly warning = find("#idle-warning");
  private serverEndsAt = Date.now() + session.seconds_left * 1000;
  private activeAt = Date.now();
  private reportedAt = 0;
  private askedAt = 0;
  private isAsking = false;

  /** Someone who works on through an outage is not idle, though the server cannot know. */
  private get msLeft(): number {
    return Math.max(this.serverEndsAt, this.activeAt + IDLE_MS) - Date.now();
  }

  noteActivity(): void {
    // The key that wakes a computer must not bring back a session that ended while it slept.
    if (this.msLeft > 0 && !this.curtain.isDrawn) this.activeAt = Date.now();
  }

  tick(): void {
    const { msLeft, curtain } = this;
    const now = Date.now();
    if (msLeft <= 0) curtain.draw();
    const isClose = msLeft <= WARNING_MS;
    this.warning.togglePopover(isClose && !curtain.isDrawn);
    if (isClose) setText(find(".number", this.warning), `${Math.ceil(msLeft / 1000)} s`);
    if (now - this.askedAt < ASK_MS) return;
    const isNews = this.activeAt > this.reportedAt && now - this.activeAt < 2 * REPORT_MS;
    const isDue = this.serverEndsAt - now < IDLE_MS - REPORT_MS;
    if (isNews && isDue && !curtain.isDrawn) void this.ask("POST");
    // Another tab may have been in use, or have signed in again.
    else if (msLeft <= WARNING_MS + ASK_MS || curtain.isDrawn) void this.ask("GET");
  }

  async ask(method: "GET" | "POST"): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    this.askedAt = Date.now();
    const init = { method, headers: senderHeaders(), signal: AbortSignal.timeout(4 * ASK_MS) };
    const read = (response: Response): Promise<{ seconds_left: number }> => response.json();
    const answer = await request(session.urls.session, init, read).catch(requestError);
    this.isAsking = false;
    if ("problem" in answer) return answer.signedOut ? this.curtain.leave() : undefined;
    if (method === "POST") this.reportedAt = this.askedAt;
    this.serverEndsAt = Date.now() + answer.seconds_left * 1000;
    // The two clocks differ by a moment, which is no reason to show the text again.
    if (this.curtain.isDrawn && answer.seconds_left * 1000 > ASK_MS) this.curtain.lift();
  }
}
