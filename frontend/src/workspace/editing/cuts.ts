import type { Segment } from "../../shared/types";
import { api } from "../api";
import type { Review } from "../guide/review";
import type { Saver } from "../saving/saver";
import type { Passage } from "../text/passage";
import type { Transcript } from "../text/transcript";
import { paragraphs } from "../text/turns";
import { attempt, say } from "../view/notices";
import type { Step, UndoStack } from "./undo";

const UNNAMED_SPEAKERS = ["Speaker 1", "Speaker 2"] as const;

type Speakers = [segmentId: number, speaker: string | null][];

/** Splitting, merging and speakers. The server makes the new segments, so these need it. */
export class Cuts {
  constructor(
    private readonly transcript: Transcript,
    private readonly saver: Saver,
    private readonly review: Review,
    private readonly steps: UndoStack,
  ) {}

  async split({ segment, first }: Passage): Promise<void> {
    if (first === 0) return say("This is already the start of a segment.");
    await this.run(this.splitting(segment.id, first, segment.speaker), "Split in two.");
  }

  async mergeWithPrevious(segment: Segment): Promise<void> {
    const previous = this.transcript.neighbour(segment, -1);
    if (!previous) return say("There is no segment before this one.");
    const { undo, redo } = this.splitting(previous.id, previous.words.length, segment.speaker);
    await this.run({ undo: redo, redo: undo }, "Merged with the segment before.");
  }

  /** From these words to the end of their paragraph, the other person is speaking. */
  async newTurn({ segment, first }: Passage): Promise<void> {
    const paragraph = this.paragraphOf(segment);
    const at = paragraph.findIndex(({ id }) => id === segment.id) + (first ? 1 : 0);
    const [own, other] = this.speakersAt(segment);
    const renaming = this.renaming([
      ...paragraph.slice(0, at).map(({ id }): Speakers[0] => [id, own]),
      ...paragraph.slice(at).map(({ id }): Speakers[0] => [id, other]),
    ]);
    if (first === 0) return this.run(renaming);
    const splitting = this.splitting(segment.id, first, other);
    await this.run({
      redo: async () => (await splitting.redo()) && renaming.redo(),
      undo: async () => (await renaming.undo()) && splitting.undo(),
    });
  }

  async nameSpeaker(segment: Segment, name: string, everywhere: boolean): Promise<void> {
    const same = this.transcript.segments.filter(({ speaker }) => speaker === segment.speaker);
    const segments = everywhere ? same : this.paragraphOf(segment);
    await this.run(this.renaming(segments.map(({ id }) => [id, name || null])));
  }

  private paragraphOf({ id }: Segment): Segment[] {
    const all = paragraphs(this.transcript.segments);
    return all.find((segments) => segments.some((each) => each.id === id)) ?? [];
  }

  /** Who has been speaking up to here, and whoever else spoke last or speaks next. */
  private speakersAt({ id }: Segment): [own: string, other: string] {
    const { segments } = this.transcript;
    const at = segments.findIndex((each) => each.id === id);
    const nearest = [...segments.slice(0, at + 1).reverse(), ...segments.slice(at + 1)];
    const names = [...nearest.flatMap(({ speaker }) => speaker ?? []), ...UNNAMED_SPEAKERS];
    const [own, other] = new Set(names);
    return [own ?? UNNAMED_SPEAKERS[0], other ?? UNNAMED_SPEAKERS[1]];
  }

  private splitting(id: number, at: number, speaker: string | null): Step {
    const { transcript, review } = this;
    const on = (change: (segment: Segment, next?: Segment) => Promise<void>) => () =>
      this.online(async () => {
        const segment = transcript.segment(id);
        if (segment) await change(segment, transcript.neighbour(segment, 1));
      });
    const point = (segment: Segment | undefined, first: number) =>
      segment && review.place({ segment, first, count: Math.min(1, segment.words.length - first) });
    return {
      redo: on(async (segment) => {
        transcript.apply(await api.split(segment, at, speaker));
        point(transcript.neighbour(segment, 1), 0);
      }),
      undo: on(async (segment, next) => {
        if (next) transcript.apply(await api.merge(segment, next));
        point(transcript.segment(id), segment.words.length);
      }),
    };
  }

  private renaming(after: Speakers): Step {
    const { transcript } = this;
    const before: Speakers = after.map(([id]) => [id, transcript.segment(id)?.speaker ?? null]);
    const give = (speakers: Speakers) => () =>
      this.online(async () => {
        const edits = speakers.flatMap(([segment, speaker]) => {
          const saved = transcript.saved(segment);
          return saved && saved.speaker !== speaker
            ? { segment, version: saved.version, speaker }
            : [];
        });
        if (edits.length) transcript.apply(await api.edit(edits));
      });
    return { redo: give(after), undo: give(before) };
  }

  private async online(change: () => Promise<void>): Promise<boolean> {
    await this.saver.flush();
    if (!this.saver.unsaved) return attempt(change);
    say("Segments and speakers can be changed once everything is saved.");
    return false;
  }

  /** A cut within a paragraph hardly shows, so it gets a remark. */
  private async run(step: Step, remark?: string): Promise<void> {
    if (!(await step.redo())) return;
    this.steps.push(step);
    if (remark) say(remark);
  }
}
