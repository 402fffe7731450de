import { senderHeaders } from "../session/data";
import { find, setText } from "../shared/dom";
import { counted } from "../shared/format";
import { request, requestError } from "../shared/http";
import type { Found } from "./dropping";
import {
  details,
  form,
  isSending,
  send,
  showFailure,
  showNotice,
  showSending,
  submit,
} from "./form";
import { PairRow } from "./pair-row";
import { type Pair, type Pairing, Plan, pathsOf, type Side } from "./plan";
import type { Slot } from "./slot";

const NAMED_IGNORED = 3;

/** Many files at once: a preview of their pairs, which are then sent one by one. */
export class Many {
  private readonly root = find("#pairs");
  private readonly rows = new WeakMap<Pair, PairRow>();
  private readonly singleAction = submit.textContent;
  private plan = new Plan();
  private adding = Promise.resolve();

  constructor(private readonly slots: Record<Side, Slot>) {
    addEventListener("beforeunload", (event) => {
      if (this.isOpen && isSending()) event.preventDefault();
    });
  }

  get isOpen(): boolean {
    return !this.root.hidden;
  }

  /** One drop at a time, since each is paired with all that came before. */
  add(found: Found[]): void {
    this.adding = this.adding
      .then(() => this.pairUp(found))
      .catch((error) => showNotice(requestError(error).message));
  }

  async upload(): Promise<void> {
    const pairs = this.plan.sendable;
    const totalBytes = pairs.reduce((sum, pair) => sum + this.bytesOf(pair), 0) || 1;
    const shared = details();
    let sentBytes = 0;
    showNotice("");
    showSending(0);
    this.show();
    for (const [index, pair] of pairs.entries()) {
      const step = `Uploading ${index + 1} of ${pairs.length}`;
      const goesOn = await this.sendPair(pair, shared, (share) => {
        showSending((sentBytes + share * this.bytesOf(pair)) / totalBytes, step);
        this.rowOf(pair).showShare(share);
      });
      sentBytes += this.bytesOf(pair);
      this.rowOf(pair).show(true);
      if (!goesOn) break;
    }
    showSending(null);
    this.plan.pairs.sort((one, other) => Number(!!one.receipt) - Number(!!other.receipt));
    this.show();
    find(".pairs-list", this.root).scrollTop = 0;
    if (!this.plan.sendable.length) find("#leave").focus();
  }

  private async pairUp(found: Found[]): Promise<void> {
    const limit = Number(this.root.dataset.maxFiles);
    const paths = [...new Set([...this.plan.files.keys(), ...found.map(([path]) => path)])];
    if (new Map(found).size < found.length) {
      return showNotice("Two of these files have the same name. Drop their folders instead.");
    }
    if (paths.length > limit) {
      return showNotice(`This page takes ${limit} files at a time. For more, use earmark ingest.`);
    }
    const headers = { "Content-Type": "application/json", ...senderHeaders() };
    const init = { method: "POST", headers, body: JSON.stringify({ paths }) };
    const url = this.root.dataset.url ?? "";
    this.plan.add(found, await request<Pairing>(url, init, (response) => response.json()));
    showNotice(this.plan.pairs.length ? "" : "There is no recording or transcript among these.");
    this.show();
    if (this.isOpen) find("#pairs-summary").focus();
  }

  /** False after a failure that all the others would meet too. */
  private async sendPair(
    pair: Pair,
    shared: FormData,
    onProgress: (share: number) => void,
  ): Promise<boolean> {
    const data = new FormData();
    for (const [name, value] of shared) data.set(name, value);
    data.set("skip_known", "true");
    if (pair.engine) data.set("engine", pair.engine);
    pair.problem = undefined;
    for (const side of ["audio", "transcript"] as const) {
      const file = this.plan.files.get(pair[side] ?? "");
      if (file) data.set(side, file);
      pair.problem ||= (file && this.slots[side].sizeObjection(file)) || undefined;
    }
    if (pair.problem) return true;
    try {
      onProgress(0);
      pair.receipt = await send("POST", data, onProgress);
    } catch (thrown) {
      const error = requestError(thrown);
      const { audio, transcript, ...others } = error.problem.fields ?? {};
      if (error.signedOut || Object.keys(others).length) {
        showFailure(error);
        return false;
      }
      pair.problem = (audio ?? transcript)?.join(" ") ?? error.message;
    }
    return true;
  }

  private show(): void {
    if (!this.plan.pairs.length) this.plan = new Plan();
    const { pairs, sendable } = this.plan;
    const isSent = pairs.some((pair) => pair.receipt);
    this.root.hidden = !pairs.length;
    find("main").classList.toggle("narrow", !this.isOpen);
    for (const part of form.querySelectorAll<HTMLFieldSetElement>(".for-one")) {
      part.hidden = part.disabled = this.isOpen;
    }
    this.showRows();
    setText(find("#pairs-summary"), this.summary());
    setText(find("#pairs-ignored"), this.ignoredNote());
    submit.hidden = this.isOpen && !sendable.length;
    submit.textContent = this.isOpen ? `Upload and check ${sendable.length}` : this.singleAction;
    const leave = find("#leave");
    leave.textContent = isSent ? "Go to the queue" : "Cancel";
    leave.className = `button large ${isSent && !sendable.length ? "primary" : "quiet"}`;
  }

  /** Rows that are in place are left there, so that the focus stays in them. */
  private showRows(): void {
    const body = find("tbody", this.root);
    const rows = this.plan.pairs.map((pair) => this.rowOf(pair));
    const shown = new Set<Element>(rows.map((row) => row.root));
    const hadFocus = body.contains(document.activeElement);
    for (const old of [...body.children]) if (!shown.has(old)) old.remove();
    let next = body.firstElementChild;
    for (const row of rows) {
      if (row.root === next) next = next.nextElementSibling;
      else body.insertBefore(row.root, next);
      row.show(isSending());
    }
    if (hadFocus && !body.contains(document.activeElement)) find("#pairs-summary").focus();
  }

  private rowOf(pair: Pair): PairRow {
    const row = this.rows.get(pair) ?? new PairRow(pair, this.plan, () => this.show());
    this.rows.set(pair, row);
    return row;
  }

  private summary(): string {
    const { pairs, sendable } = this.plan;
    const ready = sendable.filter((pair) => !pair.problem);
    const tallies: [Pair[], string][] = [
      [pairs.filter((pair) => pair.receipt?.isNew), "added"],
      [pairs.filter((pair) => pair.receipt?.isNew === false), "here already"],
      [ready.filter((pair) => pair.transcript), "paired"],
      [ready.filter((pair) => !pair.transcript), "to draft"],
      [sendable.filter((pair) => pair.problem), "refused"],
      [pairs.filter((pair) => !pair.audio), "without a recording"],
    ];
    return tallies.flatMap(([{ length }, what]) => (length ? `${length} ${what}` : [])).join(", ");
  }

  private ignoredNote(): string {
    const used = new Set(this.plan.pairs.flatMap(pathsOf));
    const names = this.plan.ignored.filter((path) => !used.has(path));
    if (!names.length) return "";
    const some = names.slice(0, NAMED_IGNORED).map((path) => path.split("/").at(-1));
    const more = names.length > NAMED_IGNORED ? ", …" : "";
    return `Left out: ${counted(names.length, "file")} of another kind (${some.join(", ")}${more}).`;
  }

  private bytesOf(pair: Pair): number {
    return pathsOf(pair).reduce((sum, path) => sum + (this.plan.files.get(path)?.size ?? 0), 0);
  }
}
