import { TABS } from "../session/signals";

const cookies = document.cookie;

new BroadcastChannel(TABS).postMessage(null);
// Signing in in another tab replaces the CSRF cookie, and this tab can then go on too.
addEventListener("focus", () => document.cookie === cookies || location.replace(location.href));
