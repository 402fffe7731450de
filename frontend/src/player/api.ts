import { find } from "../shared/dom";
import { getBytes, requestError } from "../shared/http";
import { send } from "../shared/send";
import type { Settings } from "./settings";
import type { Range } from "./spans";

interface Preferences {
  player?: Partial<Settings>;
  keys?: Record<string, string[]>;
}

interface PlayerData {
  /** What anyone had played when the page was made. */
  heard: Range[];
  /** The part of it that this user played. */
  played: Range[];
  preferences: Preferences;
  urls: Record<"audio" | "peaks" | "played" | "preferences", string>;
}

export const page: PlayerData = JSON.parse(find("#workspace-data").textContent ?? "");

export function getPeaks(): Promise<Uint8Array> {
  return getBytes(page.urls.peaks);
}

export function sendPlayed(ranges: Range[]): Promise<{ heard_percent: number }> {
  return send("POST", page.urls.played, { ranges });
}

let lastSave = Promise.resolve(true);

/** Whether it was saved. Each waits for the one before, so that the last choice is what stays. */
export function savePreference(name: string, value: object): Promise<boolean> {
  lastSave = lastSave.then(() =>
    send("PATCH", page.urls.preferences, { [name]: value }).then(
      () => true,
      (error) => !requestError(error),
    ),
  );
  return lastSave;
}
