import { typesText } from "../keys/chords";
import type { Player } from "../player/player";
import { clamp } from "../player/spans";
import { find, fromTemplate, onClick } from "../shared/dom";
import { clock } from "../shared/format";
import { retype } from "../workspace/editing/caret";
import { completeTerms } from "../workspace/editing/completion";
import { expandAsTyped } from "../workspace/editing/expansions";
import { type Line, page } from "./page";
import type { LineSaver } from "./saver";

const EDGE_SECONDS = 0.3;
/** Someone who hears a mistake reaches for a key about so much later. */
const REACTION_SECONDS = 0.6;

interface Row extends Line {
  root: HTMLElement;
  box: HTMLTextAreaElement;
}

/** The text, as a box for each line. The current line is the one being typed in, or else played. */
export class Lines {
  private readonly root = find("#transcript");
  private readonly rows = page.sheet.lines.map((line, at) => this.row(line, at));
  private current = this.rows[0] as Row;
  /** What Escape puts back. */
  private opened = "";
  private focused: EventTarget | null = null;

  constructor(
    private readonly player: Player,
    saver: LineSaver,
  ) {
    for (const [at, row] of this.rows.entries()) {
      const { box, root } = row;
      box.value = saver.unsent.get(at)?.text ?? row.text;
      completeTerms(box, find(".completions", root));
      expandAsTyped(box);
      box.addEventListener("input", () => saver.write(at, box.value));
      box.addEventListener("focus", () => this.choose(row));
      box.addEventListener("keydown", (event) => this.handleKey(event));
      onClick(".replay", () => this.play(row), root);
    }
    this.root.append(...this.rows.map(({ root }) => root));
    player.moved.listen((time) => {
      if (!this.isTyping && !player.inPassage) this.choose(this.rowAt(time));
    });
    this.root.addEventListener("focusin", ({ target }) => {
      // Coming back from another window goes on with the same edit.
      if (target !== this.focused) this.opened = this.current.box.value;
      this.focused = target;
    });
    this.root.addEventListener("keydown", (event) => {
      if (this.isTyping || !typesText(event) || event.key === " ") return;
      // The focus moves before the key has its effect, and so the key lands in the box.
      this.edit();
      if (this.current.box.value) retype(this.current.box, 0, " ");
    });
    this.choose(this.current);
  }

  get isTyping(): boolean {
    return document.activeElement === this.current.box;
  }

  get position(): number {
    return this.rows.indexOf(this.current);
  }

  set position(line: number) {
    this.choose(this.rows[line] ?? this.current);
  }

  /** Where Space plays, and no key types. */
  rest(): void {
    this.root.focus();
  }

  /** The caret goes after the word just heard, as near as an even pace within the line tells. */
  edit(): void {
    const { player } = this;
    const time = player.time - (player.playing ? REACTION_SECONDS : 0);
    const { box, start, end } =
      player.playing && !player.inPassage ? this.rowAt(time) : this.current;
    player.pause();
    if (this.isTyping) return;
    const heard = Math.floor((box.value.length * (time - start)) / (end - start || 1));
    const caret = `${box.value} `.indexOf(" ", clamp(heard, 0, box.value.length));
    box.focus();
    box.setSelectionRange(caret, caret);
  }

  replay(): void {
    this.play(this.current);
  }

  step(direction: 1 | -1): void {
    this.play(this.rows[this.position + direction] ?? this.current);
  }

  /** Marks the selected words. With none, it marks missing words, or all of an unopened line. */
  cantTell(): void {
    const { box } = this.current;
    if (!this.isTyping) {
      box.focus();
      box.select();
    }
    const { value } = box;
    let { selectionStart: start, selectionEnd: end } = box;
    const isLetter = (at: number) => /\S/.test(value.charAt(at));
    while (isLetter(start - 1) && isLetter(start)) start--;
    while (isLetter(end - 1) && isLetter(end)) end++;
    const words = value.slice(start, end).replaceAll(/\[unclear:?|[[\]]/gi, "");
    const mark = words.trim() ? `[unclear: ${words.trim()}]` : "[unclear]";
    box.setSelectionRange(start, end);
    const space = (at: number) => (isLetter(at) ? " " : "");
    document.execCommand("insertText", false, space(start - 1) + mark + space(end));
  }

  private play(row: Row): void {
    if (this.isTyping) row.box.focus();
    else this.rest();
    this.player.playFrom(row.start - EDGE_SECONDS, row.end + EDGE_SECONDS);
    this.choose(row);
  }

  private rowAt(time: number): Row {
    return this.rows.reduce((found, row) => (row.start <= time ? row : found));
  }

  private choose(row: Row): void {
    if (row.root.matches(".current")) return;
    this.current.root.classList.remove("current");
    this.current = row;
    row.root.classList.add("current");
    row.root.scrollIntoView({ block: "nearest" });
  }

  private handleKey(event: KeyboardEvent): void {
    if (event.isComposing || event.defaultPrevented) return;
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    const { box } = this.current;
    if (event.key === "Escape" && box.value !== this.opened) {
      box.value = this.opened;
      box.dispatchEvent(new Event("input"));
    }
    this.rest();
    if (event.key === "Enter" && !this.player.audio.ended) this.player.resume();
  }

  private row(line: Line, at: number): Row {
    const root = fromTemplate("#line-template");
    const box = find<HTMLTextAreaElement>("textarea", root);
    const isNewSpeaker = line.speaker !== page.sheet.lines[at - 1]?.speaker;
    find(".speaker", root).textContent = isNewSpeaker ? line.speaker : "";
    find(".replay", root).textContent = clock(line.start);
    find(".replay", root).ariaLabel = `Play from ${clock(line.start)}`;
    find(".completions", root).id = `completions-${at}`;
    box.setAttribute("aria-controls", `completions-${at}`);
    box.ariaLabel = `Line ${at + 1}`;
    return { ...line, root, box };
  }
}
