/** The rule of the guided pass: where it stops, in what order, and how much it plays. */
import type { Span } from "../../player/spans";
import type { Decision, Doubt, Flag, Point, Segment, Term } from "../../shared/types";
import { byPlace, flagOf, overlap, type Passage, placeOf, wordsOf } from "../text/passage";

const LEAD_IN_SECONDS = 0.6;
const TAIL_SECONDS = 0.3;
/** The least that is played before a stop's words, when the rest has only just been heard. */
const ONSET_SECONDS = 0.1;
/** Terms that are stops without a flag, since the engine and the check can make the same mistake. */
const GUARDED_KINDS: Term["kind"][] = ["drug", "dose", "allergy"];

export const RISKS = ["critical", "major", "term", "doubt", "minor"] as const;
export type Risk = (typeof RISKS)[number];

export interface Stop extends Passage {
  risk: Risk;
  /** Null where the pass stops although nothing is flagged. */
  flag: Flag | null;
  /** The drug, dose or allergy that the words are part of. */
  term: Term | null;
  doubt?: Doubt;
  /** In a QA lead's pass: what the scribe did here. */
  point?: Point;
  /** The model scores only whole segments, so the flag does not say which words are wrong. */
  wide?: boolean;
  verdict: Decision | null;
}

export function guardedTerms(segment: Segment): Term[] {
  return segment.terms.filter(({ kind }) => GUARDED_KINDS.includes(kind));
}

/** In reading order. A term that a person has typed, or that holds a flag, is no second stop. */
export function findStops(segment: Segment, isRuling: boolean): Stop[] {
  const terms = guardedTerms(segment);
  const flagged = isRuling
    ? (segment.points ?? []).map((point) => pointStop(segment, point))
    : segment.flags.map((flag) => markedStop(segment, flag, flag, flag.severity));
  const unflagged = terms
    .map(
      (term): Stop => ({
        ...placeOf(segment, term),
        risk: "term",
        flag: null,
        term,
        verdict: term.verdict,
      }),
    )
    .filter((stop) => !flagged.some((other) => overlap(stop, other)))
    .filter((stop) => !wordsOf(stop).some(({ edited }) => edited));
  const stops = [...flagged, ...unflagged];
  const doubted = (isRuling ? [] : segment.doubts)
    .map(
      (doubt): Stop => ({
        ...placeOf(segment, doubt),
        risk: "doubt",
        flag: null,
        term: null,
        doubt,
        verdict: doubt.verdict,
      }),
    )
    .filter((stop) => !stops.some((other) => overlap(stop, other)));
  return [...stops, ...doubted].sort(byPlace);
}

function markedStop(segment: Segment, mark: Doubt, flag: Flag | null, severity: Risk): Stop {
  const place = placeOf(segment, mark);
  const term = guardedTerms(segment).find((each) => overlap(placeOf(segment, each), place)) ?? null;
  const risk = severity === "minor" && term ? "term" : severity;
  const isUnscored = wordsOf(place).every(({ p_error }) => p_error === null);
  const wide = flag !== null && place.count > 1 && !flag.suggestions.length && isUnscored;
  return { ...place, risk, flag, term, wide, verdict: mark.verdict };
}

/** A lead hears every change and all that was unclear, however small. */
function pointStop(segment: Segment, point: Point): Stop {
  const { kind, severity } = point;
  const least = kind === "open" || kind === "kept" ? "minor" : "term";
  const risk = severity === null || severity === "minor" ? least : severity;
  return { ...markedStop(segment, point, flagOf(segment, point), risk), point };
}

/** The words to hear for a stop: a flag on "fifteen" takes in the "milligrams" of its dose. */
export function wordsToHear({ segment, first, count, term }: Stop): Passage {
  const from = Math.min(first, term?.first_word ?? first);
  const to = Math.max(first + count, term ? term.first_word + term.word_count : 0);
  return { segment, first: from, count: to - from };
}

/** What to play for words at `audio`, leaving out what the stop before has just played. */
export function spanToPlay(audio: Span, before: Span | null): Span | null {
  const span = { start: Math.max(0, audio.start - LEAD_IN_SECONDS), end: audio.end + TAIL_SECONDS };
  if (!before || audio.start < before.start || span.start >= before.end) return span;
  if (audio.end <= before.end) return null;
  return { start: Math.min(before.end, audio.start - ONSET_SECONDS), end: span.end };
}
