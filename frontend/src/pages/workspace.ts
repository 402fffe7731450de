import { keepPlace } from "../session/place";
import { closest, find } from "../shared/dom";
import { atStop, commands, edit, merge } from "../workspace/commands";
import { typeAnywhere } from "../workspace/editing/typing";
import { showMarks, showSlips } from "../workspace/guide/alerts";
import { Card } from "../workspace/guide/card";
import { showLists } from "../workspace/guide/lists";
import {
  check,
  claim,
  editor,
  edits,
  feedback,
  heard,
  keymap,
  marks,
  openAudio,
  player,
  questions,
  review,
  saver,
  silence,
  stops,
  transcript,
  verdicts,
  view,
} from "../workspace/parts";
import { watchForNews } from "../workspace/saving/news";
import { showRefusals } from "../workspace/saving/refusals";
import { showSaveState } from "../workspace/saving/save-state";
import { offerExport } from "../workspace/tasks/exporting";
import { wireTabs } from "../workspace/view/dialogs";
import { persist, say, showNotice, showWarnings } from "../workspace/view/notices";
import { followReview, handleClicks } from "../workspace/view/reading";

const restFocus = () => (editor.isOpen ? editor.focus() : view.focus());

keymap.add(commands);
new Card(transcript, check, stops, review, verdicts, keymap, heard);
showLists(transcript, stops, review);
showMarks(marks, stops, review);
showSlips(stops, review);
showSaveState(saver);
offerExport(transcript);
showRefusals(saver, transcript, () => {
  editor.close();
  view.focus();
});
handleClicks(view, review, edit);
followReview(view, review, transcript, player, editor);
typeAnywhere(view, review, editor, edits, claim);
for (const tabs of document.querySelectorAll<HTMLElement>(".tabs")) wireTabs(tabs);
for (const dialog of document.querySelectorAll("dialog.task")) {
  // No key reaches the player from a dialog, and what played behind one would count as heard.
  dialog.addEventListener("focusin", () => player.pause());
  dialog.addEventListener("close", restFocus);
}

transcript.loaded.listen(() => {
  showWarnings(transcript.warnings);
  const words = transcript.segments.flatMap((segment) => segment.words);
  silence.spare(
    words.flatMap(({ start, end }) => (start === null || end === null ? [] : { start, end })),
  );
});
check.changed.listen(() => {
  showNotice("#check-failed", check.state.error);
  if (check.state.error) find("#no-audio").textContent = "No audio";
});
saver.rulings.refused.listen((cause) => say(`Your verdict was not saved. ${cause}`));
claim.changed.listen(() => claim.readOnly && editor.close());
editor.joinAsked.listen(merge);
editor.opened.listen(() => {
  keymap.print(editor.root);
  // A claim keeps a running check from recutting the text, so until it ends only typing claims.
  if (!check.finished) void claim.take();
});

document.addEventListener("click", (event) => {
  const words = closest(event, ".suggestion")?.dataset.words;
  const id = closest(event, "[data-run]")?.dataset.run;
  const menu = closest(event, "#menu :is(a, button)");
  if (menu) find("#menu").hidePopover();
  // After a click with the mouse, Space should play and not press the same button again.
  const pressed = event.detail && closest(event, "button:not([popovertarget]), .flags label");
  if (menu || (pressed && !closest(event, "dialog, [popover], #find"))) restFocus();
  if (words !== undefined) atStop((stop) => verdicts.accept(stop, words))();
  commands.find((command) => command.id === id)?.run();
  closest(event, "[data-close]")?.closest("dialog")?.close();
});

async function openText(): Promise<void> {
  await persist(() => transcript.load());
  view.focus();
  // An earlier visit may have left work unsent.
  saver.changed.send();
  void saver.flush();
  feedback.load();
  void questions.load();
  void watchForNews(transcript, claim);
  void check.watch().then(() => claim.take());
}

async function openWaveform(): Promise<void> {
  if (check.state.audio_expired_at) return;
  while (!check.state.audio_ready) await check.changed.next();
  await persist(() => openAudio(check.state.duration ?? 0));
}

const leftAt = keepPlace("cursor", () => {
  const { cursor } = review;
  return cursor && { id: cursor.segment.id, first: cursor.first, count: cursor.count };
});
await Promise.all([openText(), openWaveform()]);
const segment = leftAt && transcript.segment(leftAt.id);
if (segment && leftAt.first + leftAt.count <= segment.words.length) {
  review.place({ segment, first: leftAt.first, count: leftAt.count });
}
performance.mark("earmark-ready");
