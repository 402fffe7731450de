import { closest, find, setText } from "../shared/dom";
import { clock } from "../shared/format";
import type { Heard } from "./heard";
import type { Player } from "./player";

/** Turns on the play button, the clock and the share heard. */
export function showTransport(player: Player, heard: Heard): void {
  const button = find<HTMLButtonElement>(".play");
  const position = find("#position");
  button.disabled = false;
  button.addEventListener("click", () => player.toggle());
  player.toggled.listen((playing) => {
    button.ariaLabel = playing ? "Pause" : "Play";
    if (playing) find("#audio-failed").hidden = true;
  });
  player.failed.listen(() => (find("#audio-failed").hidden = false));
  player.moved.listen((time) => setText(position, clock(time)));
  heard.counted.listen((percent) => setText(find("#heard"), `${percent}%`));
  // Room for the longest time, or the waveform would shift as the digits grow.
  position.style.minWidth = `${clock(player.duration).length}ch`;
  find("#duration").textContent = clock(player.duration);
  find("#no-audio").hidden = true;
  // A click on the player's controls leaves the caret, and so the keys, where they were.
  document.addEventListener("mousedown", (event) => {
    const isControl = closest(event, ".player, [popovertarget=listening]");
    if (isControl && !closest(event, "[popover]")) event.preventDefault();
  });
}
