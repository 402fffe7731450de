import { savePreference } from "../../player/api";
import type { Span } from "../../player/spans";
import { Signal } from "../../shared/signal";
import type { Segment } from "../../shared/types";
import { page, type ReviewPreferences } from "../api";
import type { Rulings } from "../saving/rulings";
import { byPlace, overlap, type Passage, wordsOf } from "../text/passage";
import type { Transcript } from "../text/transcript";
import type { Fixes } from "./fixes";
import { findStops, RISKS, type Risk, type Stop, wordsToHear } from "./pass";

/** A place in the pass, which need not be a stop any longer. */
export type Position = Passage & { risk: Risk };

/** Every stop of the conversation, and the order in which this user takes them. */
export class Stops {
  readonly preferencesChanged = new Signal();
  preferences: ReviewPreferences = { order: "time", minor: false, ...page.preferences.review };
  private readonly found = new WeakMap<Segment, Stop[]>();

  constructor(
    private readonly transcript: Transcript,
    private readonly fixes: Fixes,
    private readonly rulings: Rulings,
  ) {}

  get all(): Stop[] {
    return this.transcript.segments.flatMap((segment) => this.of(segment));
  }

  /** What the pass has yet to settle, in reading order. */
  get open(): Stop[] {
    return this.all.filter((stop) => !stop.verdict && this.inPass(stop));
  }

  /** Where a recheck doubts what a person has just written. */
  get slips(): Stop[] {
    return this.open.filter(({ flag }) => flag?.rechecked);
  }

  prefer(change: Partial<ReviewPreferences>): void {
    Object.assign(this.preferences, change);
    this.preferencesChanged.send();
    void savePreference("review", this.preferences);
  }

  inPass({ risk }: Stop): boolean {
    return risk !== "minor" || this.preferences.minor;
  }

  of(segment: Segment): Stop[] {
    const stops = this.found.get(segment) ?? this.withRecurrences(segment, this.find(segment));
    this.found.set(segment, stops);
    return stops;
  }

  at(passage: Passage): Stop | undefined {
    return this.of(passage.segment).find((stop) => byPlace(stop, passage) === 0);
  }

  /** The stop that stands for this word. Within a wide one, each word can be chosen by itself. */
  around(word: Passage): Stop | undefined {
    return this.of(word.segment).find((stop) => !stop.wide && overlap(stop, word));
  }

  wideAround(word: Passage): Stop | undefined {
    return this.of(word.segment).find((stop) => stop.wide && overlap(stop, word));
  }

  /** The next open stop, round at the end. */
  after(from: Position | null): Stop | undefined {
    const open = this.open.sort((a, b) => this.compare(a, b));
    return open.find((stop) => !from || this.compare(stop, from) > 0) ?? open[0];
  }

  /** Going back also finds the stops that are settled. */
  before(from: Position | null): Stop | undefined {
    const stops = this.all.filter((stop) => this.inPass(stop)).sort((a, b) => this.compare(a, b));
    return stops.findLast((stop) => !from || this.compare(stop, from) < 0);
  }

  /** What must have sounded for the stop to count as heard. */
  audioOf(stop: Stop): Span | null {
    const { start = null, end = null } = stop.flag ?? stop.point ?? {};
    const hasOwnSpan = start !== null && end !== null && !stop.count;
    return hasOwnSpan ? { start, end } : this.transcript.audioOf(wordsToHear(stop));
  }

  /** Where the pair does not match, every word is in doubt and the warning says so. */
  private find(segment: Segment): Stop[] {
    const isWarned = this.transcript.isMismatched;
    const stops = findStops(segment, page.is_ruling);
    return stops.filter(({ doubt, verdict }) => !isWarned || !doubt || verdict === "cant_tell");
  }

  private compare(one: Position, other: Position): number {
    const riskier = RISKS.indexOf(one.risk) - RISKS.indexOf(other.risk);
    return (this.preferences.order === "risk" && riskier) || this.transcript.compare(one, other);
  }

  private withRecurrences(segment: Segment, found: Stop[]): Stop[] {
    const stops = found.map((stop): Stop => {
      const mayRecur = stop.risk === "minor" && this.fixes.knownTermFor(stop.flag);
      return mayRecur ? { ...stop, risk: "major" } : stop;
    });
    for (const place of this.fixes.recurrences(segment)) {
      const same = stops.findIndex((stop) => byPlace(stop, place) === 0 && stop.risk === "minor");
      const faint = stops[same];
      if (faint) stops[same] = { ...faint, risk: "major" };
      if (stops.some((stop) => overlap(stop, place))) continue;
      if (wordsOf(place).some(({ edited }) => edited)) continue;
      const verdict = this.rulings.givenOn(place);
      stops.push({ ...place, risk: "major", flag: null, term: null, verdict });
    }
    return stops.sort(byPlace);
  }
}
