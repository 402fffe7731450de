import { pause, request, requestError } from "../shared/http";

const REFRESH_MS = 3000;

// A part that has the focus stays as it is, so that nothing moves under the keyboard.
for (;;) {
  await pause(REFRESH_MS);
  if (document.hidden) continue;
  const html = await request(location.pathname, {}, (answer) => answer.text()).catch(requestError);
  if (typeof html !== "string") continue;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of document.querySelectorAll("[data-live]:not(:focus-within)")) {
    const now = fresh.getElementById(part.id);
    if (now && now.textContent !== part.textContent) part.replaceChildren(...now.children);
  }
}
