import { expect, test } from "vitest";

import { podOf } from "./PodLink";

test.each([
  ["telco/upf-0/app", ["telco", "upf-0"]],
  ["telco/5g/app", ["telco", "5g"]],
  ["telco/Workload/upf", null],
  ["telco/ResourceClaim/upf-cpus", null],
  ["kubelet/default", null],
  ["other tenants", null],
])("the pod of %s is %j", (subject, pod) => {
  expect(podOf(subject)).toEqual(pod);
});
