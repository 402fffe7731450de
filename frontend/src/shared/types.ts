/** What the API gives, as far as the pages use it. Times are seconds. */

export const SEVERITIES = ["critical", "major", "minor"] as const;
export type Severity = (typeof SEVERITIES)[number];

export type Decision = "keep" | "cant_tell";

export interface Word {
  id: number;
  text: string;
  start: number | null;
  end: number | null;
  edited: boolean;
  /** Null until it is checked, and under a model that scores only whole segments. */
  p_error?: number | null;
}

export interface Flag {
  id: number;
  first_word: number;
  /** 0 marks missing speech before `first_word`. */
  word_count: number;
  severity: Severity;
  group: string | null;
  reason: string;
  suggestions: string[];
  verdict: Decision | null;
  /** What must have been played. */
  start: number | null;
  end: number | null;
  /** One drug is suggested in the place of another, or several are suggested. */
  look_alike: boolean;
  /** Raised on a person's edit. */
  rechecked: boolean;
}

/** Words in which a medical error is possible, but too unlikely for a flag. */
export interface Doubt {
  first_word: number;
  word_count: number;
  verdict: Decision | null;
}

export interface Term extends Doubt {
  kind: "drug" | "dose" | "allergy" | "term";
  group: string;
}

/** A place in a held text for a QA lead to rule on. The verdict is the lead's. */
export interface Point extends Doubt {
  kind: "open" | "kept" | "unclear" | "changed" | "corrected";
  severity: Severity | null;
  group: string | null;
  flag: number | null;
  /** The engine's words, where they were changed. */
  original: string | null;
  start: number | null;
  end: number | null;
}

export interface Segment {
  id: number;
  version: number;
  /** Grows with any change, so the copy with the lower one is the older. */
  stamp: number;
  speaker: string | null;
  start: number | null;
  end: number | null;
  text: string;
  words: Word[];
  flags: Flag[];
  terms: Term[];
  doubts: Doubt[];
  points?: Point[];
  rechecking: boolean;
  confirmed: boolean;
}

export interface Changes {
  segments: Segment[];
  /** Every segment's id, when the cuts have changed. */
  order: number[] | null;
}

export interface Accuracy {
  value: number;
  low: number;
  high: number;
}

export interface Result {
  /** From where to ask for later changes. */
  cursor: number;
  warnings: { code: string; message: string }[];
  /** Of the transcript as it arrived, from 0 to 1. */
  estimated_accuracy: Accuracy | null;
  segments: Segment[];
}

export interface Progress {
  id: number;
  status: "queued" | "checking" | "ready" | "in_review" | "held" | "done" | "failed";
  status_label: string;
  error: string | null;
  progress: number;
  audio_ready: boolean;
  audio_expired_at: string | null;
  awaits_draft: boolean;
  duration: number | null;
  heard_percent: number;
}

export function isPending({ status }: Progress): boolean {
  return status === "queued" || status === "checking";
}
