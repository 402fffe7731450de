import { closest, create, find } from "../../shared/dom";
import { clock } from "../../shared/format";
import type { Segment } from "../../shared/types";
import type { Stop } from "../guide/pass";
import type { Stops } from "../guide/stops";
import type { Saver } from "../saving/saver";
import { findWord, type Passage } from "../text/passage";
import type { Transcript } from "../text/transcript";
import { type Paragraph, paragraphs } from "../text/turns";
import { inBlocks } from "./blocks";
import { drawWords } from "./segment-view";

/** Words this near the bottom of the view count as out of it. */
const MARGIN_PX = 56;
const TURNS_IN_A_BLOCK = 12;
/** Without `container`, a narrow page would scroll too, and take the card out of sight. */
const TO_THE_CENTRE = { block: "center", container: "nearest" } as const;

type Highlight = "current" | "playing" | "selected";

/** The text on the page. It draws and locates; what a click means is decided elsewhere. */
export class TranscriptView {
  readonly root = find("#transcript");
  private readonly elements = new Map<number, HTMLElement>();
  private readonly highlights = new Map<Highlight, Element[]>();

  constructor(
    private readonly transcript: Transcript,
    private readonly saver: Saver,
    private readonly stops: Stops,
  ) {
    transcript.loaded.listen(() => this.drawAll());
    transcript.segmentChanged.listen((segment) => this.draw(segment.id));
  }

  focus(): void {
    this.root.focus({ preventScroll: true });
  }

  /** The flag or word that an event happened on; for removed text, its segment. */
  passageAt(event: Event): Passage | null {
    const element = closest(event, ".segment");
    const segment = element && this.transcript.segment(Number(element.dataset.segment));
    if (!segment) return null;
    const stop = this.stops.of(segment)[Number(closest(event, ".flag")?.dataset.stop)];
    if (stop && !(stop.wide && closest(event, ".word"))) return stop;
    const words = this.wordElements(segment);
    if (!words.length) return { segment, first: 0, count: 0 };
    const first = words.indexOf(event.target as Element);
    return first < 0 ? null : { segment, first, count: 1 };
  }

  /** The words that the browser's selection touches, segment by segment. */
  selectedPassages(): Passage[] {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return [];
    const range = selection.getRangeAt(0);
    if (!this.root.contains(range.commonAncestorContainer)) return [];
    const touched = (word: Element) => {
      const text = word.firstChild as Text;
      const onlyBorders =
        (range.endContainer === text && range.endOffset === 0) ||
        (range.startContainer === text && range.startOffset === text.length);
      return range.intersectsNode(text) && !onlyBorders;
    };
    return this.transcript.segments.flatMap((segment) => {
      const element = this.elements.get(segment.id);
      const words = element && range.intersectsNode(element) ? this.wordElements(segment) : [];
      const count = words.filter(touched).length;
      return count ? { segment, first: words.findIndex(touched), count } : [];
    });
  }

  markPlaying(word: Passage | undefined): void {
    this.highlight("playing", [word && this.wordElement(word)]);
  }

  /** `chosen` is false while the cursor only follows the audio. */
  markCursor(cursor: Passage, stop: Stop | undefined, chosen: boolean): void {
    const { segment, first, count } = cursor;
    const element = this.elements.get(segment.id);
    const at = stop && this.stops.of(segment).indexOf(stop);
    const words = chosen ? this.wordElements(segment).slice(first, first + count) : [];
    this.highlight("current", [element]);
    const isWithin = stop?.wide && count < stop.count;
    const its = element?.querySelector(`[data-stop="${at}"]`);
    this.highlight("selected", stop && !isWithin ? [its] : words);
  }

  reveal(passage: Passage): void {
    const element = this.wordElement(passage) ?? this.elements.get(passage.segment.id);
    if (!element) return;
    const { top, bottom } = element.getBoundingClientRect();
    const frame = this.root.getBoundingClientRect();
    if (top >= frame.top && bottom <= frame.bottom - MARGIN_PX) return;
    element.scrollIntoView(TO_THE_CENTRE);
  }

  placeEditor(segment: Segment, editor: HTMLElement): void {
    const element = this.elements.get(segment.id);
    element?.toggleAttribute("hidden", true);
    element?.after(editor);
  }

  removeEditor(editor: HTMLElement): void {
    editor.previousElementSibling?.removeAttribute("hidden");
    editor.remove();
  }

  private wordElements({ id }: Segment): Element[] {
    return [...(this.elements.get(id)?.querySelectorAll(".word") ?? [])];
  }

  private wordElement({ segment, first }: Passage): Element | undefined {
    return this.wordElements(segment)[first];
  }

  private highlight(name: Highlight, found: (Element | null | undefined)[]): void {
    const elements = found.filter((element) => element instanceof Element);
    for (const previous of this.highlights.get(name) ?? []) {
      if (!elements.includes(previous)) previous.classList.remove(name);
    }
    for (const element of elements) element.classList.toggle(name, true);
    this.highlights.set(name, elements);
  }

  private drawAll(): void {
    const returnToPlace = this.holdPlace();
    this.elements.clear();
    const turns = paragraphs(this.transcript.segments).map((segments) => this.newTurn(segments));
    const blocks = inBlocks(turns, TURNS_IN_A_BLOCK);
    this.root.replaceChildren(...blocks.map((block) => create("div", "turns", ...block)));
    returnToPlace?.();
  }

  /** Notes the word at the top of the view, since a recut leaves nothing else to go by. */
  private holdPlace(): (() => void) | null {
    if (!this.root.scrollTop) return null;
    const { top } = this.root.getBoundingClientRect();
    const inView = (element: Element) => element.getBoundingClientRect().bottom > top;
    const block = [...this.root.children].find(inView);
    const segment = [...(block?.querySelectorAll<HTMLElement>(".segment") ?? [])].find(inView);
    const was = segment?.querySelector(".word")?.getBoundingClientRect().top ?? top;
    return () => {
      const place = findWord(this.transcript.segments, Number(segment?.dataset.firstWord));
      const word = place && this.wordElement(place);
      word?.scrollIntoView();
      if (word) this.root.scrollBy(0, word.getBoundingClientRect().top - was);
    };
  }

  private newTurn(segments: Paragraph): HTMLElement {
    const [opening] = segments;
    const { speaker, start } = opening;
    const head = create(
      "div",
      "turn-head",
      speaker !== this.transcript.neighbour(opening, -1)?.speaker &&
        speaker &&
        create("span", "speaker", speaker),
      start !== null && create("time", "", clock(start)),
    );
    const text = segments.flatMap((segment) => [this.newSegment(segment), " "]);
    return create("div", "turn", head, create("div", "turn-text", ...text));
  }

  private newSegment({ id, words }: Segment): HTMLElement {
    const element = create("span", "segment");
    Object.assign(element.dataset, { segment: id, firstWord: words[0]?.id });
    this.elements.set(id, element);
    this.draw(id);
    return element;
  }

  private draw(segmentId: number): void {
    const element = this.elements.get(segmentId);
    const segment = this.transcript.segment(segmentId);
    if (!element || !segment) return;
    element.classList.toggle("unsaved", this.saver.draftOf(segment) !== undefined);
    element.classList.toggle("emptied", segment.words.length === 0);
    element.classList.toggle("confirmed", segment.confirmed);
    drawWords(element, segment, this.stops.of(segment));
  }
}
