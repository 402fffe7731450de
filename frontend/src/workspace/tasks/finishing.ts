import { create, find } from "../../shared/dom";
import { counted } from "../../shared/format";
import { api, type Reason } from "../api";
import type { Risk } from "../guide/pass";
import type { Stops } from "../guide/stops";
import type { Check } from "../saving/check";
import type { Claim } from "../saving/claim";
import type { Transcript } from "../text/transcript";
import { ask } from "../view/dialogs";
import { reasonTags } from "../view/labels";
import { say } from "../view/notices";
import type { Leaving } from "./leaving";

/** The ways for a scribe's text to leave the workspace. */
export class Finishing {
  constructor(
    private readonly transcript: Transcript,
    private readonly leaving: Leaving,
    private readonly check: Check,
    private readonly stops: Stops,
    private readonly claim: Claim,
  ) {}

  /** Asks first only where something is left, or where it is sure to be held. */
  finish(): Promise<void> {
    return this.leaving.once(async () => {
      await this.leaving.settled();
      const left = this.whatIsLeft();
      const { if_finished: reasons } = await api.holds();
      if (!left.length && !reasons.length) return this.handIn();
      const dialog = find("#finish-dialog");
      const submit = find(".primary", dialog);
      find("h2", dialog).textContent = left.length ? "Before you finish" : "Send this to QA?";
      submit.textContent = left.length ? "Finish anyway" : "Finish";
      submit.autofocus = !left.length;
      find("ul", dialog).replaceChildren(...left.map((line) => create("li", "", line)));
      find(".share", dialog).textContent = find("#heard").textContent;
      find(".will-be-held", dialog).hidden = !reasons.length;
      find(".reasons", dialog).replaceChildren(...reasonTags(reasons));
      ask("#finish-dialog", () => this.handIn());
    });
  }

  reject(): void {
    ask("#reject-dialog", (answers) => this.leaving.after(() => api.reject(answers)));
  }

  skip(): Promise<void> {
    return this.leaving.once(() => this.leaving.after(api.letGo));
  }

  copy(): Promise<void> {
    return this.leaving.once(async () => {
      await this.leaving.settled();
      const { text } = await api.copy();
      const { length } = this.stops.open;
      try {
        await navigator.clipboard.writeText(text);
        say(length ? `Copied, with ${counted(length, "stop")} still open.` : "Copied.");
      } catch {
        // Over plain HTTP, and in some browsers after a wait, a page has no clipboard.
        ask("#copy-dialog", async () => {}, { text });
        find<HTMLTextAreaElement>("#copy-dialog textarea").select();
      }
    });
  }

  private async handIn(): Promise<void> {
    await this.leaving.saved();
    const { status } = await api.finish();
    if (status !== "held") return this.leaving.toTheNext();
    this.claim.giveUp("This is held for a QA lead, who will release or return it.");
    this.sayHeld((await api.holds()).results.at(-1)?.reasons ?? []);
  }

  private sayHeld(reasons: Reason[]): void {
    find<HTMLDialogElement>("#finish-dialog").close();
    find("#held-dialog .reasons").replaceChildren(...reasonTags(reasons));
    ask("#held-dialog", () => this.leaving.toTheNext());
  }

  private whatIsLeft(): string[] {
    const { open } = this.stops;
    const count = (wanted: Risk) => open.filter(({ risk }) => risk === wanted).length;
    const [critical, terms, doubts] = [count("critical"), count("term"), count("doubt")];
    const others = open.length - critical - terms - doubts;
    return [
      !this.check.finished && "The text has not been checked against the audio.",
      ...this.transcript.warnings.map(({ message }) => message),
      this.transcript.rechecking && "Your last edit has not been rechecked yet.",
      critical > 0 && `${counted(critical, "critical flag")} open`,
      others > 0 && `${counted(others, critical ? "other flag" : "flag")} open`,
      terms > 0 && `${counted(terms, "stop")} at a drug, dose or allergy not confirmed`,
      doubts > 0 && `${counted(doubts, "stop")} probably right, but not confirmed`,
    ].filter((line) => line !== false);
  }
}
