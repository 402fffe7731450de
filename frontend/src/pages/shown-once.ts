/** A page that shows a new link, key or set of codes. */
import { find } from "../shared/dom";

const secret = find("#shown-once");
const button = find("#copy");

// Reloading would otherwise send the form again, and so make another.
history.replaceState(null, "", location.href);

button.addEventListener("click", () => {
  getSelection()?.selectAllChildren(secret);
  // The newer clipboard interface is missing from a site without TLS.
  if (document.execCommand("copy")) button.textContent = "Copied";
});
