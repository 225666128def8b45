import type { Palette } from "../../ui/palette";
import type { ShownMap } from "../../view/pictures";
import type { Sheet } from "../../view/sheet";
import { between, type Camera, confined, limitedPitch, overview, type Point, zoomed } from "./camera";
import { Painter } from "./Painter";
import { rowPitch, type Screen } from "./placement";
import type { Scene } from "./scene";

/** In this time the camera covers two thirds of the way that it has left. */
const EASING_MS = 70;
const REST_MS = 120;

/** Moves the camera over a scene and draws it, at most once a frame. No component renders while it moves. */
export class Viewer implements ShownMap {
  private painter: Painter | undefined;
  private stage: { scene: Scene; screen: Screen } | undefined;
  private camera: Camera = { x: 0, y: 0, pitch: 1 };
  private target = this.camera;
  /** The target's pitch before rounding, so that the small steps of a touchpad add up. */
  private wanted = 1;
  private pointed: string | null = null;
  private request = 0;
  private drawnAt = 0;
  private restTimer: ReturnType<typeof setTimeout> | undefined;
  private isMoving = false;
  private isHeld = false;

  /** `onRest` gets the camera when it has come to rest, and null when it starts to move. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly onRest: (camera: Camera | null) => void,
  ) {}

  get goal(): Camera {
    return this.target;
  }

  get isZoomed(): boolean {
    return (
      this.stage !== undefined && this.target.pitch > overview(this.stage.scene.placement, this.stage.screen).pitch
    );
  }

  show(scene: Scene, screen: Screen, palette: Palette, pointed: string | null): void {
    const context = this.canvas.getContext("2d", { alpha: false });
    if (context && this.painter?.palette !== palette) this.painter = new Painter(context, palette);
    [this.stage, this.pointed] = [{ scene, screen }, pointed];
    this.draw();
  }

  jumpTo(camera: Camera): void {
    this.camera = this.target = camera;
    this.wanted = camera.pitch;
    this.draw();
    if (!this.isMoving) this.onRest(camera);
  }

  /** Without a camera, to the whole map. */
  flyTo(camera?: Camera): void {
    if (!this.stage) return;
    const { scene, screen } = this.stage;
    const to = camera ?? overview(scene.placement, screen);
    this.wanted = limitedPitch(to.pitch, scene.placement, screen);
    this.move({ ...to, pitch: Math.round(this.wanted) });
  }

  zoomBy(factor: number, point?: Point): void {
    if (!this.stage) return;
    const { scene, screen } = this.stage;
    this.wanted = limitedPitch(this.wanted * factor, scene.placement, screen);
    const middle = { x: screen.width / 2, y: screen.height / 2 };
    this.move(zoomed(point ? this.camera : this.target, Math.round(this.wanted), point ?? middle, screen));
  }

  /** In device pixels. The map follows a pointer at once, and a key by easing. */
  panBy({ x, y }: Point, isEased = false): void {
    if (!this.stage) return;
    const shifted = (from: Camera) => ({ ...from, x: from.x - x / from.pitch, y: from.y - y / rowPitch(from.pitch) });
    if (!isEased) this.camera = confined(shifted(this.camera), this.stage.scene.placement, this.stage.screen);
    this.move(shifted(this.target));
  }

  /** A map that is being dragged does not come to rest, however slowly the hand moves. */
  hold(isHeld: boolean): void {
    this.isHeld = isHeld;
    if (this.isMoving) this.draw();
  }

  drawOn(sheet: Sheet): void {
    if (!this.stage || !this.painter) return;
    new Painter(sheet, this.painter.palette).paint(this.stage.scene, this.camera, this.stage.screen);
  }

  stop(): void {
    cancelAnimationFrame(this.request);
    clearTimeout(this.restTimer);
  }

  private move(target: Camera): void {
    if (!this.stage) return;
    this.target = confined(target, this.stage.scene.placement, this.stage.screen);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.camera = this.target;
    if (!this.isMoving) this.onRest(null);
    this.isMoving = true;
    clearTimeout(this.restTimer);
    this.restTimer = undefined;
    this.draw();
  }

  draw(): void {
    this.request ||= requestAnimationFrame((time) => this.frame(time));
  }

  private frame(time: number): void {
    this.request = 0;
    if (!this.stage) return;
    const { scene, screen } = this.stage;
    const elapsed = time - this.drawnAt > 4 * EASING_MS && this.camera !== this.target ? 16 : time - this.drawnAt;
    this.drawnAt = time;
    const next = between(this.camera, this.target, 1 - Math.exp(-elapsed / EASING_MS));
    const { x, y, pitch } = this.target;
    const left = Math.hypot(x - next.x, y - next.y) * pitch + Math.abs(Math.log(pitch / next.pitch)) * screen.width;
    this.camera = left < 2 ? this.target : next;
    if (this.canvas.width !== screen.width) this.canvas.width = screen.width;
    if (this.canvas.height !== screen.height) this.canvas.height = screen.height;
    this.painter?.paint(scene, this.camera, screen, this.pointed);
    if (this.camera !== this.target) this.draw();
    else if (this.isMoving && !this.isHeld) this.restTimer ??= setTimeout(() => this.rest(), REST_MS);
  }

  private rest(): void {
    [this.isMoving, this.restTimer] = [false, undefined];
    this.onRest(this.camera);
  }
}
