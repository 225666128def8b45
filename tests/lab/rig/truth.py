"""truth.py DESCRIPTION UP_OPTIONS LSCPU_FILE > truth.json   (run through `lab exec`)

Asks every running container, from the inside, which CPUs it may use. It reads none of the
files in a capture, so it can serve as the expected answer for code that does.
"""

import json
import subprocess
import sys
from pathlib import Path

# The shell names itself and then becomes grep, so the probe can be told from the workload.
PROBE = "echo $$; exec grep -HE '^(Name|Cpus_allowed_list|Mems_allowed_list):' /proc/[0-9]*/task/*/status"


def kubectl(*args):
    return subprocess.run(["kubectl", *args], check=True, stdout=subprocess.PIPE, text=True).stdout


def expand(cpulist):
    spans = (part.split("-") for part in cpulist.split(",") if part)
    return [cpu for span in spans for cpu in range(int(span[0]), int(span[-1]) + 1)]


def probe(namespace, pod, container):
    try:
        output = kubectl("exec", "-n", namespace, pod, "-c", container, "--", "sh", "-c", PROBE)
    except subprocess.CalledProcessError:
        return {"error": "could not run the probe in the container"}
    own_tid, *lines = output.splitlines()
    tasks = {}
    for line in lines:
        path, key, value = line.split(":", 2)
        tasks.setdefault(int(path.split("/")[4]), {})[key] = value.strip()
    own = tasks.pop(int(own_tid))
    return {
        "allowed_cpus": expand(own["Cpus_allowed_list"]),
        "allowed_mems": expand(own["Mems_allowed_list"]),
        "threads": [
            {"tid_in_container": tid, "name": task["Name"], "cpus": task["Cpus_allowed_list"]}
            for tid, task in sorted(tasks.items())
        ],
    }


def containers(pod):
    meta, status = pod["metadata"], pod["status"]
    statuses = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
    states = {s["name"]: next(iter(s["state"]), None) for s in statuses}
    specs = [
        ("sidecar" if spec.get("restartPolicy") == "Always" else "init", spec)
        for spec in pod["spec"].get("initContainers", [])
    ]
    for kind, spec in specs + [("app", spec) for spec in pod["spec"]["containers"]]:
        row = {
            "namespace": meta["namespace"],
            "pod": meta["name"],
            "container": spec["name"],
            "kind": kind,
            "qos": status.get("qosClass"),
            "cpu_request": spec["resources"].get("requests", {}).get("cpu"),
            "pod_phase": status["phase"],
            "pod_reason": status.get("reason"),
            "state": states.get(spec["name"]),
            "allowed_cpus": None,
            "allowed_mems": None,
            "threads": [],
        }
        if row["state"] == "running":
            row.update(probe(meta["namespace"], meta["name"], spec["name"]))
        yield row


def cpus(lscpu_file):
    for line in Path(lscpu_file).read_text().splitlines():
        if not line.startswith("#"):
            cpu, online, core, socket, numa, caches = line.strip().split(",", 5)
            place = {"core": core, "socket": socket, "numa": numa, "l3": caches.replace(",", ":").split(":")[-1]}
            yield {"cpu": int(cpu), "online": online == "Y", **{k: int(v) if v else None for k, v in place.items()}}


def main(description, options, lscpu_file):
    pods = json.loads(kubectl("get", "pods", "--all-namespaces", "-o", "json"))["items"]

    def rows(items):  # one object a line keeps the file readable
        return "[\n  " + ",\n  ".join(map(json.dumps, items)) + "\n ]"

    print(f'{{\n "description": {json.dumps(description)},\n "up_options": {json.dumps(options)},')
    print(f' "cpus": {rows(cpus(lscpu_file))},')
    print(f' "containers": {rows(row for pod in pods for row in containers(pod))}\n}}')


if __name__ == "__main__":
    main(*sys.argv[1:])
