"""Agents that sign in with their pod's token, against a real kube-apiserver."""

import asyncio
import base64
import json
import socket
import time
from functools import partial

import pytest

from dashboard.cluster.api import Api
from dashboard.cluster.credentials import read_kubeconfig
from dashboard.signin import agents, recent, reviews
from dashboard.signin.agents import agent_for, agent_for_socket
from dashboard.signin.holders import TryLaterError
from dashboard.signin.reviews import REFUSALS_PER_ADDRESS, Reviewer
from tests.support.kube import running_cluster, write_kubeconfig
from tests.support.servers import Process, run_command, wait_for
from tests.support.services import free_port

ACCOUNT = "coreatlas/agent"
SHARED = "a-shared-token-of-some-length"
MAY_REVIEW = {
    "apiVersion": "rbac.authorization.k8s.io/v1",
    "kind": "ClusterRoleBinding",
    "metadata": {"name": "web"},
    "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "system:auth-delegator"},
    "subjects": [{"kind": "ServiceAccount", "namespace": "coreatlas", "name": "web"}],
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        for name in ("agent", "web", "other"):
            metadata = {"namespace": "coreatlas", "name": name}
            cluster.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata})
        cluster.create(MAY_REVIEW)
        yield cluster


def unbound_token(cluster, name, **spec):
    path = f"/api/v1/namespaces/coreatlas/serviceaccounts/{name}/token"
    return cluster.request("POST", path, {"spec": spec}).json()["status"]["token"]


def kubeconfig(cluster, folder, account="web", port=None):
    url, authority = f"https://127.0.0.1:{port or cluster.port}", {"certificate-authority": str(cluster.certificate)}
    return write_kubeconfig(folder / "kubeconfig", url, {"token": unbound_token(cluster, account)}, **authority)


class CountingApi(Api):
    posts = 0

    def post(self, *arguments):
        self.posts += 1
        return super().post(*arguments)


@pytest.fixture
def reviewing(cluster, tmp_path, monkeypatch):
    def use(**details):
        api = CountingApi(partial(read_kubeconfig, kubeconfig(cluster, tmp_path, **details)))
        reviewer = Reviewer(api, ACCOUNT, "coreatlas")
        monkeypatch.setattr(agents, "reviewer", lambda: reviewer)
        return api

    return use


def with_claims(token, **changes):
    header, claims, signature = token.split(".")
    changed = json.dumps(json.loads(base64.urlsafe_b64decode(claims + "==")) | changes)
    return f"{header}.{base64.urlsafe_b64encode(changed.encode()).decode().rstrip('=')}.{signature}"


def test_a_pod_speaks_for_its_node_and_is_reviewed_once(cluster, reviewing):
    api, (token, _) = reviewing(), cluster.pod_token(ACCOUNT, "edge-1")

    async def connect_often():
        return await asyncio.gather(*(agent_for_socket(token, "192.0.2.1") for _ in range(50)))

    (holder,) = {*asyncio.run(connect_often()), agent_for(token)}

    assert (holder.role, holder.node, api.posts) == ("agent", "edge-1", 1)
    assert holder.expires_at.timestamp() == pytest.approx(time.time() + 3600, abs=600)


def test_other_tokens_are_refused_and_the_log_says_why(cluster, reviewing, caplog):
    reviewing()
    good, _ = cluster.pod_token(ACCOUNT, "edge-1")
    orphan, pod = cluster.pod_token(ACCOUNT, "edge-1")
    cluster.delete(pod)
    wait_for(lambda: cluster.request("GET", f"/api/v1/namespaces/coreatlas/pods/{pod['metadata']['name']}").is_error)
    cases = {
        "another account": cluster.pod_token("coreatlas/other", "edge-1")[0],
        "audience is not coreatlas": cluster.pod_token(ACCOUNT, "edge-1", "vault")[0],
        "names no node": unbound_token(cluster, "agent", audiences=["coreatlas"]),
        "has expired": with_claims(good, exp=1),
        "does not vouch": with_claims(good, **{"kubernetes.io": {"node": {"name": "edge-2"}}}),
    }

    for reason, token in cases.items():
        assert agent_for(token) is None
        assert reason in caplog.messages[-1]
        assert token not in caplog.text
    assert agent_for(orphan) is None


def test_what_cannot_be_a_pods_token_costs_no_request(cluster, reviewing):
    api, (good, _) = reviewing(), cluster.pod_token(ACCOUNT, "edge-1")
    odd = ["", "cat_abc", "a.b.c", "é.é.é", "a.W10.c", "a." * 50_000, with_claims(good, exp=10**30)]

    assert [agent_for(token) for token in odd] == [None] * len(odd)
    assert api.posts == 0


def test_an_address_with_bad_tokens_waits_while_others_get_in(cluster, reviewing):
    api, (good, _) = reviewing(), cluster.pod_token(ACCOUNT, "edge-1")

    async def burst():
        tries = (agent_for_socket(with_claims(good, jti=str(number)), "192.0.2.1") for number in range(300))
        return await asyncio.gather(*tries, return_exceptions=True)

    assert {type(answer) for answer in asyncio.run(burst())} == {type(None), TryLaterError}
    assert api.posts < REFUSALS_PER_ADDRESS + 4
    assert asyncio.run(agent_for_socket(good, "192.0.2.2")).node == "edge-1"


@pytest.mark.parametrize("fault", ["down", "no rights"])
def test_an_api_that_cannot_say_means_try_later(cluster, reviewing, caplog, monkeypatch, fault):
    monkeypatch.setattr(reviews, "PAUSE_SECONDS", 600)
    api = reviewing(port=free_port()) if fault == "down" else reviewing(account="other")
    token, _ = cluster.pod_token(ACCOUNT, "edge-1")

    for _ in range(5):
        with pytest.raises(TryLaterError):
            agent_for(token)

    assert api.posts == 1
    assert ("cannot connect" if fault == "down" else "create tokenreviews") in caplog.text


def test_a_silent_api_holds_up_no_other_agent(cluster, reviewing, monkeypatch, settings):
    monkeypatch.setattr(agents, "_WAIT_SECONDS", 0.2)
    settings.AGENT_TOKEN = SHARED
    token, _ = cluster.pod_token(ACCOUNT, "edge-1")

    async def both():
        pod = asyncio.create_task(agent_for_socket(token, None))
        await asyncio.sleep(0)
        assert await agent_for_socket(SHARED, None)
        assert not pod.done()
        await pod

    with socket.create_server(("127.0.0.1", 0)) as silent:
        reviewing(port=silent.getsockname()[1])
        with pytest.raises(TryLaterError):
            asyncio.run(both())


def test_answers_are_forgotten_by_age_and_by_number():
    brief, small = recent.Recent(0, 2), recent.Recent(600, 2)
    for key in "abc":
        brief.put(key, 1)
        small.put(key, 1)

    assert [brief.get("c"), *map(small.get, "abc")] == [None, None, 1, 1]


def test_the_shared_token_speaks_for_any_node(settings):
    assert agent_for("") is None
    settings.AGENT_TOKEN = SHARED

    assert (agent_for(SHARED).role, agent_for(SHARED).node) == ("agent", None)
    assert [agent_for(other) for other in ("", SHARED[:-1], SHARED + "é")] == [None] * 3


def test_real_agents(cluster, serve, host, tmp_path):
    server = serve(
        COREATLAS_AGENT_SERVICE_ACCOUNT=ACCOUNT,
        COREATLAS_TOKEN_REVIEW_KUBECONFIG=str(kubeconfig(cluster, tmp_path)),
        COREATLAS_AGENT_TOKEN=SHARED,
    )
    token, pod = cluster.pod_token(ACCOUNT, "edge-1")
    (token_file := tmp_path / "token").write_text(token)
    agent = ("agent", "--server", server.url, "--root", host.root, "--node")

    impostor = run_command(*agent, "edge-2", "--token-file", token_file)
    assert impostor.returncode == 2
    assert "refused the node edge-2: this token speaks only for the node edge-1" in impostor.stderr

    server.processes.append(Process(tmp_path, (*agent, "edge-1", "--token-file", token_file), {}))
    server.processes.append(Process(tmp_path, (*agent, "edge-3"), {"COREATLAS_TOKEN": SHARED}))
    wait_for(lambda: server.node("edge-1") and server.node("edge-3"))
    assert not server.node("edge-2")

    # The first token ends with its pod, so only the renewed file lets the agent back in.
    server.stop()
    cluster.delete(pod)
    token_file.write_text(cluster.pod_token(ACCOUNT, "edge-1")[0])
    cluster.delete(MAY_REVIEW)
    server.start()
    wait_for(lambda: "cannot have pods' tokens reviewed" in server.process.output)
    cluster.create(MAY_REVIEW)
    host.start("shop/later/app")
    wait_for(lambda: any(container["pod"] == "later" for container in server.node("edge-1")["containers"]))
