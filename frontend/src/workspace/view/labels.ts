import { create } from "../../shared/dom";
import { capitalised } from "../../shared/format";
import type { Accuracy, Decision, Point } from "../../shared/types";
import type { Reason } from "../api";
import type { Stop } from "../guide/pass";
import { bare, textOf } from "../text/passage";

const SHORT_GROUP_NAMES: Record<string, string> = {
  "Chemicals & Drugs": "Drug",
  Disorders: "Disorder",
  Procedures: "Procedure",
};

const VERDICT_NAMES: Record<Decision, string> = { keep: "Kept", cant_tell: "Can’t tell" };
const POINT_NAMES: Record<Exclude<Point["kind"], "open">, string> = {
  kept: "Kept",
  unclear: "Can’t tell",
  changed: "Changed",
  corrected: "Corrected",
};
const WORDS_OF_A_WIDE_FLAG = 6;

export function shortGroup(group: string): string {
  return SHORT_GROUP_NAMES[group] ?? group;
}

export function wordsLabel(stop: Stop): string {
  if (stop.wide && stop.count > WORDS_OF_A_WIDE_FLAG) {
    return `${bare(textOf({ ...stop, count: WORDS_OF_A_WIDE_FLAG }))}…`;
  }
  return bare(textOf(stop)) || (stop.point?.original ? "Words removed" : "Missing speech");
}

/** Keeping what the scribe chose is upholding it. */
export function upholds({ point }: Stop): boolean {
  return point?.kind === "changed" || point?.kind === "kept";
}

/** How it was settled, or nothing while it is open. */
export function verdictLabel(stop: Stop): string {
  if (stop.verdict !== "keep") return stop.verdict ? VERDICT_NAMES[stop.verdict] : "";
  if (stop.point?.kind === "corrected") return POINT_NAMES.corrected;
  return upholds(stop) ? "Upheld" : VERDICT_NAMES.keep;
}

/** What the scribe did there or, if nothing, what sort of words they are. */
export function tagLabel(stop: Stop): string {
  const kind = stop.point?.kind ?? "open";
  return kind === "open" ? kindLabel(stop) : POINT_NAMES[kind];
}

export function reasonTags(reasons: Reason[]): HTMLElement[] {
  return reasons.map(({ code, message }) => {
    const tag = create("span", "group", message);
    tag.dataset.reason = code;
    return tag;
  });
}

/** What sort of words they are, such as "Dose". */
export function kindLabel({ flag, point, term, wide }: Stop): string {
  if (wide) return "Passage";
  if (term && term.kind !== "drug") return capitalised(term.kind);
  return shortGroup(flag?.group ?? point?.group ?? term?.group ?? "");
}

/** The shape and colour to draw it in. A minor flag stays minor, even on a drug. */
export function toneOf({ flag, point, risk }: Stop): string {
  return flag?.severity ?? point?.severity ?? risk;
}

/** An estimate never claims that every word is right. */
export function accuracyLabel({ value, low, high }: Accuracy): string {
  const percent = (share: number) => Math.min(99, Math.round(100 * share));
  return `${percent(value)}% (${percent(low)} to ${percent(high)}%)`;
}
