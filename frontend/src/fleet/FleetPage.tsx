import "./fleet.css";

import { useContext, useMemo, useRef, useState } from "preact/hooks";

import type { Look } from "../api/types";
import { useThrottled } from "../live/useThrottled";
import { setParams, useLocation } from "../routing/location";
import { Moment } from "../time/Moment";
import { ShownMoment } from "../time/shown";
import { ColourSwitch } from "../ui/ColourSwitch";
import { formatNumber, plural } from "../ui/format";
import { ParamSwitch, useChoice } from "../ui/ParamChoice";
import type { ShownMap } from "../view/pictures";
import { SaveMap } from "../view/SaveMap";
import { groupByCode } from "./attention";
import type { Fleet } from "./fleet";
import { FleetLegend } from "./FleetLegend";
import { FleetTable } from "./FleetTable";
import { BY_MANAGER, BY_NOTHING, labelKeys, usualGrouping } from "./grouping";
import { FleetMap } from "./map/FleetMap";
import { FLEET_MODES } from "./map/tones";
import { MatchList } from "./MatchList";
import { NeedsAttention } from "./NeedsAttention";
import { colourOwners, type OwnerColours } from "./owners";
import { type Matches, podWords, searchFleet } from "./search";
import { wordsOf } from "./selector";
import { StatTiles } from "./StatTiles";
import { useLook } from "./useLook";

const FORMS = ["map", "table"] as const;
/** The map shows each change at once. What sums up the fleet waits this long for each thousand nodes. */
const SUMMING_MS = 200;

export function FleetPage({ fleet, onLook }: { fleet: Fleet; onLook: (look: Look) => void }) {
  const params = useLocation().searchParams;
  const at = useContext(ShownMoment);
  const form = useChoice("show", FORMS);
  const summed = useThrottled(fleet, at === null ? (SUMMING_MS * fleet.nodes.size) / 1000 : 0);
  const { nodes, keys, concerns, simulated, isManaged } = useMemo(() => survey(summed.nodes), [summed.nodes]);
  // Without a CPU manager anywhere, every tile would be one flat colour.
  const mode = FLEET_MODES.find((known) => known === params.get("colour")) ?? (isManaged ? "role" : "load");
  const groupBy = params.get("group") ?? usualGrouping(keys);
  const isMixed = simulated > 0 && simulated < nodes.length;

  const card = useRef<HTMLElement>(null);
  const shown = useRef<ShownMap>();
  const colours = useRef<OwnerColours>(new Map());
  const owners = useMemo(
    () => (mode === "owner" ? (colours.current = colourOwners(nodes, colours.current)) : null),
    [mode, nodes],
  );
  const query = params.get("q")?.trim() ?? "";
  const words = useWords(query);
  const matches = useMatches(summed, words);
  const [inView, setInView] = useState<string[]>([]);
  const examples = concerns.flatMap((concern) => concern.nodes[0]?.name ?? []);
  const levels = mode === "load" && form === "map";
  useLook(at === null ? { detail: [...inView, ...examples], levels, search: podWords(words) } : NOTHING, onLook);

  return (
    <div class="page fleet">
      <div class="wide">
        <StatTiles nodes={nodes} fleet={summed} />
      </div>
      <section ref={card} class="card" aria-label="Nodes">
        <div class="toolbar">
          <div class="fleet-title">
            <h1>
              {plural(nodes.length, "node")}
              {at !== null && (
                <span class="as-of">
                  {" "}
                  at <Moment at={at} />
                </span>
              )}
            </h1>
            {simulated > 0 && (
              <span class="badge simulated" title="These are not real machines.">
                {isMixed ? `${formatNumber(simulated)} simulated` : "Simulated fleet"}
              </span>
            )}
          </div>
          {form === "map" && (
            <ColourSwitch modes={FLEET_MODES} value={mode} onChange={(colour) => setParams({ colour })} />
          )}
          <label class="param-field">
            Group by
            <select value={groupBy} onChange={(event) => setParams({ group: event.currentTarget.value, view: null })}>
              <option value={BY_NOTHING}>nothing</option>
              <option value={BY_MANAGER}>manager</option>
              {[...new Set([...keys, groupBy])].map((key) => key[0] !== "." && <option key={key}>{key}</option>)}
            </select>
          </label>
          <ParamSwitch name="show" label="Show as" choices={FORMS} />
          {form === "map" && (
            <SaveMap
              name="fleet"
              caption={`${plural(nodes.length, "node")}, coloured by ${mode}${query && `, searched for ${query}`}`}
              simulated={simulated > 0}
              source={() => shown.current}
              legend={() => card.current?.querySelector(".legend") ?? null}
            />
          )}
        </div>
        {at !== null && levels && (
          <p class="notice">The fleet’s map has no past load. Open a node to see its load at this moment.</p>
        )}
        {form === "table" ? (
          <FleetTable nodes={nodes} means={summed.means} matches={matches} groupBy={groupBy} />
        ) : (
          <>
            <FleetMap
              {...{ fleet, mode, owners, matches, isMixed, groupBy, shown }}
              members={summed.nodes}
              onDetail={setInView}
            />
            <FleetLegend {...{ nodes, mode, owners, isMixed }} />
          </>
        )}
      </section>
      <aside class="stack">
        {matches && <MatchList query={query} matches={matches} nodes={summed.nodes} />}
        <NeedsAttention nodes={nodes} groups={concerns} details={summed.details} />
      </aside>
    </div>
  );
}

const NOTHING: Look = { detail: [], levels: false, search: [] };

function survey(byName: Fleet["nodes"]) {
  const nodes = [...byName.values()];
  return {
    nodes,
    keys: labelKeys(nodes),
    concerns: groupByCode(nodes),
    simulated: nodes.filter((node) => node.simulated).length,
    isManaged: nodes.some((node) => node.managers.length > 0),
  };
}

/** In the component it would keep the whole fleet of the render in which the query last changed. */
function useWords(query: string): string[] {
  return useMemo(() => wordsOf(query), [query]);
}

/** Null without a search. While the dashboard looks for the pods, the last answer stands. */
function useMatches({ nodes, details, found }: Fleet, words: string[]): Matches | null {
  const last = useRef<Matches | null>(null);
  return (last.current = useMemo(
    () => (words.length ? (searchFleet({ nodes, details, found }, words) ?? last.current) : null),
    [nodes, details, found, words],
  ));
}
