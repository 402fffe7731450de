import { closest, create, find, setText } from "../../shared/dom";
import { capitalised, clock } from "../../shared/format";
import type { Segment } from "../../shared/types";
import { bare, type Passage, placeOf, textOf } from "../text/passage";
import type { Transcript } from "../text/transcript";
import { inBlocks } from "../view/blocks";
import { tagLabel, toneOf, verdictLabel, wordsLabel } from "../view/labels";
import { guardedTerms, RISKS, type Stop } from "./pass";
import type { Review } from "./review";
import type { Stops } from "./stops";

const SEGMENTS_IN_A_BLOCK = 40;

interface Row {
  passage: Passage;
  words: string;
  kind: string;
  /** The stop whose state the row shows. */
  stop: Stop | undefined;
}

type Section = (segment: Segment) => Row[];

const keyOf = ({ segment, first, count }: Passage) => `${segment.id} ${first} ${count}`;

/** The side lists: the stops in the order of the pass, and every drug, dose and allergy. */
export function showLists(transcript: Transcript, stops: Stops, review: Review): void {
  const stopRows = (wanted: (stop: Stop) => boolean) => (segment: Segment) =>
    stops
      .of(segment)
      .filter((stop) => stops.inPass(stop) && wanted(stop))
      .map((stop) => ({ passage: stop, stop, words: wordsLabel(stop), kind: tagLabel(stop) }));
  const termRows: Section = (segment) =>
    guardedTerms(segment).map((term) => {
      const passage = placeOf(segment, term);
      const stop = stops.around(passage);
      return { passage, stop, words: bare(textOf(passage)), kind: capitalised(term.kind) };
    });

  const redraw = showRows(find("#stop-list"), transcript, stops, review, () =>
    stops.preferences.order === "risk"
      ? RISKS.map((risk) => stopRows((stop) => stop.risk === risk))
      : [stopRows(() => true)],
  );
  showRows(find("#term-list"), transcript, stops, review, () => [termRows]);

  const order = find<HTMLInputElement>("#by-risk");
  const minor = find<HTMLInputElement>("#with-minor");
  order.addEventListener("change", () => stops.prefer({ order: order.checked ? "risk" : "time" }));
  minor.addEventListener("change", () => stops.prefer({ minor: minor.checked }));
  stops.preferencesChanged.listen(redraw);
  review.changed.listen(() => {
    order.checked = stops.preferences.order === "risk";
    minor.checked = stops.preferences.minor;
    setText(find("#stops-left"), `${stops.open.length} left`);
  });
}

/** The arrow keys walk the rows' places, so the rows are no tab stops. Returns the redraw. */
function showRows(
  list: HTMLElement,
  transcript: Transcript,
  stops: Stops,
  review: Review,
  sections: () => Section[],
): () => void {
  let redraws = new Map<number, (() => void)[]>();
  const outdated = new Set<() => void>();
  const passages = new WeakMap<Element, Passage>();
  let currentRow: Element | null = null;

  function newRow({ passage, stop, words, kind }: Row): HTMLElement {
    const tone = stop ? toneOf(stop) : "term";
    const button = create(
      "button",
      "flag-row",
      create("span", "severity", create("span", "visually-hidden", stop?.flag ? tone : "")),
      create("span", "row-words", words),
      stop?.verdict
        ? create("span", "hint", verdictLabel(stop))
        : kind && create("span", "group", kind),
      create("time", "", clock(transcript.audioOf(passage)?.start ?? 0)),
    );
    button.classList.toggle("gap", passage.count === 0);
    button.classList.toggle("decided", stop?.verdict === "keep");
    button.tabIndex = -1;
    Object.assign(button.dataset, { place: keyOf(passage), severity: tone });
    passages.set(button, passage);
    return button;
  }

  function newBlock(section: Section, segments: Segment[]): HTMLElement {
    const block = create("div", "flag-rows");
    const draw = () => {
      const rows = segments.flatMap((each) => section(transcript.segment(each.id) ?? each));
      block.style.setProperty("--rows", String(rows.length));
      block.replaceChildren(...rows.map(newRow));
    };
    for (const { id } of segments) redraws.set(id, [...(redraws.get(id) ?? []), draw]);
    draw();
    return block;
  }

  function markCurrent(): void {
    const { stop } = review;
    const row = stop ? list.querySelector(`[data-place="${keyOf(stop)}"]`) : null;
    if (row === currentRow) return;
    currentRow?.removeAttribute("aria-current");
    currentRow = row;
    row?.setAttribute("aria-current", "true");
    if (row) revealIn(list, row);
  }

  function drawAll(): void {
    redraws = new Map();
    const blocks = inBlocks(transcript.segments, SEGMENTS_IN_A_BLOCK);
    list.replaceChildren(...sections().flatMap((each) => blocks.map((b) => newBlock(each, b))));
    markCurrent();
  }

  transcript.loaded.listen(drawAll);
  transcript.segmentChanged.listen(({ id }) => {
    for (const draw of redraws.get(id) ?? []) outdated.add(draw);
  });
  review.changed.listen(() => {
    for (const draw of outdated) draw();
    outdated.clear();
    markCurrent();
  });
  list.addEventListener("click", (event) => {
    const row = closest(event, ".flag-row");
    const passage = row && passages.get(row);
    if (!passage) return;
    const stop = stops.at(passage) ?? stops.around(passage);
    if (stop) return review.visit(stop);
    review.place(passage);
    review.replay();
  });
  return drawAll;
}

/** In a narrow window, `scrollIntoView` would also scroll the page, away from the text. */
function revealIn(list: HTMLElement, row: Element): void {
  const [frame, { top, bottom }] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += top < frame.top ? top - frame.top : Math.max(0, bottom - frame.bottom);
}
