"""Asks the Kubernetes API what these credentials may do. Such a review stores nothing."""

from collections.abc import Iterator

from coreatlas.doctor.checks import Check
from cpumodel.objects import KINDS
from cpumodel.text import listed
from dashboard.cluster.api import Api, ApiError
from dashboard.cluster.availability import ESSENTIAL

_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
_ANSWER_SECONDS = 10


def check_watching(api: Api, cmk_namespace: str | None) -> Iterator[Check]:
    kinds, is_whole = [kind for kind in KINDS if cmk_namespace or not kind.needs_namespace], True
    try:
        for kind in kinds:
            namespace = cmk_namespace if kind.needs_namespace else None
            if denied := [
                verb for verb in ("list", "watch") if not _may(api, verb, kind.group, kind.plural, namespace)
            ]:
                is_whole = False
                what = ".".join(filter(None, (kind.plural, kind.group))) + (f" in {namespace}" if namespace else "")
                role = "coreatlas-watcher-cmk there" if namespace else "coreatlas-watcher"
                yield Check(
                    "cluster-watching",
                    "error" if kind.field in ESSENTIAL else "warning",
                    f"The watcher may not {' or '.join(denied)} {what}.",
                    f"Bind its account to the ClusterRole {role}, as in deploy/rbac.yaml.",
                )
    except ApiError as error:
        yield _unanswered("cluster-watching", api, error)
        return
    if is_whole:
        names = listed([kind.plural for kind in kinds])
        yield Check("cluster-watching", "ok", f"The watcher may list and watch {names} at {api.host}.")


def check_token_review(api: Api) -> Check:
    try:
        if _may(api, "create", "authentication.k8s.io", "tokenreviews"):
            return Check("cluster-token-review", "ok", f"The dashboard may have pods' tokens reviewed at {api.host}.")
    except ApiError as error:
        return _unanswered("cluster-token-review", api, error)
    message = "The dashboard may not create tokenreviews, so no agent can sign in as its pod."
    return Check("cluster-token-review", "error", message, "Bind its account to the ClusterRole system:auth-delegator.")


def _may(api: Api, verb: str, group: str, resource: str, namespace: str | None = None) -> bool:
    attributes = {"verb": verb, "group": group, "resource": resource, "namespace": namespace or ""}
    status = api.post(_REVIEWS, {"spec": {"resourceAttributes": attributes}}, _ANSWER_SECONDS).get("status")
    return isinstance(status, dict) and status.get("allowed") is True


def _unanswered(name: str, api: Api, error: ApiError) -> Check:
    is_refused = error.status in (401, 403)
    remedy = "Renew the credentials." if is_refused else "Check the address, its CA, and any NetworkPolicy on the way."
    return Check(name, "error", f"The Kubernetes API at {api.host} cannot be asked: {error}.", remedy)
