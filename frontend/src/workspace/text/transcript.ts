import type { Span } from "../../player/spans";
import { Signal } from "../../shared/signal";
import type { Changes, Result, Segment } from "../../shared/types";
import { api } from "../api";
import { byPlace, type Passage, spanOf } from "./passage";

/** The text and flags as the server gave them, and as they are shown with unsaved work on top. */
export class Transcript {
  /** News from the server is stored, and is about to be shown. */
  readonly arrived = new Signal();
  /** Every segment may be new. */
  readonly loaded = new Signal();
  readonly segmentChanged = new Signal<Segment>();
  /** Follows a load, or any number of changed segments. */
  readonly changed = new Signal();
  warnings: Result["warnings"] = [];
  accuracy: Result["estimated_accuracy"] = null;
  /** As shown. */
  segments: Segment[] = [];
  savedSegments: Segment[] = [];
  overlay = (saved: Segment): Segment => saved;
  private positions = new Map<number, number>();
  private cursor = 0;

  /** The pair could not be compared, so it has no flags. Poor audio keeps them. */
  get isMismatched(): boolean {
    return this.warnings.some(({ code }) => code !== "poor_audio");
  }

  async load(): Promise<void> {
    const { segments, warnings, estimated_accuracy, cursor } = await api.result();
    this.warnings = warnings;
    this.accuracy = estimated_accuracy;
    this.cursor = cursor;
    this.apply({ segments, order: segments.map(({ id }) => id) });
  }

  /** Fetches what rechecks and other people have changed. */
  async catchUp(): Promise<void> {
    const changes = await api.changes(this.cursor);
    this.cursor = changes.cursor;
    this.apply(changes);
  }

  apply({ segments, order: newOrder }: Changes): void {
    // Answers can overtake each other.
    const news = segments.filter(({ id, stamp }) => stamp >= (this.saved(id)?.stamp ?? 0));
    // A change of speaker regroups the paragraphs, as new cuts do.
    const regrouped = news.some(({ id, speaker }) => speaker !== this.saved(id)?.speaker);
    const order = newOrder ?? (regrouped && [...this.positions.keys()]);
    if (order) {
      const known = new Map([...this.savedSegments, ...news].map((each) => [each.id, each]));
      this.savedSegments = order.flatMap((id) => known.get(id) ?? []);
      this.positions = new Map(this.savedSegments.map(({ id }, position) => [id, position]));
      this.arrived.send();
      this.segments = this.savedSegments.map(this.overlay);
      this.loaded.send();
      this.changed.send();
      return;
    }
    const held = news.filter(({ id }) => this.positions.has(id));
    for (const segment of held) this.savedSegments[this.positionOf(segment)] = segment;
    this.arrived.send();
    this.refresh(held.map(({ id }) => id));
  }

  /** Shows these segments afresh. */
  refresh(ids: Iterable<number>): void {
    const shown = [...ids].flatMap((id) => this.saved(id) ?? []).map(this.overlay);
    for (const segment of shown) this.segments[this.positionOf(segment)] = segment;
    for (const segment of shown) this.segmentChanged.send(segment);
    if (shown.length) this.changed.send();
  }

  get rechecking(): boolean {
    return this.savedSegments.some(({ rechecking }) => rechecking);
  }

  segment(id: number): Segment | undefined {
    return this.segments[this.positions.get(id) ?? -1];
  }

  saved(id: number): Segment | undefined {
    return this.savedSegments[this.positions.get(id) ?? -1];
  }

  neighbour(segment: Segment, step: number): Segment | undefined {
    return this.segments[this.positionOf(segment) + step];
  }

  /** Negative when `one` is read before `other`. */
  compare(one: Passage, other: Passage): number {
    return this.positionOf(one.segment) - this.positionOf(other.segment) || byPlace(one, other);
  }

  /** The last word to start by this time. */
  wordAt(time: number): Passage | undefined {
    const started = ({ start }: { start: number | null }) => start !== null && start <= time;
    const segment = this.segments.findLast(({ words: [word] }) => word && started(word));
    return segment && { segment, first: segment.words.findLastIndex(started), count: 1 };
  }

  /** The audio of a passage. Missing speech lies between the words on either side of it. */
  audioOf(passage: Passage): Span | null {
    const { segment, first, count } = passage;
    if (count || !segment.words.length) return spanOf(passage);
    const start = segment.words[first - 1]?.end ?? this.neighbour(segment, -1)?.end ?? 0;
    const end = segment.words[first]?.start ?? this.neighbour(segment, 1)?.start ?? segment.end;
    return end === null ? null : { start: Math.min(start, end), end };
  }

  private positionOf(segment: Segment): number {
    return this.positions.get(segment.id) ?? -1;
  }
}
