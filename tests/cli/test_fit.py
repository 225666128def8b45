import json
import tarfile

import pytest

from tests.support.manifests import container, cpus_in, pod
from tests.support.needs import CAPTURES

FRAGMENTED = CAPTURES / "fragmented/capture.tar.gz"


@pytest.fixture
def fit(cli, host, tmp_path):
    def run(content, *flags):
        (tmp_path / "pod.yaml").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return cli("fit", "--root", host.root, "--node", "edge-07", "-f", tmp_path / "pod.yaml", *flags)

    return run


def test_the_fragmented_recording(cli, tmp_path):
    with tarfile.open(FRAGMENTED) as files:
        for kind in ("pods", "node"):
            (tmp_path / kind).write_bytes(files.extractfile(f"api/{kind}.json").read())
    node = ("--json", "--root", FRAGMENTED, "--objects", tmp_path / "pods", "--objects", tmp_path / "node")

    capacity = json.loads(cli("inspect", *node).out)["capacity"]
    refused, admitted = (cli("fit", "--cpus", cpus, *node) for cpus in (4, 2))

    assert (capacity["free"], capacity["largest_fit"]) == (4, 2)
    assert (refused.status, json.loads(refused.out)["nodes"][0]["reason"]) == (0, "TopologyAffinityError")
    assert cpus_in(json.loads(admitted.out)["nodes"][0]) == {"app": "3,11"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_terminal_shows_the_cpus_and_what_is_not_pinned(fit, encoding):
    result = fit(json.dumps(pod(2, container("logs", "250m"))).encode(encoding))

    assert result.out.splitlines() == [
        "The kubelet would not pin logs. "
        "The container logs has a resources.requests.cpu of 250m, which is not a whole number of CPUs.",
        "NODE     FITS  REPLICAS  WHY",
        "edge-07  yes   6         It fits: the kubelet would give app CPUs 2,10.",
        "",
        "Not considered: memory, devices, requests, taints.",
    ]


def test_an_empty_file_name_is_refused(cli, host):
    assert cli("fit", "--root", host.root, "-f", "").status == 2


def test_a_recording_is_asked_although_a_server_is_set(fit, monkeypatch):
    monkeypatch.setenv("COREATLAS_SERVER", "http://127.0.0.1:1")

    assert fit(pod(2)).status == 0


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        (b"kind: Pod\nspec: {{ toYaml .spec }}\n", [], "pod.yaml: line 2 is an unrendered template"),
        (b"", [], "it holds no Pod"),
        (b"#" * 2**22, [], "larger than the limit"),
        ([pod(1, name="a"), pod(2, name="b")], [], "pick one of Pod/a and Pod/b, with --workload"),
        (pod(2), ["--cpus", "2"], "not allowed with"),
        (pod(2), ["--selector", "a=b"], "need --server"),
        (pod(2), ["--server", "http://127.0.0.1:1"], "does not go with --root"),
    ],
    ids=range(7),
)
def test_bad_input_is_one_line(fit, content, flags, words):
    result = fit(content, *flags)

    assert (result.status, result.out, result.err.count("\n"), words in result.err) == (2, "", 1, True)
