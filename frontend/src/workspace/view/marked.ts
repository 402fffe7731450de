import { create } from "../../shared/dom";
import type { Correction } from "../api";
import { origins } from "../text/difference";

/** Punctuation that stands alone is marked alone, not with the word before it. */
const tokens = (text: string) => text.match(/\S+/g) ?? [];

/** `text`, with the words marked where it departs from `other`. */
export function marked(text: string, other: string): (string | HTMLElement)[] {
  const words = tokens(text);
  const from = origins(tokens(other), words);
  const parts: (string | HTMLElement)[] = [];
  for (const [at, word] of words.entries()) {
    const last = parts.at(-1);
    if (from[at] !== -1) parts.push(" ", word);
    else if (last instanceof HTMLElement) last.append(" ", word);
    else parts.push(" ", create("mark", "", word));
  }
  return parts;
}

/** A correction: the words that went, struck through, and those that came. */
export function struckAndAdded({ before, written, said, after }: Correction): HTMLElement {
  const [gone, come] = [written && create("del", "", written), said && create("ins", "", said)];
  return create("span", "", `${before} `, gone, " ", come, ` ${after}`);
}
