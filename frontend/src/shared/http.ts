import { turnedAway } from "../session/signals";
import type { Progress, Segment } from "./types";

export const POLL_MS = 1000;

export interface Problem {
  detail: string;
  code?: string;
  fields?: Record<string, string[]>;
  segment?: Segment;
}

/** A request that failed. Its status is 0 when no answer came. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.detail);
  }

  get signedOut(): boolean {
    return this.status === 401 || this.status === 403;
  }

  get worthRetrying(): boolean {
    return this.signedOut || [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export function failure(status: number, body: Problem | null): RequestError {
  if (status === 401 || body?.code === "other_user") turnedAway.send();
  const detail = status
    ? `The server answered with error ${status}.`
    : "The server is out of reach.";
  return new RequestError(status, body?.detail ? body : { detail });
}

export async function request<Body>(
  url: string,
  init: RequestInit,
  read: (response: Response) => Promise<Body>,
): Promise<Body> {
  let response: Response;
  try {
    response = await fetch(url, init);
    if (response.ok) return await read(response);
  } catch {
    throw failure(0, null);
  }
  throw failure(response.status, await response.json().catch(() => null));
}

export function getJson<Body>(url: string): Promise<Body> {
  return request(url, {}, (response) => response.json());
}

export async function getBytes(url: string): Promise<Uint8Array> {
  return new Uint8Array(await request(url, {}, (response) => response.arrayBuffer()));
}

export async function getProgress(url: string): Promise<Progress[]> {
  return (await getJson<{ results: Progress[] }>(url)).results;
}

/** For a `catch`: passes a failed request on, and lets a bug surface. */
export function requestError(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  throw error;
}

/** For a `catch`: passes a refusal on, and throws a failure that another try may get past. */
export function clearAnswer(error: unknown): RequestError {
  const failed = requestError(error);
  if (failed.worthRetrying) throw failed;
  return failed;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
