import { find } from "../shared/dom";
import { csrfToken, session } from "./data";
import { reasonsToStay, signingOut } from "./signals";

/** Hides the page at sign-out, and leaves it for the sign-in page unless that would lose work. */
export class Curtain {
  isDrawn = false;
  private readonly dialog = find<HTMLDialogElement>("#signed-out");
  private hasLeft = false;

  constructor() {
    this.dialog.addEventListener("close", () => this.isDrawn && this.dialog.showModal());
    // No shortcut or foot pedal reaches what is behind it.
    addEventListener("keydown", (event) => this.isDrawn && event.stopPropagation(), true);
    addEventListener("play", () => this.isDrawn && silence(), true);
    // What is unsaved is in the browser's store, so there is nothing to ask about.
    const spareQuestion = (event: Event) => this.hasLeft && event.stopImmediatePropagation();
    addEventListener("beforeunload", spareQuestion, true);
    reasonsToStay.add(hasUnsentForm);
  }

  draw(): void {
    if (this.isDrawn) return;
    signingOut.send();
    silence();
    this.set(true);
    this.dialog.showModal();
  }

  lift(): void {
    const tokens = document.querySelectorAll<HTMLInputElement>("[name=csrfmiddlewaretoken]");
    for (const token of tokens) token.value = csrfToken();
    this.set(false);
    this.dialog.close();
  }

  leave(): void {
    this.draw();
    if (this.hasLeft || [...reasonsToStay].some((applies) => applies())) return;
    this.hasLeft = true;
    const next = location.pathname + location.search;
    const query = new URLSearchParams({ next, was: String(session.user) });
    location.replace(`${session.urls.login}?${query}`);
  }

  private set(isDrawn: boolean): void {
    this.isDrawn = isDrawn;
    document.body.classList.toggle("curtained", isDrawn);
  }
}

function silence(): void {
  for (const audio of document.querySelectorAll("audio")) audio.pause();
}

/** A half-written question or comment is nowhere but on the page. */
function hasUnsentForm(): boolean {
  const boxes = document.querySelectorAll<HTMLTextAreaElement>("form textarea");
  return [...boxes].some((box) => box.offsetParent && box.value !== box.defaultValue);
}
