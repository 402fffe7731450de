import { find } from "../shared/dom";

interface SessionData {
  user: number;
  idle_seconds: number;
  seconds_left: number;
  csrf_cookie: string;
  urls: Record<"session" | "login", string>;
}

export const session: SessionData = JSON.parse(find("#session-data").textContent ?? "");

/** Read afresh each time, since signing in again in another tab replaces it. */
export function csrfToken(): string {
  const prefix = `${session.csrf_cookie}=`;
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(prefix));
  return cookie?.slice(prefix.length) ?? "";
}

/** Someone else may have signed in since, and this page's work is not theirs. */
export function senderHeaders(): Record<string, string> {
  return { "X-CSRFToken": csrfToken(), "X-Earmark-User": String(session.user) };
}
