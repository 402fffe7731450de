/** One blind audit: the workspace's player and typing aids, over a text with no marks. */
import { finishing } from "../audit/finishing";
import { Lines } from "../audit/lines";
import { page } from "../audit/page";
import { LineSaver } from "../audit/saver";
import { type Command, Keymap } from "../keys/keymap";
import { mountPlayer } from "../player/mount";
import { keepPlace } from "../session/place";
import { closest } from "../shared/dom";
import { persist } from "../workspace/view/notices";

const keymap = new Keymap();
const { player, heard, silence, open } = mountPlayer(keymap);
const saver = new LineSaver();
const lines = new Lines(player, saver);

// The ids are the workspace's, so a key that was changed there is changed here.
const rows: [id: string, label: string, keys: string[], run: () => unknown][] = [
  ["edit", "Stop and correct this line", ["Enter", "F2"], () => lines.edit()],
  ["replay-typing", "Replay this line", ["F3"], () => lines.replay()],
  ["next-segment", "Play the next line", ["Ctrl+ArrowDown"], () => lines.step(1)],
  ["previous-segment", "Play the one before", ["Ctrl+ArrowUp"], () => lines.step(-1)],
  ["cant-tell", "Can’t tell", ["F8"], () => lines.cantTell()],
  ["finish", "Finish and open the next", ["F10"], finishing(player, heard, saver)],
];
const commands = rows.map(
  ([id, label, keys, run]): Command => ({
    id,
    label,
    keys,
    run,
    group: "Auditing",
    whileTyping: true,
  }),
);
keymap.add(commands);
silence.spare(page.sheet.lines.filter(({ text }) => text));

// A click on one of these leaves the selection in its line.
for (const type of ["mousedown", "click"]) {
  document.addEventListener(type, (event) => {
    const button = closest(event, "[data-run], .replay");
    if (button && type === "mousedown") event.preventDefault();
    else commands.find(({ id }) => id === button?.dataset.run)?.run();
  });
}

const leftAt = keepPlace("line", () => lines.position);
lines.rest();
void saver.flush();
await persist(() => open(page.sheet.duration));
if (leftAt !== null) lines.position = leftAt;
performance.mark("earmark-ready");
