/** Not Web Crypto: it answers later, and a keystroke must be stored before the page can close. */
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { hexToBytes, managedNonce } from "@noble/ciphers/utils.js";
import { page } from "../api";

const FORMAT = "1:";

/** The entry's name is sealed with it, so it opens under no other. */
function cipherFor(name: string) {
  const key = hexToBytes(page.unsent_key);
  return managedNonce(xchacha20poly1305)(key, new TextEncoder().encode(name));
}

export function seal(name: string, json: string): string {
  const bytes = cipherFor(name).encrypt(new TextEncoder().encode(json));
  return FORMAT + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** Null for what another site left at this address. Plain JSON is from before encryption. */
export function unseal(name: string, stored: string): string | null {
  if (stored.startsWith("{")) return stored;
  try {
    const bytes = Uint8Array.from(atob(stored.slice(FORMAT.length)), (char) => char.charCodeAt(0));
    return new TextDecoder().decode(cipherFor(name).decrypt(bytes));
  } catch {
    return null;
  }
}
