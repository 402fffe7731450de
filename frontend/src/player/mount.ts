import type { Keymap } from "../keys/keymap";
import { KeySheet } from "../keys/sheet";
import { keepPlace } from "../session/place";
import { find } from "../shared/dom";
import { getPeaks, page, savePreference } from "./api";
import { CloseUp } from "./close-up";
import { playerCommands } from "./commands";
import { Heard } from "./heard";
import { Marks } from "./marks";
import { showOverview } from "./overview";
import { Peaks } from "./peaks";
import { Pedal } from "./pedal";
import { Player } from "./player";
import { SettingsStore } from "./settings";
import { showSettings } from "./settings-panel";
import { Silence } from "./silence";
import { showTransport } from "./transport";

export interface PlayerStrip {
  player: Player;
  heard: Heard;
  marks: Marks;
  silence: Silence;
  /** Call once the server has the playback copy. Rejects with a RequestError; then call again. */
  open: (duration: number) => Promise<void>;
}

export function mountPlayer(keymap: Keymap): PlayerStrip {
  const settings = new SettingsStore();
  const player = new Player(find("audio"), settings);
  const heard = new Heard(player);
  const leftAt = keepPlace("time", () => player.time);
  const marks = new Marks();
  const silence = new Silence(player, marks, settings);
  showSettings(settings);
  if (navigator.hid) new Pedal(player, navigator.hid);
  keymap.add(playerCommands(player, settings));
  keymap.choose(page.preferences.keys ?? {});
  new KeySheet(keymap, (chosen) => savePreference("keys", chosen));

  async function open(duration: number): Promise<void> {
    const peaks = new Peaks(await getPeaks());
    player.load(page.urls.audio, duration);
    showTransport(player, heard);
    silence.skipIn(peaks);
    marks.spreadOver(duration);
    new CloseUp(player, marks, peaks);
    await showOverview(player, heard, peaks);
    if (leftAt) player.seek(leftAt);
  }

  return { player, heard, marks, silence, open };
}
