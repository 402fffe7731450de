import { session } from "./data";
import { signingOut } from "./signals";

/** Notes a position at sign-out. Returns the one noted when this tab was last signed out here. */
export function keepPlace<Place>(name: string, read: () => Place): Place | null {
  const key = `earmark.place.${session.user}.${location.pathname}.${name}`;
  signingOut.listen(() => inStore((store) => store.setItem(key, JSON.stringify(read()))));
  const kept = inStore((store) => store.getItem(key));
  inStore((store) => store.removeItem(key));
  return JSON.parse(kept ?? "null");
}

function inStore<Result>(use: (store: Storage) => Result): Result | null {
  try {
    return use(sessionStorage);
  } catch {
    return null; // it is full or turned off, which costs only the position
  }
}
