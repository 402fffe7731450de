import type { Range } from "../../player/spans";
import { clearAnswer } from "../../shared/http";
import type { Segment } from "../../shared/types";
import { api, type Origin } from "../api";
import { sameWords } from "../text/difference";
import { moveText } from "../text/recut";
import type { Transcript } from "../text/transcript";
import { Unsent } from "./unsent";

const DRAFTS_AT_ONCE = 100;

/** Text that the server does not have yet. */
export interface Draft {
  /** The segment as the person saw it. */
  base: Segment;
  text: string;
  origin: Origin;
  /** What was heard before a suggestion was accepted. */
  played: Range[];
  /** Texts that were sent with no answer, any of which the server may have. */
  tried: string[];
  /** Why it cannot be saved, which only the person can settle. */
  refusal?: string;
}

/** At most one draft for each segment, from the first keystroke until the server has it. */
export class Drafts {
  readonly unsent = new Unsent<Draft>("text");

  constructor(private readonly transcript: Transcript) {
    // What was refused on an earlier visit gets another try.
    for (const draft of this.unsent.all) draft.refusal = undefined;
    transcript.arrived.listen(() => {
      for (const draft of this.unsent.all) this.rebase(draft);
    });
  }

  get waiting(): Draft[] {
    return this.unsent.all.filter(({ refusal }) => !refusal);
  }

  write(id: number, text: string, origin: Origin, played: Range[]): void {
    const base = this.transcript.saved(id);
    const draft = this.unsent.get(id) ?? (base && { base, text, origin, played: [], tried: [] });
    if (!draft) return;
    if (origin === "typed") draft.origin = origin;
    this.settle(Object.assign(draft, { text, played: [...draft.played, ...played] }));
  }

  /** Lets a refused draft go again, in place of the text that the person has now seen. */
  insist(draft: Draft): void {
    const base = this.transcript.saved(draft.base.id) ?? draft.base;
    this.settle(Object.assign(draft, { base, origin: "typed", refusal: undefined }));
  }

  async send(): Promise<void> {
    const origin = this.waiting[0]?.origin;
    const batch = this.waiting.filter((draft) => draft.origin === origin).slice(0, DRAFTS_AT_ONCE);
    const edits = batch.map(({ base, text }) => ({
      segment: base.id,
      version: base.version,
      text,
    }));
    for (const draft of batch) {
      this.settle(Object.assign(draft, { tried: [...new Set([...draft.tried, draft.text])] }));
    }
    const played = batch.flatMap((draft) => draft.played);
    const answer = await api.edit(edits, origin, played).catch(clearAnswer);
    if ("problem" in answer) {
      // Loading rebases the drafts, which may be all that was wrong.
      if (answer.status === 409) await this.transcript.load();
      const stuck = batch.every(({ base, refusal }, at) => {
        return !refusal && base.id === edits[at]?.segment && base.version === edits[at].version;
      });
      for (const draft of stuck ? batch : []) draft.refusal = answer.message;
      return;
    }
    for (const [at, draft] of batch.entries()) {
      const saved = answer.segments.find(({ id }) => id === draft.base.id) ?? draft.base;
      if (draft.text === edits[at]?.text) draft.text = saved.text;
      this.settle(Object.assign(draft, { base: saved, tried: [] }));
    }
    this.transcript.apply(answer);
  }

  /** Follows a segment that has a new version or new cuts, unless someone changed its words. */
  private rebase(draft: Draft): void {
    const { base, text, tried } = draft;
    const current = this.transcript.saved(base.id);
    if (!current) {
      const moved = moveText(base, text, this.transcript.savedSegments);
      if (moved && !this.unsent.get(moved.segment.id)) {
        this.unsent.delete(base.id);
        Object.assign(draft, { base: moved.segment, text: moved.text, tried: [] });
      } else draft.refusal = "This passage has been cut into other segments since.";
    } else if (current.version !== base.version || !sameWords(current.text, base.text)) {
      // A restored or a new site can give the same id and version to quite other words.
      if ([base.text, text, ...tried].some((known) => sameWords(known, current.text))) {
        Object.assign(draft, { base: current, tried: [], refusal: undefined });
      } else draft.refusal = "This segment has changed since you read it.";
    }
    this.settle(draft);
  }

  /** Holds a draft for as long as it differs from what the server has, or may have. */
  private settle(draft: Draft): void {
    const { base, text, tried, refusal } = draft;
    if (refusal || tried.length || !sameWords(text, base.text)) this.unsent.set(base.id, draft);
    else this.unsent.delete(base.id);
  }
}
