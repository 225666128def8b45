import type { NodeMap, Shape } from "../../api/types";
import { alarmRank } from "../../findings/findings";
import type { Palette } from "../../ui/palette";
import { scratchContext, type Sheet } from "../../view/sheet";
import type { FleetNode } from "../fleet";
import { type Camera, type Tile, tilesInView } from "./camera";
import { drawCard, radiusOf } from "./cards";
import { drawCells, drawFrames, isNear } from "./cells";
import { type Geometry, geometryOf } from "./geometry";
import { type Colours, coloursOf, type Inks, inksOf } from "./inks";
import { drawHeadings, drawPinnedNames } from "./headings";
import { markOf, Pen, type TileMark } from "./pen";
import type { Screen } from "./placement";
import { planOf } from "./plan";
import { Raster, type Stamp, stampOf } from "./Raster";
import { isDimmed, type Scene } from "./scene";
import { type TileParts, tileParts } from "./tile";
import { type Colouring, tonesOf } from "./tones";

/** More matches than this stand out well enough by their colour, and rings would hide them. */
const MOST_RINGED = 150;

type Coloured = Colouring & Colours;

/** Draws a scene on a sheet. It needs no element and no events, so it can draw a picture to be saved as well. */
export class Painter {
  private readonly pen: Pen;
  private readonly inks: Inks;
  private raster: Raster | undefined;
  private readonly colours = new WeakMap<FleetNode, Coloured>();
  private readonly sprites = new Map<string, ImageData>();
  /** For one zoom and one width of the screen. */
  private shapes = { key: "", drawn: new Map<Shape["groups"], { geometry: Geometry; stamp: Stamp | null }>() };

  constructor(
    private readonly context: Sheet,
    readonly palette: Palette,
  ) {
    this.pen = new Pen(context, palette);
    this.inks = inksOf(palette);
  }

  /** `pointed` gets a ring. */
  paint(scene: Scene, camera: Camera, screen: Screen, pointed: string | null = null): void {
    const parts = tileParts(camera.pitch, screen.ratio);
    const key = [parts.width, parts.height, parts.body.height, parts.body.labels, screen.width].join();
    if (this.shapes.key !== key) this.shapes = { key, drawn: new Map() };
    const tiles = tilesInView(scene.placement.blocks, camera, screen);
    const maps = () => tiles.flatMap(({ name }) => scene.fleet.nodes.get(name)?.map ?? []);
    if (parts.foot && maps().every((map) => !this.drawn(map, parts, screen.width).stamp)) {
      this.pen.box(0, 0, screen.width, screen.height, 0, this.palette("surface"));
    } else {
      this.context.putImageData(this.rasterise(scene, tiles, parts, screen), 0, 0);
    }
    for (const tile of parts.isCard ? tiles : []) this.drawOver(scene, tile, parts, screen);
    this.pen.flush();
    const isRinged = !parts.isCard && scene.matches && scene.matches.size <= MOST_RINGED;
    for (const tile of tiles) {
      if (tile.name === pointed) this.ring(tile, parts, "text");
      else if (isRinged && scene.matches?.has(tile.name)) this.ring(tile, parts, "accent");
    }
    const isClose = parts.body.labels === 1;
    drawHeadings(this.pen, scene, camera, screen, !isClose);
    if (isClose) drawPinnedNames(this.pen, scene, tiles, parts, screen);
    this.pen.flush();
  }

  private rasterise(scene: Scene, tiles: Tile[], parts: TileParts, { width, height, ratio }: Screen): ImageData {
    if (this.raster?.image.width !== width || this.raster.image.height !== height) {
      this.raster = new Raster(new ImageData(width, height));
    }
    const { raster, inks } = this;
    const marked: [Tile, TileMark][] = [];
    const tick = Math.round(Math.max(2 * ratio, parts.width / 12));
    raster.clear(inks.surface);
    for (const tile of tiles) {
      const node = scene.fleet.nodes.get(tile.name);
      if (!node) continue;
      const { x, y } = tile;
      const stamp = node.map && this.drawn(node.map, parts, width).stamp;
      const isCovered = stamp && stamp.area >= parts.width * parts.height;
      if (!parts.isCard && !isCovered) raster.rectangle(x, y, parts.width, parts.height, inks.sunken);
      if (node.map && stamp) {
        const coloured = this.coloured(scene, node, node.map);
        raster.cells(x + parts.body.x, y + parts.body.y, stamp, coloured, inks.surface);
        if (parts.isDistant) raster.soften(x, y, parts.width, parts.height, coloured.mean);
      }
      if (parts.foot || isDimmed(scene, node)) continue;
      if (scene.isMixed && node.simulated) raster.rectangle(x, y + parts.height - tick, tick, tick, inks.simulated);
      // From far a note gets no mark.
      const mark = parts.isCard || node.in_gap || alarmRank(node.severity) ? markOf(node) : null;
      if (mark) marked.push([tile, mark]);
    }
    const size = Math.round(Math.max(9 * ratio, Math.min(13 * ratio, 7 * ratio + parts.width * 0.07)));
    for (const [{ x, y }, mark] of marked) {
      const sprite = this.sprite(mark, size);
      const inset = parts.isCard ? 0 : -2 * ratio;
      raster.sprite(
        Math.round(x + parts.width - sprite.width - inset),
        Math.round(y + parts.height - sprite.height - inset),
        sprite,
      );
    }
    return raster.image;
  }

  private drawOver(scene: Scene, tile: Tile, parts: TileParts, screen: Screen): void {
    const node = scene.fleet.nodes.get(tile.name);
    if (!node) return;
    const drawn = node.map && this.drawn(node.map, parts, screen.width);
    if (node.map && drawn && !drawn.stamp) {
      const { geometry } = drawn;
      const corner = { x: tile.x + parts.body.x, y: tile.y + parts.body.y };
      drawFrames(this.pen, geometry, corner, screen.ratio, parts.body.labels === 1);
      drawCells(
        this.pen,
        this.inks,
        scene,
        { node, geometry, corner, tones: this.coloured(scene, node, node.map).tones },
        screen,
      );
    }
    drawCard(this.pen, scene, node, tile, parts);
  }

  private ring({ x, y }: Tile, parts: TileParts, colour: string): void {
    const line = Math.round(parts.ratio * (parts.isCard ? 2 : 1.5));
    const out = parts.isCard ? 0 : line + 1;
    const radius = Math.max(2 * line, radiusOf(parts));
    this.pen.border(
      x - out,
      y - out,
      parts.width + 2 * out,
      parts.height + 2 * out,
      radius,
      this.palette(colour),
      line,
    );
  }

  private drawn(map: NodeMap, parts: TileParts, stride: number): { geometry: Geometry; stamp: Stamp | null } {
    let drawn = this.shapes.drawn.get(map.groups);
    if (!drawn) {
      const geometry = geometryOf(planOf(map), parts.body);
      drawn = { geometry, stamp: isNear(geometry, parts.ratio) ? null : stampOf(geometry.cells, stride) };
      this.shapes.drawn.set(map.groups, drawn);
    }
    return drawn;
  }

  private coloured({ mode, owners, matches, fleet }: Scene, node: FleetNode, map: NodeMap): Coloured {
    const load = mode === "load" ? (fleet.levels.get(node.name) ?? fleet.means.get(node.name) ?? null) : null;
    const lit = matches ? (matches.get(node.name)?.cpus ?? null) : "";
    const old = this.colours.get(node);
    if (old?.mode === mode && old.owners === owners && old.load === load && old.lit === lit) return old;
    const tones = tonesOf(node, map, { mode, owners, load, lit });
    const coloured = { mode, owners, load, lit, ...coloursOf(tones, this.inks) };
    this.colours.set(node, coloured);
    return coloured;
  }

  private sprite(mark: TileMark, size: number): ImageData {
    const key = `${mark} ${size}`;
    let sprite = this.sprites.get(key);
    if (!sprite) {
      const rim = Math.ceil(size / 8);
      const context = scratchContext(size + 2 * rim);
      new Pen(context, this.palette).mark(mark, rim, rim, size);
      this.sprites.set(key, (sprite = context.getImageData(0, 0, size + 2 * rim, size + 2 * rim)));
    }
    return sprite;
  }
}
