import { clamp } from "../../player/spans";
import { pause, requestError } from "../../shared/http";
import type { Transcript } from "../text/transcript";
import type { Claim } from "./claim";

const RECHECK_POLL_MS = 120;
const SLOWEST_POLL_MS = 5000;
const PAUSE_IN_ROUND_TRIPS = 6;

/** Fetches the recheck of each edit and, for someone who only reads, the reviewer's changes. */
export async function watchForNews(transcript: Transcript, claim: Claim): Promise<never> {
  let since = performance.now();
  let roundTripMs = 0;
  for (;;) {
    if (transcript.rechecking) {
      // The longer a recheck or an answer takes, the less often we ask: the server is busy enough.
      const busyMs = Math.max((performance.now() - since) / 2, PAUSE_IN_ROUND_TRIPS * roundTripMs);
      await pause(clamp(busyMs, RECHECK_POLL_MS, SLOWEST_POLL_MS));
      const askedAt = performance.now();
      await transcript.catchUp().catch(requestError);
      roundTripMs = performance.now() - askedAt;
      continue;
    }
    if (claim.readOnly) {
      await pause(SLOWEST_POLL_MS);
      await transcript.catchUp().catch(requestError);
    } else await Promise.race([transcript.changed.next(), claim.changed.next()]);
    since = performance.now();
    roundTripMs = 0;
  }
}
