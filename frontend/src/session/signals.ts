/** What the rest of a page has to do with signing out. */
import { Signal } from "../shared/signal";

/** Something goes on that counts as activity although nobody presses a key, such as an upload. */
export const busy = new Signal();
/** The server has turned a request away as a stranger's, or as someone else's. */
export const turnedAway = new Signal();
/** The text is about to be hidden, and the page may then be left. */
export const signingOut = new Signal();
/** Each says whether leaving now would lose something. */
export const reasonsToStay = new Set<() => boolean>();
/** The sign-in page tells the other tabs when it opens, as that may follow a sign-out. */
export const TABS = "earmark-session";
