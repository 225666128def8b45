import type { Frame, Look, Subscription } from "../api/types";
import { backoffMs } from "./backoff";
import { dashboardTime, setDashboardTime } from "./clock";

const SILENCE_MS = 15_000;

/** `heardAt` is the time of the last frame, or null if there has been none. */
export type Connection = { state: "connecting" | "live" } | { state: "lost"; heardAt: number | null };

/** The dashboard's WebSocket: it follows one subscription at a time and reconnects until it is stopped. */
export class Feed {
  private socket: WebSocket | null = null;
  private follower: { subscription: Subscription; onFrame: (frame: Frame) => void } | null = null;
  /** While there is a socket this watches for silence; otherwise it waits to reconnect. */
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private lastNumber = 0;
  private heardAt: number | null = null;

  /** `onConnection` hears of every failed attempt, not only the first. */
  constructor(private readonly onConnection: (connection: Connection) => void) {}

  connect(): void {
    this.stop();
    const url = new URL("ws/v1/live/", document.baseURI);
    url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
    const socket = (this.socket = new WebSocket(url));
    // A page that follows nothing would otherwise wait for the first heartbeat.
    socket.onopen = () => (this.follower ? this.subscribe() : this.onConnection({ state: "live" }));
    socket.onmessage = (event: MessageEvent<string>) => this.receive(JSON.parse(event.data) as Frame);
    socket.onclose = () => this.lose();
    this.lastNumber = 0;
    this.watchForSilence();
  }

  stop(): void {
    clearTimeout(this.timer);
    if (!this.socket) return;
    // A dead peer never answers a close, so do not wait to hear from this socket again.
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }

  /** Replaces the subscription. Frames of the previous one may still be on their way. */
  follow(subscription: Subscription, onFrame: (frame: Frame) => void): () => void {
    const follower = (this.follower = { subscription, onFrame });
    this.subscribe();
    return () => {
      if (this.follower === follower) this.follower = null;
    };
  }

  /** Changes what is wanted of the map, without a new snapshot. */
  look(look: Look): void {
    if (this.follower?.subscription.subscribe !== "map") return;
    this.follower.subscription = { subscribe: "map", ...look };
    this.subscribe({ keep: true });
  }

  private subscribe(options = {}): void {
    if (this.follower && this.socket?.readyState === WebSocket.OPEN) {
      this.socket.send(JSON.stringify({ ...this.follower.subscription, ...options }));
    }
  }

  private receive(frame: Frame): void {
    setDashboardTime(frame.now);
    this.heardAt = dashboardTime();
    this.watchForSilence();
    if (this.lastNumber === 0) {
      this.failures = 0;
      this.onConnection({ state: "live" });
    } else if (frame.number !== this.lastNumber + 1) {
      // A change was missed. Subscribing again brings a snapshot.
      this.subscribe();
    }
    this.lastNumber = frame.number;
    this.follower?.onFrame(frame);
  }

  private watchForSilence(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), SILENCE_MS);
  }

  private lose(): void {
    this.stop();
    this.timer = setTimeout(() => this.connect(), backoffMs(this.failures++));
    this.onConnection({ state: "lost", heardAt: this.heardAt });
  }
}
