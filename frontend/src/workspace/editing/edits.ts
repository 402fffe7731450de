import type { Range } from "../../player/spans";
import type { Decision, Segment } from "../../shared/types";
import type { Fixes } from "../guide/fixes";
import type { Stop } from "../guide/pass";
import type { Review } from "../guide/review";
import { subjectOf } from "../saving/rulings";
import type { Saver } from "../saving/saver";
import { sameWords } from "../text/difference";
import { byPlace, followed, type Passage, replaced, textOf } from "../text/passage";
import { withText } from "../text/projection";
import type { Transcript } from "../text/transcript";
import { say } from "../view/notices";
import type { UndoStack } from "./undo";

export interface Replacement {
  passage: Passage;
  words: string;
}

interface Rewrite {
  segment: Segment;
  text: string;
}

/** Changes of text and verdicts. Each is saved, and can be undone as one step. */
export class Edits {
  constructor(
    private readonly transcript: Transcript,
    private readonly saver: Saver,
    private readonly review: Review,
    private readonly fixes: Fixes,
    private readonly steps: UndoStack,
  ) {}

  replace(replacements: Replacement[], accepted?: { stop: Stop; played: Range[] }): void {
    const changed = new Map<Segment, Segment>();
    // From the right, so that each leaves the positions of the rest alone.
    for (const { passage, words } of replacements.toSorted((a, b) =>
      byPlace(b.passage, a.passage),
    )) {
      const segment = changed.get(passage.segment) ?? passage.segment;
      changed.set(passage.segment, withText(segment, replaced({ ...passage, segment }, words)));
    }
    const rewrites = [...changed].map(([segment, { text }]) => ({ segment, text }));
    for (const { segment, text } of rewrites) {
      this.saver.write(segment.id, text, accepted ? "suggestion" : "typed", accepted?.played);
    }
    void this.saver.flush();
    if (replacements[0]) this.record(rewrites, replacements[0].passage, accepted?.stop);
  }

  /** For text that the saver already has. `place` is where it was made, in the text before. */
  record(rewrites: Rewrite[], place: Passage, stop?: Stop): void {
    const its = rewrites.find(({ segment }) => segment.id === place.segment.id);
    const result = its ? followed(place, withText(place.segment, its.text)) : place;
    const learn = () => stop && this.fixes.learn(stop, textOf(result));
    let forget = learn();
    const back = rewrites.map(({ segment, text }) => ({
      segment: { ...segment, text },
      text: segment.text,
    }));
    this.steps.push({
      undo: () => {
        forget?.();
        this.rewrite(back, place);
      },
      redo: () => {
        forget = learn();
        this.rewrite(rewrites, result);
      },
    });
  }

  rule(stop: Stop, decision: Decision, played: Range[]): void {
    const subject = subjectOf(stop, stop.flag);
    const give = (verdict: Decision | null) => {
      this.saver.rule(subject, verdict, played);
      void this.saver.flush();
      this.review.place(stop);
    };
    give(decision);
    this.steps.push({ undo: () => give(stop.verdict), redo: () => give(decision) });
  }

  /** Never overwrites a text that has changed by other means since, as by a restore. */
  private rewrite(rewrites: Rewrite[], place: Passage): void {
    const targets = rewrites.map(({ segment }) => this.unchanged(segment));
    if (targets.includes(undefined)) {
      say("That text has changed since. History has every earlier version.");
      return;
    }
    for (const [at, { text }] of rewrites.entries()) this.saver.write(targets[at]?.id ?? 0, text);
    void this.saver.flush();
    this.review.place(place);
  }

  /** Undoing a merge gives the second segment a new id, so it is also known by its first word. */
  private unchanged({ id, text, words: [word] }: Segment): Segment | undefined {
    const segment =
      this.transcript.segment(id) ??
      this.transcript.segments.find((each) => each.words[0]?.start === word?.start);
    return segment && sameWords(segment.text, text) ? segment : undefined;
  }
}
