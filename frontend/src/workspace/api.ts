import type { Range } from "../player/spans";
import { find } from "../shared/dom";
import { getJson, getProgress, type Problem } from "../shared/http";
import { send } from "../shared/send";
import type { Changes, Decision, Progress, Result, Segment, Severity } from "../shared/types";

export type Origin = "typed" | "suggestion";

type Route =
  | "result"
  | "progress"
  | "claim"
  | "changes"
  | "edits"
  | "history"
  | "restore"
  | "finish"
  | "reject"
  | "reopen"
  | "questions"
  | "copy"
  | "next"
  | "complete"
  | "expansions"
  | "holds"
  | "releases"
  | "queue"
  | "qa";

export interface ReviewPreferences {
  order: "time" | "risk";
  minor: boolean;
}

interface PageData {
  conversation: Progress;
  /** Why this user could not claim it, when the page was made. */
  obstacle: Problem | null;
  /** Oldest first. A scribe has only their own. */
  holds: Hold[];
  /** The last of those is open, and this user is a QA lead. */
  is_ruling: boolean;
  /** Encrypts what the browser keeps of this page's unsaved work. */
  unsent_key: string;
  user: { id: number; name: string; is_qa: boolean };
  preferences: { review?: Partial<ReviewPreferences> };
  expansions: Record<string, string>;
  urls: Record<Route, string>;
}

export interface Edit {
  segment: number;
  version: number;
  text?: string;
  speaker?: string | null;
}

export interface Verdict {
  word_ids: (number | null)[];
  is_gap: boolean;
  decision: Decision | null;
  played: Range[];
}

export type Excerpt = Pick<Segment, "id" | "speaker" | "text">[];

export interface History {
  revisions: {
    id: number;
    author: string;
    at: string;
    origin: string;
    before: Excerpt;
    after: Excerpt;
  }[];
  comparison: { original: Excerpt; current: Excerpt }[];
}

export interface Question {
  id: number;
  segment: number;
  to: "qa" | "clinician";
  text: string;
  author: string;
  answer: string | null;
  answered_by: string | null;
}

export interface Reason {
  code: string;
  message: string;
}

export interface Correction {
  segment: number;
  start: number | null;
  before: string;
  written: string;
  said: string;
  after: string;
}

export interface Hold {
  id: number;
  scribe: string;
  reasons: Reason[];
  ending: "released" | "returned" | "rejected" | null;
  lead: string | null;
  comments: string;
  remarks: { segment: number; text: string }[];
  misses: (Correction & { was_flagged: boolean })[];
}

export interface Release {
  number: number;
  source: "review" | "reference" | "audit";
  reviewed_by: string | null;
  released_by: string;
  released_at: string;
  heard: number;
  heard_in_full: boolean;
  severity: Severity | null;
  changes: Correction[];
  withdrawn_at: string | null;
  acknowledged_by: string | null;
}

export const page: PageData = JSON.parse(find("#workspace-data").textContent ?? "");
const { urls } = page;
const segmentUrl = (id: number, route: string) => `/api/v1/segments/${id}/${route}/`;
const holdUrl = (route: string) => `/api/v1/holds/${page.holds.at(-1)?.id}/${route}/`;

export const api = {
  result: () => getJson<Result>(urls.result),
  changes: (since: number) =>
    getJson<Changes & Pick<Result, "cursor">>(`${urls.changes}?since=${since}`),
  progress: async () => (await getProgress(urls.progress))[0],
  isDeleted: async (id: number) =>
    (await getProgress(urls.progress.replace(/\d+$/, String(id)))).length === 0,
  claim: () => send<Progress>("POST", urls.claim),
  letGo: () => send("DELETE", urls.claim),
  edit: (edits: Edit[], origin: Origin = "typed", played: Range[] = []) =>
    send<Changes>("POST", urls.edits, { edits, origin, played }),
  rule: (id: number, verdict: Verdict) => send<Segment>("PUT", segmentUrl(id, "verdict"), verdict),
  confirm: ({ id, version }: Segment, confirmed: boolean) =>
    send<Segment>("PUT", segmentUrl(id, "confirmation"), { version, confirmed }),
  split: ({ id, version }: Segment, at: number, speaker: string | null) =>
    send<Changes>("POST", segmentUrl(id, "split"), { version, at, speaker }),
  merge: ({ id, version }: Segment, next: Segment) =>
    send<Changes>("POST", segmentUrl(id, "merge"), {
      version,
      next: next.id,
      next_version: next.version,
    }),
  history: () => getJson<History>(urls.history),
  restore: (revision: number | null, segment?: number) =>
    send<Changes>("POST", urls.restore, { revision, segment }),
  finish: () => send<Progress>("POST", urls.finish),
  holds: () => getJson<{ results: Hold[]; if_finished: Reason[] }>(urls.holds),
  remark: (segment: number, text: string) =>
    send<Hold>("PUT", holdUrl("remark"), { segment, text }),
  release: (comments: object) => send("POST", holdUrl("release"), comments),
  giveBack: (comments: object) => send("POST", holdUrl("return"), comments),
  releases: async () => (await getJson<{ results: Release[] }>(urls.releases)).results,
  reject: (rejection: object) => send("POST", urls.reject, rejection),
  reopen: () => send("POST", urls.reopen),
  next: () =>
    send<{ url: string | null }>("POST", urls.next, {
      after: page.conversation.id,
      held: page.is_ruling,
    }),
  copy: () => send<{ text: string }>("POST", urls.copy),
  questions: async () => (await getJson<{ results: Question[] }>(urls.questions)).results,
  ask: (id: number, question: object) => send("POST", segmentUrl(id, "questions"), question),
  answer: (id: number, answer: object) => send("PUT", `/api/v1/questions/${id}/answer/`, answer),
  complete: (prefix: string) =>
    send<{ terms: { text: string; group: string }[] }>("POST", urls.complete, { prefix }),
  saveExpansions: (expansions: Record<string, string>) =>
    send<Pick<PageData, "expansions">>("PUT", urls.expansions, { expansions }),
};
