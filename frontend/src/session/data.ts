import { find } from "../shared/dom";

interface SessionData {
  user: number;
  idle_seconds: number;
  seconds_left: number;
  csrf_cookie: string;
  urls: Record<"session" | "login", string>;
}

export const session: SessionData = JSON.parse(find("#session-data").textContent ?? "");

export function senderHeaders(): Record<string, string> {
  // Read afresh each time, since signing in again in another tab replaces it.
  const prefix = `${session.csrf_cookie}=`;
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(prefix));
  return {
    "X-CSRFToken": cookie?.slice(prefix.length) ?? "",
    // Someone else may have signed in since, and this page's work is not theirs.
    "X-Earmark-User": String(session.user),
  };
}
