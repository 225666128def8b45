"""What a store or a stream must still say. A better rule may change a judgement, so only facts are asked for."""

_OF_CONTAINERS = ("id", "enforced", "affinity")
_LISTS = {
    "assignments/": ("id", "node", "subject", "start", "declared", "enforced"),
    "events/": ("id", "at", "node", "kind"),
    "findings/": ("id", "node", "code", "since", "cpus"),
    "alerts/": ("id", "rule", "node", "code", "since"),
}
_SETTINGS = {
    "alert-rules/": ("name", "condition", "codes"),
    "receivers/": ("name", "kind", "enabled"),
    "silences/?state=scheduled,active,ended": ("matchers", "comment", "expires_at"),
    "acceptances/?include_ended=true": ("reason", "expires_at"),
    "users/": ("name", "role"),
    "tokens/": ("name", "role"),
}


def _picked(rows, fields):
    return [[row[field] for field in fields] for row in rows]


def facts_of(node):
    """As its agent told them."""
    if not node:
        return None
    topology = [node["topology"][level] for level in ("online", "sockets", "numa", "l3", "cores")]
    running = [container for container in node["containers"] if container["running"]]
    return [topology, sorted(_picked(running, _OF_CONTAINERS), key=repr)]


def stored_answers(get, nodes, start, end):
    """`get` gives a path's JSON, as an admin. The period is in Unix seconds, and no agent reports after it."""
    period = f"from={start}&to={end}"
    answers = {path: _picked(get(f"{path}?{period}&limit=1000")["results"], fields) for path, fields in _LISTS.items()}
    answers |= {path: _picked(get(path)["results"], fields) for path, fields in _SETTINGS.items()}
    for name in nodes:
        node = get(f"nodes/{name}/?at={end}")
        counters = get(f"nodes/{name}/container-usage/?{period}&step=60")["containers"]
        answers[name] = [
            facts_of(node),
            _picked(node["managers"], ["name"]),
            node["labels"],
            get(f"nodes/{name}/usage/?{period}&step=10")["mean"],
        ]
        answers[f"{name} counters"] = _picked(counters, ("subject", "cpu_seconds"))
    return answers
