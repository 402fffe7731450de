import { reasonsToStay, signingOut } from "../../session/signals";
import { find, setText } from "../../shared/dom";
import type { RequestError } from "../../shared/http";

interface Saving {
  readonly unsaved: boolean;
  /** Closing the page would lose what is unsaved. */
  readonly atRisk: boolean;
  readonly outage: RequestError | null;
  flush(): Promise<unknown>;
}

/** Says in the top bar whether everything is saved, and above the text why not. */
export function drawSaveLabel(saver: Saving, isRefused: boolean): void {
  const outage = saver.unsaved ? saver.outage : null;
  const [state, text] =
    isRefused || outage
      ? ["stuck", "Not saved"]
      : saver.unsaved
        ? ["saving", "Saving…"]
        : ["saved", "Saved"];
  const label = find(".save-state");
  label.dataset.state = state;
  setText(find("span", label), text);
  find("#unreachable").hidden = !outage;
  const cause = outage?.problem.code === "disk_full" ? "'s disk is full" : " is out of reach";
  setText(find("#unreachable strong"), `The server${cause}.`);
  find("#store-full").hidden = state !== "stuck" || !saver.atRisk;
  for (const promise of document.querySelectorAll<HTMLElement>(".kept-here")) {
    promise.hidden = saver.atRisk;
  }
}

export function saveBeforeLeaving(saver: Saving): void {
  signingOut.listen(() => void saver.flush());
  reasonsToStay.add(() => saver.atRisk);
  document.addEventListener("visibilitychange", () => void saver.flush());
  addEventListener("beforeunload", (event) => {
    if (!saver.unsaved) return;
    void saver.flush();
    event.preventDefault();
  });
}
