/** On every signed-in page: tells the server of activity, warns, and signs out. */
import { IdleClock } from "../session/idle";
import { busy, TABS, turnedAway } from "../session/signals";

const clock = new IdleClock();

// A click covers the warning's button however it is pressed, and `timeupdate` is listening.
for (const type of ["keydown", "input", "pointerdown", "click", "wheel", "timeupdate"]) {
  addEventListener(type, () => clock.noteActivity(), { capture: true, passive: true });
}
busy.listen(() => clock.noteActivity());
turnedAway.listen(() => void clock.ask("GET"));
new BroadcastChannel(TABS).addEventListener("message", () => void clock.ask("GET"));
document.addEventListener("visibilitychange", () => document.hidden || clock.tick());
setInterval(() => clock.tick(), 1000);
