import type { Heard } from "../../player/heard";
import type { Player } from "../../player/player";
import type { Range } from "../../player/spans";
import { Signal } from "../../shared/signal";
import type { Decision } from "../../shared/types";
import type { Edits } from "../editing/edits";
import { type Passage, plainText } from "../text/passage";
import { say } from "../view/notices";
import { type Fixes, sameMishearing } from "./fixes";
import type { Stop } from "./pass";
import type { Review } from "./review";
import type { Stops } from "./stops";

/** Settling the current stop with one key, and the safety rules that stand in its way. */
export class Verdicts {
  readonly choiceChanged = new Signal();
  private picked: string | null = null;

  constructor(
    private readonly review: Review,
    private readonly stops: Stops,
    private readonly fixes: Fixes,
    private readonly edits: Edits,
    private readonly heard: Heard,
    private readonly player: Player,
  ) {
    review.leaving.listen(() => (this.picked = null));
    review.cursorMoved.listen(() => {
      if (review.following) this.picked = null;
    });
  }

  /** The reviewer's own earlier fix, and then the check's suggestions. */
  suggestions(stop: Stop): string[] {
    const fix = this.fixes.fixFor(stop);
    const found = stop.flag?.suggestions ?? [];
    if (fix === undefined) return found;
    return [fix, ...found.filter((words) => plainText(words) !== plainText(fix))];
  }

  /** What accepting would write. One drug or dose is never put in another's place by default. */
  choice(stop: Stop): string | undefined {
    if (this.picked !== null && stop === this.review.stop) return this.picked;
    const [best] = this.suggestions(stop);
    const [checks] = stop.flag?.suggestions ?? [];
    const onlyByHabit =
      stop.term && (checks === undefined || plainText(best ?? "") !== plainText(checks));
    return stop.flag?.look_alike || onlyByHabit ? undefined : best;
  }

  /** Whether the stop cannot be kept or accepted yet. */
  unheard(stop: Stop): boolean {
    const guarded = stop.risk === "critical" || stop.term !== null || !stop.flag;
    return guarded && this.played(stop).length === 0;
  }

  /** The other flags that the same fix would settle. None that has to be heard is among them. */
  twins(stop: Stop): Stop[] {
    const words = this.choice(stop);
    if (words === undefined) return [];
    return this.stops.all.filter((other) => {
      if (other === stop || other.verdict || !sameMishearing(stop, other)) return false;
      const its = this.choice(other);
      return its !== undefined && plainText(its) === plainText(words) && !this.unheard(other);
    });
  }

  choose(stop: Stop, step: 1 | -1): void {
    const all = this.suggestions(stop);
    const chosen = this.choice(stop);
    const at = chosen === undefined ? Math.min(0, -step) : all.indexOf(chosen);
    const words = all.at((at + step) % all.length);
    if (words === undefined) return;
    this.picked = words;
    this.choiceChanged.send();
  }

  accept(stop: Stop, words = this.choice(stop), others: Stop[] = []): void {
    if (words === undefined) {
      say("Nothing is preselected here. Choose a suggestion, or type what you hear.");
      return;
    }
    if (!this.requireHeard(stop)) return;
    const fixes = others.map((other) => ({ passage: other, words: this.choice(other) ?? words }));
    const played = [stop, ...others].flatMap((each) => this.played(each));
    this.edits.replace([{ passage: stop, words }, ...fixes], { stop, played });
    if (others.length) say(`Corrected in ${others.length + 1} places.`);
    this.review.next();
  }

  rule(stop: Stop, decision: Decision): void {
    if (decision === "keep" && !this.requireHeard(stop)) return;
    this.edits.rule(stop, decision, this.played(stop));
    this.review.next();
  }

  /** Puts the engine's words back where they were changed. */
  restore(stop: Stop): void {
    const original = stop.point?.original ?? null;
    if (original === null) say("Nothing was changed here.");
    else if (this.requireHeard(stop)) this.edits.replace([{ passage: stop, words: original }]);
  }

  /** For words at which the pass does not stop. */
  markUnclear(words: Passage): void {
    const stop: Stop = { ...words, risk: "term", flag: null, term: null, verdict: null };
    this.edits.rule(stop, "cant_tell", []);
  }

  private requireHeard(stop: Stop): boolean {
    if (!this.unheard(stop)) return true;
    say("Hear it first.");
    if (!this.player.playing || !this.player.inPassage) this.review.visit(stop);
    return false;
  }

  private played(stop: Stop): Range[] {
    const audio = this.stops.audioOf(stop);
    if (!audio || !this.heard.covers(audio)) return [];
    // Missing speech can have no length, and then what counts is that playing passed over it.
    const own: Range = [audio.start, Math.max(audio.end, audio.start + 0.01)];
    // Words that were typed in may have no length either, and the server then looks around them.
    return stop.point ? [own, ...this.heard.pending()] : [own];
  }
}
