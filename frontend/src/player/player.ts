import { Signal } from "../shared/signal";
import { Booster } from "./booster";
import { FASTEST, type SettingsStore, SLOWEST } from "./settings";
import { clamp, type Span } from "./spans";
import { Turn } from "./turn";

const LEAD_IN_SECONDS = 1.5;
const TAIL_SECONDS = 0.7;
const NUDGE_SECONDS = 0.0001;
const SLOW_SHARE = 0.65;
export const STEP_SECONDS = 3;

/** The page's one audio element. It stops when another tab plays, so two streams never mix. */
export class Player {
  /** The position in seconds: on every frame while playing, and after every seek. */
  readonly moved = new Signal<number>();
  /** Comes just before the move that a seek makes. */
  readonly jumped = new Signal();
  readonly toggled = new Signal<boolean>();
  readonly failed = new Signal();
  /** Each stretch that has just been played aloud. */
  readonly sounded = new Signal<Span>();
  duration = 0;
  private readonly booster: Booster;
  private stopAt = Infinity;
  private slowly = false;
  private playedSinceSeek = false;
  /** Where the sound had got to when it was last looked at, or null if it was not audible. */
  private audibleAt: number | null = null;
  private frame = 0;

  constructor(
    readonly audio: HTMLAudioElement,
    private readonly settings: SettingsStore,
  ) {
    this.booster = new Booster(audio);
    const turn = new Turn("sound");
    turn.lost.listen(() => this.pause());
    settings.changed.listen(() => this.playing && this.tune());
    audio.addEventListener("play", () => {
      turn.take();
      this.playedSinceSeek = true;
      this.toggled.send(true);
      this.follow();
    });
    audio.addEventListener("pause", () => {
      this.report();
      this.toggled.send(false);
    });
    audio.addEventListener("error", () => {
      this.pause();
      this.failed.send();
    });
    // The browser's own media controls can seek too.
    audio.addEventListener("seeking", () => this.restartCount());
    // A hidden tab draws no frames, but still gets these events.
    for (const event of ["timeupdate", "volumechange", "ratechange"]) {
      audio.addEventListener(event, () => this.report());
    }
  }

  get playing(): boolean {
    return !this.audio.paused;
  }

  /** Whether the position belongs to a short passage that was asked for. */
  get inPassage(): boolean {
    return this.stopAt !== Infinity;
  }

  get time(): number {
    return this.audio.currentTime;
  }

  load(url: string, duration: number): void {
    this.duration = duration;
    this.audio.src = url;
  }

  pause(): void {
    this.audio.pause();
  }

  /** Plays on. After a pause it steps back first, so that no word is cut in two. */
  resume(): void {
    const { stepBack } = this.settings.values;
    const interrupted = this.playedSinceSeek && !this.playing && !this.audio.ended;
    if (interrupted && stepBack) this.seek(this.time - stepBack);
    this.play(Infinity, false);
  }

  toggle(): void {
    if (this.playing) this.pause();
    else this.resume();
  }

  step(direction: 1 | -1): void {
    this.seek(this.time + direction * STEP_SECONDS);
  }

  seek(time: number): void {
    this.moveTo(time);
    this.announceJump();
  }

  /** Listeners are told last: they need to know whether this is a passage, and they take time. */
  playFrom(time: number, stopAt = Infinity, slowly = false): void {
    this.moveTo(time);
    this.play(stopAt, slowly);
    this.announceJump();
  }

  /** Plays a few words with enough around them to make sense of them, then stops. */
  playAround({ start, end }: Span, { slowly = false } = {}): void {
    this.playFrom(start - LEAD_IN_SECONDS, end + TAIL_SECONDS, slowly);
  }

  private moveTo(time: number): void {
    this.count();
    // Chromium can stall for good when told to go back to where an unfinished seek is heading.
    const nudge = this.audio.seeking ? NUDGE_SECONDS : 0;
    this.audio.currentTime = clamp(time, 0, this.duration) + nudge;
    this.restartCount();
    this.playedSinceSeek = this.playing;
    this.stopAt = Infinity;
    this.slowly = false;
    this.setRate();
  }

  private announceJump(): void {
    this.jumped.send();
    this.moved.send(this.time);
  }

  private play(stopAt: number, slowly: boolean): void {
    if (!this.audio.src) return;
    if (this.audio.error) this.reload();
    this.stopAt = stopAt;
    this.slowly = slowly;
    this.tune();
    this.count();
    this.audio.play().catch((error: DOMException) => {
      // A pause that comes before the sound starts aborts it, which is what was asked for.
      if (error.name !== "AbortError") this.failed.send();
    });
  }

  private tune(): void {
    this.setRate();
    this.booster.amplify(this.settings.values.boost);
  }

  private setRate(): void {
    const { speed } = this.settings.values;
    const slow = Math.max(SLOWEST, Math.min(speed, 1) * SLOW_SHARE);
    this.audio.playbackRate = this.slowly ? slow : speed;
  }

  private reload(): void {
    const { time } = this;
    this.audio.load();
    this.audio.currentTime = time;
    this.restartCount();
  }

  private follow(): void {
    cancelAnimationFrame(this.frame);
    this.report();
    if (this.playing) this.frame = requestAnimationFrame(() => this.follow());
  }

  private report(): void {
    this.count();
    if (this.time >= this.stopAt) this.pause();
    this.moved.send(this.time);
  }

  private count(): void {
    const start = this.audibleAt;
    this.restartCount();
    const end = this.audibleAt;
    if (start === null || end === null || end <= start || this.audio.seeking) return;
    this.sounded.send({ start, end });
  }

  private restartCount(): void {
    const { muted, volume, playbackRate } = this.audio;
    // A browser extension can set a speed at which nobody follows speech.
    const audible = !muted && volume > 0 && playbackRate <= FASTEST && !this.booster.blocksSound;
    this.audibleAt = audible ? this.time : null;
  }
}
