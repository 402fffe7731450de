import type { Heard } from "../player/heard";
import type { Player } from "../player/player";
import { requestError } from "../shared/http";
import { send } from "../shared/send";
import { say } from "../workspace/view/notices";
import { page } from "./page";
import type { LineSaver } from "./saver";

const NOTICEABLE_SECONDS = 0.15;

/** Gives the function that hands the audit in and opens the next. */
export function finishing(player: Player, heard: Heard, saver: LineSaver): () => Promise<void> {
  let busy = false;

  /** Whether it is time to go on. */
  async function handIn(): Promise<boolean> {
    if (saver.isOver) return true;
    player.pause();
    if (!(await saver.flush())) {
      say("Your corrections are not saved yet.");
      return false;
    }
    await heard.report();
    const refusal = await send("POST", page.urls.submit).then(() => null, requestError);
    if (!refusal) return true;
    if (refusal.status === 404 || refusal.problem.code === "not_yours") return true;
    say(refusal.message);
    if (refusal.problem.code === "unheard") player.playFrom(firstUnheard());
    return false;
  }

  function firstUnheard(): number {
    let time = 0;
    for (const { start, end } of heard.spans) if (start - time < NOTICEABLE_SECONDS) time = end;
    return time;
  }

  return async () => {
    if (busy) return;
    busy = true;
    if (!(await handIn())) {
      busy = false;
      return;
    }
    const next = await send<{ url: string | null }>("POST", page.urls.next).catch(requestError);
    location.assign(("url" in next && next.url) || page.urls.audits);
  };
}
