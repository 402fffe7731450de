import type { Range } from "../../player/spans";
import { clearAnswer } from "../../shared/http";
import { Signal } from "../../shared/signal";
import type { Decision, Doubt, Flag, Segment } from "../../shared/types";
import { api, type Verdict } from "../api";
import { findWord, flagOf, type Passage, placeOf, wordsOf } from "../text/passage";
import type { Transcript } from "../text/transcript";
import { Unsent } from "./unsent";

/** What a verdict is about. The words around a flag may still be unsaved, so it goes by its id. */
export type Subject = { flag?: number; words: number[]; gap?: Gap };

/** A place without words: its segment, and the id of the word after it. */
type Gap = [segment: number, before: number | null];

interface Ruling {
  subject: Subject;
  decision: Decision | null;
  played: Range[];
}

export function subjectOf(passage: Passage, flag: Flag | null): Subject {
  const { segment, first, count } = passage;
  const gap: Gap | undefined = count ? undefined : [segment.id, segment.words[first]?.id ?? null];
  return { flag: flag?.id, words: wordsOf(passage).map(({ id }) => id), gap };
}

const keyOf = ({ flag, words, gap }: Subject) =>
  flag ? `flag-${flag}` : gap ? `gap-${gap.join()}` : `words-${words.join()}`;

/** Verdicts on their way to the server. */
export class Rulings {
  readonly unsent = new Unsent<Ruling>("verdict");
  readonly refused = new Signal<string>();
  private readonly given = new Map<string, Decision | null>();

  constructor(private readonly transcript: Transcript) {}

  add(ruling: Ruling): void {
    this.unsent.set(keyOf(ruling.subject), ruling);
    this.given.set(keyOf(ruling.subject), ruling.decision);
  }

  /** For words that are neither flag nor term, whose verdict the result does not carry. */
  givenOn(passage: Passage): Decision | null {
    return this.given.get(keyOf(subjectOf(passage, null))) ?? null;
  }

  overlay(segment: Segment): Segment {
    const ruled = <Mark extends Doubt>(mark: Mark, flag: Flag | null): Mark => {
      const ruling = this.unsent.get(keyOf(subjectOf(placeOf(segment, mark), flag)));
      return ruling ? { ...mark, verdict: ruling.decision } : mark;
    };
    const flags = segment.flags.map((flag) => ruled(flag, flag));
    const terms = segment.terms.map((term) => ruled(term, null));
    const doubts = segment.doubts.map((doubt) => ruled(doubt, null));
    const points = segment.points?.map((point) => ruled(point, flagOf(segment, point)));
    return { ...segment, flags, terms, doubts, points };
  }

  async send(ruling: Ruling): Promise<void> {
    const { subject, decision, played } = ruling;
    const place = this.locate(subject);
    const verdict = place && { ...anchorsOf(place), decision, played };
    const answer = verdict && (await api.rule(place.segment.id, verdict).catch(clearAnswer));
    if (this.unsent.get(keyOf(subject)) === ruling) this.unsent.delete(keyOf(subject));
    // With no place, an edit has dealt with the words since.
    if (!place || !answer) return;
    if ("problem" in answer) this.refused.send(answer.message);
    const segment = "problem" in answer ? (answer.problem.segment ?? place.segment) : answer;
    this.transcript.apply({ segments: [segment], order: null });
  }

  locate(subject: Subject): Passage | undefined {
    const segments = this.transcript.savedSegments;
    for (const segment of subject.flag ? segments : []) {
      const flag = segment.flags.find(({ id }) => id === subject.flag);
      if (flag) return placeOf(segment, flag);
    }
    if (subject.gap) return subject.flag ? undefined : this.locateGap(subject.gap);
    // A new check gives its flags new ids, but the words keep theirs.
    const start = findWord(segments, subject.words[0] ?? -1);
    const place = start && { ...start, count: subject.words.length };
    return place && subjectOf(place, null).words.join() === subject.words.join()
      ? place
      : undefined;
  }

  private locateGap([segmentId, before]: Gap): Passage | undefined {
    const segment = this.transcript.saved(segmentId);
    const ids = segment ? [...segment.words.map(({ id }) => id), null] : [];
    const first = ids.indexOf(before);
    return segment && first >= 0 ? { segment, first, count: 0 } : undefined;
  }
}

function anchorsOf(passage: Passage): Pick<Verdict, "word_ids" | "is_gap"> {
  const { segment, first, count } = passage;
  const words = count ? wordsOf(passage) : [segment.words[first - 1], segment.words[first]];
  return { word_ids: words.map((word) => word?.id ?? null), is_gap: count === 0 };
}
