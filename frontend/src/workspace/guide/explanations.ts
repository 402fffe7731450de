/** Why the pass has stopped here, in a sentence or two. */
import type { Point } from "../../shared/types";
import { page } from "../api";
import { bare } from "../text/passage";
import type { Stop } from "./pass";

export function explanation({ flag, point, term, doubt, verdict }: Stop): string {
  if (point) return [whatWasDone(point), flag?.reason].filter(Boolean).join(" ");
  if (flag) return flag.reason;
  if (term) return "Nothing looks wrong, but every drug, dose and allergy gets a listen.";
  if (!doubt) return "You corrected the same words elsewhere.";
  return verdict === "cant_tell"
    ? "These words are marked as unclear, in exports too."
    : "Probably right, but a medical word could be wrong or missing here.";
}

function whatWasDone({ kind, original, word_count }: Point): string {
  const who = kind === "corrected" ? "A QA lead" : (page.holds.at(-1)?.scribe ?? "The scribe");
  const was = original && `“${bare(original)}”`;
  const change = !was ? "added this" : word_count ? `changed this from ${was}` : `removed ${was}`;
  const changed = original === null ? "" : `${who} ${change}.`;
  if (kind === "changed" || kind === "corrected") return changed;
  const verdicts = { open: "Nobody has settled this.", kept: `${who} kept this.` };
  return `${changed} ${kind === "unclear" ? `${who} could not tell.` : verdicts[kind]}`.trim();
}
