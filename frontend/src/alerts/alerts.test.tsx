import { render, screen } from "@testing-library/preact";
import { expect, test, vi } from "vitest";

import type { AlertingStatus, Rule } from "../api/alerting";
import { AlertCount } from "./AlertCount";
import { AlertingSection } from "./AlertingSection";
import { readDuration, writeDuration } from "./durations";
import { draftOf, fieldsOf } from "./rules";
import { readMatchers } from "./SilenceForms";
import { AlertingStatusProvider } from "./status";

test.each([
  ["0", 0],
  ["0s", 0],
  ["90s", 90],
  [" 5 Min ", 300],
  ["1h30m", 5400],
  ["1.5h", 5400],
  ["2 days 1 hour", 176_400],
])("the duration %j is %d s, and survives being written", (text, seconds) => {
  expect(readDuration("for", text)).toBe(seconds);
  expect(readDuration("for", writeDuration(seconds))).toBe(seconds);
});

test.each(["", "5", "-5m", "5ms", "1 month", "1h soon", "1,5h"])("%j is refused as a duration", (text) => {
  expect(() => readDuration("for", text)).toThrow("for: Give a number and a unit");
});

test("a silence's labels are read as people type them", () => {
  expect(readMatchers(' node = edge-07 ,alertname="Full, again", group=rack=r1,')).toEqual({
    node: "edge-07",
    alertname: "Full, again",
    group: "rack=r1",
  });
  expect(readMatchers(" ")).toEqual({});
  expect(() => readMatchers("edge-07")).toThrow("name=value");
  expect(() => readMatchers("node=a, node=b")).toThrow("Give node once");
});

const UNSET = Object.fromEntries(
  "codes min_severity below below_percent pods size within_seconds per group_by severity selector manager pool namespace"
    .split(" ")
    .map((field) => [field, null]),
);

test.each<Partial<Rule>>([
  { condition: "finding", codes: ["node-silent"], selector: "pool=ran", namespace: "ran" },
  { condition: "finding", min_severity: "critical", manager: "dra", enabled: false },
  { condition: "free_cpus", below: 7, per: "pool", pool: "allocatable", severity: "info" },
  { condition: "free_cpus", below_percent: 12.5, per: "group", group_by: "zone", severity: "critical" },
  { condition: "room", pods: 3, size: 8, per: "node", severity: "warning", for_seconds: 61 },
  { condition: "exhaustion", within_seconds: 90_000, per: "group", severity: "warning", repeat_seconds: 0 },
])("saving the rule %j untouched changes nothing", (own) => {
  const rule = { ...UNSET, name: "A", enabled: true, receivers: ["B"], for_seconds: 0, repeat_seconds: 60, ...own };
  expect(fieldsOf(draftOf(rule as Rule))).toEqual(rule);
});

const HEALTHY: AlertingStatus = {
  runs_in: "serve",
  evaluated_at: new Date().toISOString(),
  late: false,
  pending: 2,
  firing: 1,
  unattended: 0,
  waiting_deliveries: 0,
  oldest_waiting_at: null,
  failed_deliveries: 0,
  unheard_rules: [],
  file_problem: null,
  problems: [],
  heartbeat: null,
};

function show(changes: Partial<AlertingStatus>, status = 200) {
  vi.stubGlobal("fetch", () => Promise.resolve(Response.json({ ...HEALTHY, ...changes }, { status })));
  render(
    <AlertingStatusProvider>
      <AlertCount />
      <AlertingSection>{null}</AlertingSection>
    </AlertingStatusProvider>,
  );
}

test("healthy alerting is quiet", async () => {
  show({});
  await screen.findByText(/no message is waiting/);
  expect([...screen.queryAllByRole("alert"), ...screen.queryAllByRole("img")]).toEqual([]);
});

test.each<[Partial<AlertingStatus>, string]>([
  [{ late: true, problems: ["Check Redis."] }, "Alerting has stopped: no alert starts or ends.Check Redis."],
  [{ unheard_rules: ["Silent node"] }, "Nobody would hear of 1 rule: Silent node."],
  [{ file_problem: "line 3: no such field" }, "it changed nothing: line 3: no such field"],
  [{ heartbeat: { sent_at: null, problem: "It answered 500." } }, "not getting through. It answered 500."],
])("%j is announced", async (changes, words) => {
  show(changes);
  expect((await screen.findByRole("alert")).parentElement?.textContent).toContain(words);
});

test.each([
  [{ late: true }, 200, "The rules are not being evaluated"],
  [{}, 503, "The number of alerts is unknown"],
])("the header never passes a doubtful count for none", async (changes, status, name) => {
  show(changes, status);
  await screen.findByRole("img", { name });
});
