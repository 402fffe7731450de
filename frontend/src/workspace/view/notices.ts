import { find, fromTemplate } from "../../shared/dom";
import { pause, requestError } from "../../shared/http";
import type { Result } from "../../shared/types";

const RELOAD_MS = 3000;
const REMARK_MS = 4000;
const READING_MS_PER_CHARACTER = 70;
let remarkTimer = 0;

/** Shows one of the template's notices with a message, or hides it with none. */
export function showNotice(selector: string, message: string | null): void {
  find(selector).hidden = !message;
  find(`${selector} .cause`).textContent = message;
}

export function showWarnings(warnings: Result["warnings"]): void {
  find("#warnings").replaceChildren(
    ...warnings.map(({ code, message }) => {
      const notice = fromTemplate("#warning-template");
      find("p", notice).textContent = message;
      if (code !== "poor_audio") find("button", notice).remove();
      return notice;
    }),
  );
}

/** A passing remark on what a key has just done, or why it did nothing. */
export function say(remark: string): void {
  const element = find("#remark");
  element.textContent = remark;
  clearTimeout(remarkTimer);
  const shownMs = Math.max(REMARK_MS, remark.length * READING_MS_PER_CHARACTER);
  remarkTimer = setTimeout(() => element.replaceChildren(), shownMs);
}

/** Runs something that needs the server. If it fails, says why and returns false. */
export async function attempt(task: () => Promise<unknown>): Promise<boolean> {
  try {
    await task();
    return true;
  } catch (error) {
    say(requestError(error).message);
    return false;
  }
}

/** Repeats a load until it works, and says so meanwhile. */
export async function persist(load: () => Promise<void>): Promise<void> {
  for (;;) {
    const error = await load().catch(requestError);
    showNotice("#load-failed", error ? error.message : null);
    if (!error) return;
    await pause(RELOAD_MS);
  }
}
