import { pause, requestError } from "../../shared/http";
import type { Transcript } from "../text/transcript";
import type { Claim } from "./claim";

const RECHECK_POLL_MS = 120;
const SLOWEST_POLL_MS = 5000;

/** Fetches the recheck of each edit and, for someone who only reads, the reviewer's changes. */
export async function watchForNews(transcript: Transcript, claim: Claim): Promise<never> {
  let since = performance.now();
  for (;;) {
    if (transcript.rechecking) {
      // The longer a recheck takes, the less often it is asked for: the server is busy enough.
      const waitedMs = performance.now() - since;
      await pause(Math.min(Math.max(waitedMs / 2, RECHECK_POLL_MS), SLOWEST_POLL_MS));
      await transcript.catchUp().catch(requestError);
      continue;
    }
    if (claim.readOnly) {
      await pause(SLOWEST_POLL_MS);
      await transcript.catchUp().catch(requestError);
    } else await Promise.race([transcript.changed.next(), claim.changed.next()]);
    since = performance.now();
  }
}
