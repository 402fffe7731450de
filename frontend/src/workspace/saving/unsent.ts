/** Unsaved work in the browser's store, where it outlives the page. It is encrypted. */
import { page } from "../api";
import { seal, unseal } from "./cipher";

const USER = `earmark.unsent.${page.user.id}.`;
const CONVERSATION = `${USER}${page.conversation.id}.`;

/** A map whose entries are each written through, so that two tabs never erase each other's. */
export class Unsent<Item> {
  private readonly items = new Map<string, Item>();
  private readonly unstored = new Set<string>();
  private readonly prefix: string;

  constructor(kind: string, scope = CONVERSATION) {
    this.prefix = `${scope}${kind}.`;
    for (const [key, stored] of storedUnder(this.prefix)) {
      const json = unseal(this.prefix + key, stored);
      if (json) this.set(key, JSON.parse(json));
      else this.delete(key);
    }
  }

  get all(): Item[] {
    return [...this.items.values()];
  }

  /** Whether closing the page now would lose something, as the store is full or turned off. */
  get atRisk(): boolean {
    return this.unstored.size > 0;
  }

  get(key: string | number): Item | undefined {
    return this.items.get(String(key));
  }

  set(key: string | number, item: Item): void {
    this.delete(key);
    this.items.set(String(key), item);
    const sealed = seal(this.prefix + key, JSON.stringify(item));
    if (!inStore((store) => store.setItem(this.prefix + key, sealed))) {
      this.unstored.add(String(key));
    }
  }

  delete(key: string | number): void {
    this.items.delete(String(key));
    this.unstored.delete(String(key));
    inStore((store) => store.removeItem(this.prefix + key));
  }
}

/** The ids of the conversations, or whatever else `scope` files, that have something unsent. */
export function unsentIds(scope = USER): number[] {
  return [...new Set(storedUnder(scope).map(([key]) => Number.parseInt(key, 10)))];
}

export function forgetUnsent(id: number, scope = USER): void {
  const prefix = `${scope}${id}.`;
  for (const [key] of storedUnder(prefix)) inStore((store) => store.removeItem(prefix + key));
}

function storedUnder(prefix: string): [key: string, stored: string][] {
  let entries: [string, string][] = [];
  inStore((store) => (entries = Object.entries(store)));
  return entries
    .filter(([key]) => key.startsWith(prefix))
    .map(([key, stored]) => [key.slice(prefix.length), stored]);
}

function inStore(use: (store: Storage) => void): boolean {
  try {
    use(localStorage);
    return true;
  } catch {
    return false;
  }
}
