import { closest, find } from "../shared/dom";
import { counted, percent } from "../shared/format";
import { getProgress, POLL_MS, pause, request, requestError } from "../shared/http";
import { pressNextOnF4 } from "../shared/next-key";
import { isPending, type Progress } from "../shared/types";

const TYPING_PAUSE_MS = 200;
const LETTING_GO_MS = 400;
const SERVER_DRAWN = ["#queue-views", "#queue-orders", "#queue-rows"];

const queue = find("#queue");
const search = find<HTMLFormElement>("#search");
const phrase = find<HTMLInputElement>("[name=search]", search);
let typing = 0;
let latestLoad = 0;

/** The phrase goes in the body, so that it reaches no address bar, history or log. */
async function fetchPage(url: string): Promise<Document> {
  const init = { method: "POST", body: new FormData(search) };
  const html = await request(url, init, (response) => response.text());
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.querySelector("#queue")) location.reload(); // signed out, or nothing is left
  return page;
}

async function show(url: string): Promise<void> {
  const load = ++latestLoad;
  const problem = find("#queue-problem");
  try {
    const page = await fetchPage(url);
    if (load !== latestLoad || !page.querySelector("#queue")) return;
    const focused = document.activeElement?.closest("#queue-views, #queue-orders");
    for (const part of SERVER_DRAWN) find(part).replaceChildren(...find(part, page).childNodes);
    focused?.querySelector<HTMLElement>("[aria-current]")?.focus();
    history.replaceState(null, "", url);
    problem.textContent = "";
  } catch (error) {
    problem.textContent = requestError(error).message;
  }
}

function showMatches(): void {
  clearTimeout(typing);
  const url = new URL(location.href);
  url.searchParams.delete("page");
  void show(url.href);
}

function choices(): HTMLInputElement[] {
  return [...queue.querySelectorAll<HTMLInputElement>("[name=ids]")];
}

function countChosen({ target }: Event): void {
  const all = queue.querySelector<HTMLInputElement>("#choose-all");
  if (!all) return;
  if (target === all) for (const box of choices()) box.checked = all.checked;
  const chosen = choices().filter((box) => box.checked).length;
  all.checked = chosen > 0 && chosen === choices().length;
  all.indeterminate = chosen > 0 && !all.checked;
  find("#chosen").textContent = `${counted(chosen, "conversation")} chosen`;
}

/** The server draws the rows, so a row that changes its look is taken from a fresh copy. */
async function redraw(rows: HTMLElement[]): Promise<void> {
  const page = await fetchPage(location.href);
  if (rows.some((row) => !row.isConnected)) return; // a search has redrawn them all since
  const tallies = page.querySelectorAll(".tally");
  for (const [at, tally] of queue.querySelectorAll(".tally").entries()) {
    tally.replaceWith(tallies[at] ?? tally);
  }
  for (const row of rows) {
    const fresh = page.querySelector(`tr[data-id="${row.dataset.id}"]`);
    // Its check may have moved it to another page.
    if (!fresh) return show(location.href);
    const focused = row.contains(document.activeElement);
    const choice = row.querySelector(".choice");
    if (choice) fresh.querySelector(".choice")?.replaceWith(choice);
    row.replaceChildren(...fresh.children);
    if (focused) row.querySelector("a")?.focus();
  }
}

function showProgress(row: HTMLElement, state: Progress): void {
  const share = state.status === "checking" ? ` ${percent(state.progress)}` : "";
  find(".status", row).textContent = state.status_label + share;
  find<HTMLProgressElement>("progress", row).value = state.progress;
}

async function poll(rows: HTMLElement[]): Promise<void> {
  const query = rows.map((row) => `id=${row.dataset.id}`).join("&");
  const states = await getProgress(`${queue.dataset.progressUrl}?${query}`);
  const ended = [];
  for (const row of rows) {
    const state = states.find(({ id }) => String(id) === row.dataset.id);
    if (state && isPending(state)) showProgress(row, state);
    else ended.push(row);
  }
  if (ended.length) await redraw(ended);
}

phrase.addEventListener("input", () => {
  clearTimeout(typing);
  typing = window.setTimeout(showMatches, TYPING_PAUSE_MS);
});
search.addEventListener("submit", (event) => {
  event.preventDefault();
  showMatches();
});
queue.addEventListener("change", countChosen);
queue.addEventListener("click", (event) => {
  const link = closest(event, "[data-place]");
  if (!(link instanceof HTMLAnchorElement && phrase.value)) return;
  event.preventDefault();
  void show(link.href);
});
pressNextOnF4();

// A workspace lets go of its claim as it closes, which is after this page was drawn.
const mine = [...queue.querySelectorAll<HTMLElement>("tr:has(.with-me)")];
if (mine.length) setTimeout(() => redraw(mine).catch(requestError), LETTING_GO_MS);

for (;;) {
  await pause(POLL_MS);
  const pending = [...queue.querySelectorAll<HTMLElement>("tr:has(progress)")];
  if (pending.length && !document.hidden) await poll(pending).catch(requestError);
}
