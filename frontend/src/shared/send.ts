import { senderHeaders } from "../session/data";
import { request } from "./http";

const TIMEOUT_MS = 30_000;
/** Browsers refuse to keep larger requests alive after the page has gone. */
const KEEPALIVE_CHARACTERS = 8000;

/** A write, which outlives the page if it is on its way when the page closes. */
export function send<Body = object>(
  method: "POST" | "PATCH" | "PUT" | "DELETE",
  url: string,
  data = {},
): Promise<Body> {
  const body = JSON.stringify(data);
  const init = {
    method,
    body,
    headers: { "Content-Type": "application/json", ...senderHeaders() },
    keepalive: body.length < KEEPALIVE_CHARACTERS,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  return request(url, init, async (response) => (response.status === 204 ? {} : response.json()));
}
