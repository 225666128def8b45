import { useContext, useState } from "preact/hooks";

import { dashboardTime } from "../live/clock";
import { formatMoment, rfc3339 } from "../time/moments";
import { ShownMoment } from "../time/shown";
import { download, mapAsPng, mapAsSvg, rasterise, type ShownMap } from "./pictures";

interface Subject {
  /** Begins the file's name. */
  name: string;
  simulated: boolean;
}

interface CanvasProps extends Subject {
  caption: string;
  source: () => ShownMap | undefined;
  legend?: () => Element | null;
}

/** Saves a map that is drawn on a canvas. */
export function SaveMap({ caption, source, legend, ...subject }: CanvasProps) {
  const saved = (format: typeof mapAsPng | typeof mapAsSvg) => async (at: number) => {
    const map = source();
    if (!map) throw new Error("There is no map on the page.");
    const title = [subject.simulated && "Simulated", caption, formatMoment(at, true)].filter(Boolean).join(" · ");
    return format(map, title, legend?.());
  };
  return <SaveAs {...subject} formats={{ SVG: saved(mapAsSvg), PNG: saved(mapAsPng) }} />;
}

/** Saves a picture that the dashboard draws and labels. */
export function SaveDrawing({ fetchSvg, ...subject }: Subject & { fetchSvg: () => Promise<string> }) {
  const SVG = async () => new Blob([await fetchSvg()], { type: "image/svg+xml" });
  const PNG = async () => rasterise(await fetchSvg());
  return <SaveAs {...subject} formats={{ SVG, PNG }} />;
}

function SaveAs({ name, simulated, formats }: Subject & { formats: Record<string, (at: number) => Promise<Blob>> }) {
  const shown = useContext(ShownMoment);
  const [problem, setProblem] = useState<string | null>(null);

  function save(format: string, make: (at: number) => Promise<Blob>) {
    const at = shown ?? dashboardTime();
    const time = rfc3339(at).replace(/[-:]|\.\d+/g, "");
    setProblem(null);
    make(at).then(
      (content) => download(`${name}${simulated ? "-simulated" : ""}-${time}.${format.toLowerCase()}`, content),
      (error: unknown) => setProblem((error as Error).message),
    );
  }

  return (
    <span class="save-map">
      Save as
      {Object.entries(formats).map(([format, make]) => (
        <button
          key={format}
          type="button"
          class="text-button"
          aria-label={`Save as ${format}`}
          onClick={() => save(format, make)}
        >
          {format}
        </button>
      ))}
      {problem && <span role="alert">Not saved. {problem}</span>}
    </span>
  );
}
