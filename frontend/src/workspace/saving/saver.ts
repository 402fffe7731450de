import type { Range } from "../../player/spans";
import { type RequestError, requestError } from "../../shared/http";
import { Signal } from "../../shared/signal";
import type { Decision, Segment } from "../../shared/types";
import type { Origin } from "../api";
import { withText } from "../text/projection";
import type { Transcript } from "../text/transcript";
import { type Draft, Drafts } from "./drafts";
import { Rulings, type Subject } from "./rulings";

const TYPING_PAUSE_MS = 1500;
const RETRY_MS = 3000;

/** Owns every unsaved change: shows it at once, and sends it until the server has it. */
export class Saver {
  readonly changed = new Signal();
  readonly drafts: Drafts;
  readonly rulings: Rulings;
  /** Why the last attempt failed, while it is being retried. */
  outage: RequestError | null = null;
  /** Segments that are being typed in are redrawn at a pause, and not for every key. */
  private readonly undrawn = new Set<number>();
  private running: Promise<void> | null = null;
  private timer = 0;

  constructor(private readonly transcript: Transcript) {
    this.drafts = new Drafts(transcript);
    this.rulings = new Rulings(transcript);
    transcript.overlay = (saved) => {
      const draft = this.draftOf(saved);
      return this.rulings.overlay(draft ? withText(saved, draft.text) : saved);
    };
    addEventListener("online", () => void this.flush());
  }

  get unsaved(): boolean {
    return this.drafts.unsent.all.length + this.rulings.unsent.all.length > 0;
  }

  get atRisk(): boolean {
    return this.drafts.unsent.atRisk || this.rulings.unsent.atRisk;
  }

  draftOf({ id }: Segment): Draft | undefined {
    return this.drafts.unsent.get(id);
  }

  textOf(segment: Segment): string {
    return (this.draftOf(segment) ?? this.transcript.saved(segment.id) ?? segment).text;
  }

  /** Shown and sent after a pause, or at the next `flush`. */
  write(id: number, text: string, origin: Origin = "typed", played: Range[] = []): void {
    this.drafts.write(id, text, origin, played);
    this.note(id);
  }

  rule(subject: Subject, decision: Decision | null, played: Range[]): void {
    this.rulings.add({ subject, decision, played });
    this.note(this.rulings.locate(subject)?.segment.id);
  }

  settleRefusal(draft: Draft, keepMine: boolean): void {
    if (keepMine) this.drafts.insist(draft);
    else this.drafts.unsent.delete(draft.base.id);
    this.note(draft.base.id);
    void this.flush();
  }

  /** Shows every change before it returns, and resolves when all that can be saved now is saved. */
  async flush(): Promise<void> {
    clearTimeout(this.timer);
    const undrawn = [...this.undrawn];
    this.undrawn.clear();
    this.transcript.refresh(undrawn);
    if (this.nextWrite()) this.running ??= this.sendAll();
    await this.running;
  }

  private note(id: number | undefined): void {
    if (id !== undefined) this.undrawn.add(id);
    this.changed.send();
    this.flushIn(TYPING_PAUSE_MS);
  }

  private flushIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), milliseconds);
  }

  private nextWrite(): (() => Promise<void>) | null {
    if (!this.transcript.segments.length) return null;
    if (this.drafts.waiting.length) return () => this.drafts.send();
    const [ruling] = this.rulings.unsent.all;
    return ruling ? () => this.rulings.send(ruling) : null;
  }

  private async sendAll(): Promise<void> {
    try {
      for (let write = this.nextWrite(); write; write = this.nextWrite()) await write();
      this.outage = null;
    } catch (error) {
      this.outage = requestError(error);
      this.flushIn(RETRY_MS);
    } finally {
      this.running = null;
      this.changed.send();
    }
  }
}
