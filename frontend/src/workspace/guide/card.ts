import type { Keymap } from "../../keys/keymap";
import type { Heard } from "../../player/heard";
import { create, find, fromTemplate, setText } from "../../shared/dom";
import { capitalised, counted } from "../../shared/format";
import type { Check } from "../saving/check";
import { bare } from "../text/passage";
import type { Transcript } from "../text/transcript";
import {
  accuracyLabel,
  kindLabel,
  toneOf,
  upholds,
  verdictLabel,
  wordsLabel,
} from "../view/labels";
import { explanation } from "./explanations";
import { RISKS, type Stop } from "./pass";
import type { Review } from "./review";
import type { Stops } from "./stops";
import type { Verdicts } from "./verdicts";

/** The card beside the text: the check's progress, then the current stop or what is left. */
export class Card {
  private readonly root = find(".flag-card");
  private drawn = "";
  private waiting = false;

  constructor(
    private readonly transcript: Transcript,
    private readonly check: Check,
    private readonly stops: Stops,
    private readonly review: Review,
    private readonly verdicts: Verdicts,
    private readonly keymap: Keymap,
    heard: Heard,
  ) {
    for (const signal of [review.changed, check.changed, verdicts.choiceChanged]) {
      signal.listen(() => this.draw());
    }
    heard.grew.listen(() => this.waiting && this.showWaiting());
  }

  private draw(): void {
    const { stop } = this.review;
    const face = !this.check.finished ? this.unchecked() : stop ? this.stop(stop) : this.summary();
    // A screen reader reads the card out each time that it is replaced.
    if (face.outerHTML !== this.drawn) {
      const focused = this.root.contains(document.activeElement);
      this.drawn = face.outerHTML;
      this.keymap.print(face);
      this.root.replaceChildren(face);
      if (focused) find("#transcript").focus({ preventScroll: true });
    }
    this.root.querySelector("progress")?.setAttribute("value", String(this.check.state.progress));
    this.showWaiting();
  }

  private showWaiting(): void {
    const { stop } = this.review;
    this.waiting = Boolean(stop && this.verdicts.unheard(stop));
    this.root.classList.toggle("unheard", this.waiting);
    for (const button of this.root.querySelectorAll(".suggestion, .keep, .everywhere, .restore")) {
      button.ariaDisabled = String(this.waiting);
    }
  }

  private unchecked(): HTMLElement {
    const { status, awaits_draft } = this.check.state;
    if (status === "failed") return fromTemplate("#failed-template");
    const card = fromTemplate(awaits_draft ? "#drafting-template" : "#checking-template");
    const [waiting, running] = awaits_draft
      ? ["Waiting for a draft", "Whisper is drafting the text"]
      : ["Waiting to be checked", "Checking against the audio"];
    find("h3", card).textContent = status === "queued" ? waiting : running;
    return card;
  }

  private summary(): HTMLElement {
    const { open } = this.stops;
    if (!open.length) {
      return fromTemplate(this.transcript.isMismatched ? "#warned-template" : "#end-template");
    }
    const card = fromTemplate("#tally-template");
    find("h3", card).textContent = `${counted(open.length, "stop")} to hear`;
    for (const risk of RISKS) {
      const { length } = open.filter((stop) => stop.risk === risk);
      const count = find(`[data-severity=${risk}]`, card);
      count.prepend(String(length));
      count.hidden = length === 0;
    }
    const { accuracy } = this.transcript;
    find(".estimate", card).hidden = !accuracy;
    if (accuracy) find(".estimate span", card).textContent = accuracyLabel(accuracy);
    return card;
  }

  private stop(stop: Stop): HTMLElement {
    const { flag, point, term, doubt } = stop;
    const card = fromTemplate("#stop-template");
    const fill = (selector: string, text: string) =>
      Object.assign(find(selector, card), { textContent: text, hidden: !text });
    card.dataset.severity = toneOf(stop);
    const severity = flag?.severity ?? point?.severity;
    fill(".severity", capitalised(severity ?? (term || doubt || point ? "confirm" : "recurs")));
    fill(".group", kindLabel(stop));
    fill(".outcome", verdictLabel(stop) || (flag?.rechecked && !point ? "Your edit" : ""));
    fill(".flag-words", wordsLabel(stop));
    fill(".reason", explanation(stop));
    fill(".keep span", upholds(stop) ? "Uphold" : "Keep");
    find(".restore", card).hidden = typeof point?.original !== "string";
    find(".rewrite", card).hidden = !stop.wide;

    const suggestions = this.verdicts.suggestions(stop);
    const choice = this.verdicts.choice(stop);
    const { length: twins } = this.verdicts.twins(stop);
    find(".suggestions", card).append(
      ...suggestions.map((words) => this.offer(stop, words, choice)),
    );
    const hasChoice = suggestions.length > (choice === undefined ? 0 : 1);
    find(".choose", card).hidden = !hasChoice;
    find(".just-type", card).hidden = hasChoice || Boolean(stop.wide);
    find(".choose strong", card).hidden = choice !== undefined;
    find(".everywhere", card).hidden = twins === 0;
    setText(find(".everywhere span", card), `Same fix in all ${twins + 1} places`);
    find(".keep", card).classList.toggle("primary", suggestions.length === 0);
    return card;
  }

  private offer({ count }: Stop, words: string, choice: string | undefined): HTMLElement {
    const button = fromTemplate("#suggestion-template");
    const removal = count > 1 ? "Remove these words" : "Remove this word";
    const text = words ? [count ? "" : "Insert ", create("strong", "", bare(words))] : [removal];
    find("span", button).append(...text);
    button.dataset.words = words;
    if (words === choice) button.classList.add("primary");
    else find("kbd", button).remove();
    return button;
  }
}
