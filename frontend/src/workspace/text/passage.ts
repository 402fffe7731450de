import type { Span } from "../../player/spans";
import type { Doubt, Flag, Point, Segment, Word } from "../../shared/types";
import { origins, splitWords } from "./difference";

/** Some words of one segment. With a count of 0 it is the place before `first`. */
export interface Passage {
  segment: Segment;
  first: number;
  count: number;
}

const OPENING = /^["“([]*/;
const CLOSING = /[.,;:?!…"”)\]]*$/;

const match = (pattern: RegExp, text: string) => pattern.exec(text)?.[0] ?? "";
const joined = (words: Word[]) => words.map((word) => word.text).join(" ");

/** Without the punctuation around it. */
export function bare(text: string): string {
  return text.replace(OPENING, "").replace(CLOSING, "");
}

/** Words as they are compared, where case and the punctuation around them do not count. */
export function plainWords(text: string): string[] {
  return splitWords(text.toLowerCase()).map(bare);
}

export function plainText(text: string): string {
  return plainWords(text).join(" ");
}

export function placeOf(segment: Segment, { first_word, word_count }: Doubt): Passage {
  return { segment, first: first_word, count: word_count };
}

export function flagOf({ flags }: Segment, point: Point): Flag | null {
  return flags.find(({ id }) => id === point.flag) ?? null;
}

export function whole(segment: Segment): Passage {
  return { segment, first: 0, count: segment.words.length };
}

/** The order of passages within one segment. */
export function byPlace(one: Passage, other: Passage): number {
  return one.first - other.first || one.count - other.count;
}

/** For passages of one segment. A place between words overlaps only what is on both its sides. */
export function overlap(one: Passage, other: Passage): boolean {
  return one.first < other.first + other.count && other.first < one.first + one.count;
}

export function wordsOf({ segment, first, count }: Passage): Word[] {
  return segment.words.slice(first, first + count);
}

export function textOf(passage: Passage): string {
  return joined(wordsOf(passage));
}

export function findWord(segments: Segment[], id: number): Passage | undefined {
  for (const segment of segments) {
    const first = segment.words.findIndex((word) => word.id === id);
    if (first >= 0) return { segment, first, count: 1 };
  }
  return undefined;
}

/** Where a segment has these whole words. */
export function occurrences(segment: Segment, phrase: string): Passage[] {
  const sought = plainWords(phrase);
  if (!sought[0] || !segment.text.toLowerCase().includes(sought[0])) return [];
  const words = plainWords(segment.text);
  const found = [];
  for (let first = 0; first < words.length; first++) {
    if (sought.some((word, at) => word !== words[first + at])) continue;
    found.push({ segment, first, count: sought.length });
    first += sought.length - 1;
  }
  return found;
}

/** The same words in a later text of their segment or, if they are gone, what took their place. */
export function followed({ segment, first, count }: Passage, later: Segment): Passage {
  const from = origins(plainWords(segment.text), plainWords(later.text));
  const same = from.indexOf(first);
  if (count && same >= 0 && from[same + count - 1] === first + count - 1) {
    return { segment: later, first: same, count };
  }
  const start = from.findLastIndex((origin) => origin >= 0 && origin < first) + 1;
  const stop = from.findIndex((origin) => origin >= first + count);
  return { segment: later, first: start, count: (stop < 0 ? from.length : stop) - start };
}

/** Where a word starts in its segment's text. */
export function offsetOf(segment: Segment, index: number): number {
  return segment.words.slice(0, index).reduce((sum, word) => sum + word.text.length + 1, 0);
}

/** The characters to select for retyping: the words without the punctuation around them. */
export function charactersOf(passage: Passage): [number, number] {
  const text = textOf(passage);
  const start = offsetOf(passage.segment, passage.first);
  return [start + match(OPENING, text).length, start + text.length - match(CLOSING, text).length];
}

/** `words`, inside the punctuation that the passage has now. */
export function fitted(passage: Passage, words: string): string {
  const text = textOf(passage);
  return words && match(OPENING, text) + words + match(CLOSING, text);
}

/** The segment's text with other words in place. Removing words leaves their full stop. */
export function replaced(passage: Passage, words: string): string {
  const { segment, first, count } = passage;
  const before = joined(segment.words.slice(0, first));
  const after = joined(segment.words.slice(first + count));
  const needsStop = !words && before && !match(CLOSING, before);
  const stop = needsStop ? match(/[.?!]$/, textOf(passage)) : "";
  return [before + stop, words, after].filter(Boolean).join(" ");
}

/** Null until the words are timed. */
export function spanOf(passage: Passage): Span | null {
  const { segment, first, count } = passage;
  const start = segment.words[first]?.start ?? segment.start;
  const end = segment.words[first + count - 1]?.end ?? segment.end;
  return start === null || end === null ? null : { start, end };
}
