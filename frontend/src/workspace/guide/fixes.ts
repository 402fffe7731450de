import type { Flag, Segment } from "../../shared/types";
import { bare, fitted, occurrences, type Passage, plainText, textOf } from "../text/passage";
import type { Transcript } from "../text/transcript";
import type { Stop } from "./pass";

/** Shorter words are too common for one mishearing to say anything about the others. */
const RARE_PHRASE_LETTERS = 5;

const keyOf = (passage: Passage) => plainText(textOf(passage));

/** The corrections of this visit, to be offered wherever the same mishearing recurs. */
export class Fixes {
  private readonly fixes = new Map<string, string>();
  /** Mishearings of medical terms, and those terms. They are looked for even without a flag. */
  private readonly sought = new Map<string, string>();

  constructor(private readonly transcript: Transcript) {}

  /** Returns the function that forgets it again. */
  learn(stop: Stop, words: string): () => void {
    const [key, term] = [keyOf(stop), plainText(words)];
    if (!key || key === term) return () => {};
    this.fixes.set(key, bare(words));
    const misheardTerm = words && stop.flag?.group && stop.term?.kind !== "dose";
    if (misheardTerm && key.length >= RARE_PHRASE_LETTERS) this.sought.set(key, term);
    if (this.sought.has(key)) this.redraw(key, term);
    return () => {
      this.fixes.delete(key);
      if (this.sought.delete(key)) this.redraw(key, term);
    };
  }

  /** Ready to stand in the stop's place. */
  fixFor(stop: Stop): string | undefined {
    const fix = this.fixes.get(keyOf(stop));
    return fix === undefined ? this.knownTermFor(stop.flag) : fix && fitted(stop, fix);
  }

  /** A suggestion that is a term put in elsewhere: an engine seldom garbles one twice alike. */
  knownTermFor(flag: Flag | null): string | undefined {
    const terms = [...this.sought.values()];
    return flag?.suggestions.find((words) => terms.includes(plainText(words)));
  }

  recurrences(segment: Segment): Passage[] {
    return [...this.sought.keys()].flatMap((phrase) => occurrences(segment, phrase));
  }

  private redraw(key: string, term: string): void {
    const offersTerm = (flag: Flag) => flag.suggestions.some((words) => plainText(words) === term);
    const segments = this.transcript.segments.filter(
      (each) => occurrences(each, key).length || each.flags.some(offersTerm),
    );
    this.transcript.refresh(segments.map(({ id }) => id));
  }
}

export function sameMishearing(one: Passage, other: Passage): boolean {
  return one.count > 0 && keyOf(one) === keyOf(other);
}
