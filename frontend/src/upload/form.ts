/** What the upload and replace pages share: their form's messages, progress and sending. */
import { csrfToken } from "../session/data";
import { busy } from "../session/signals";
import { find, setText } from "../shared/dom";
import { percent } from "../shared/format";
import { failure, type RequestError, requestError } from "../shared/http";
import type { Slot } from "./slot";

export interface Receipt {
  id: number;
  isNew: boolean;
}

export const form = find<HTMLFormElement>("#upload");
export const submit = find<HTMLButtonElement>("[type=submit]", form);

export function isSending(): boolean {
  return !find(".upload-progress").hidden;
}

export function showNotice(message: string): void {
  find("#upload-problem").hidden = !message;
  find("#upload-problem p").textContent = message;
}

/** `share` is null when nothing is being sent. */
export function showSending(share: number | null, step = ""): void {
  submit.disabled = share !== null;
  find(".upload-progress").hidden = share === null;
  find<HTMLProgressElement>(".upload-progress progress").value = share ?? 0;
  setText(find("#upload-step"), step);
}

/** Shows each cause at its field, or else below the form. */
export function showFailure(error: RequestError): void {
  const { code, detail, fields = {} } = error.problem;
  if (code === "external_id_taken") fields.external_id = [detail];
  const inputs = [...form.querySelectorAll("input")].filter(({ name }) => name in fields);
  for (const input of inputs) showProblem(input, fields[input.name]?.join(" ") ?? "");
  if (inputs.length) focusFirstProblem();
  else if (error.status === 409) showNotice(detail);
  else showNotice(`${detail} Your files are still chosen, so you can try again.`);
}

export function details(): FormData {
  const data = new FormData(form);
  const due = data.get("due_at");
  // The person typed their own time, which need not be the server's.
  if (due) data.set("due_at", new Date(String(due)).toISOString());
  data.delete("text");
  return data;
}

/** `fetch` cannot report an upload's progress. */
export function send(
  method: string,
  data: FormData,
  onProgress: (share: number) => void,
): Promise<Receipt> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, form.dataset.apiUrl ?? "");
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.responseType = "json";
    request.upload.addEventListener("progress", (event) => {
      busy.send();
      onProgress(event.loaded / event.total);
    });
    request.addEventListener("loadend", () => {
      const { status, response } = request;
      if (status === 200 || status === 201) resolve({ id: response.id, isNew: status === 201 });
      else reject(failure(status, response));
    });
    request.send(data);
  });
}

/** Sends one conversation's files, and opens it. */
export async function sendSlots(method: string, slots: Slot[]): Promise<void> {
  showNotice("");
  for (const slot of slots) showProblem(slot.input, slot.objection());
  if (slots.some((slot) => slot.objection())) return focusFirstProblem();

  const data = details();
  for (const { input, file } of slots) {
    if (file) data.set(input.name, file);
    else data.delete(input.name);
  }
  const showShare = (share: number) =>
    showSending(share, share < 1 ? `Uploading ${percent(share)}` : "Reading the files…");
  showShare(0);
  try {
    const { id } = await send(method, data, showShare);
    form.reset();
    location.replace(`/conversations/${id}/`);
  } catch (error) {
    showSending(null);
    showFailure(requestError(error));
  }
}

export function onSubmit(listener: () => Promise<void>): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void listener();
  });
  form.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.name) showProblem(target, "");
  });
}

function showProblem(input: HTMLInputElement, message: string): void {
  input.setAttribute("aria-invalid", String(Boolean(message)));
  find(`#${input.id}_error`).textContent = message;
  if (message) input.closest("details")?.setAttribute("open", "");
}

function focusFirstProblem(): void {
  const input = form.querySelector<HTMLElement>("[aria-invalid=true]");
  (input?.closest(".slot")?.querySelector<HTMLElement>("textarea:not([hidden])") ?? input)?.focus();
}
