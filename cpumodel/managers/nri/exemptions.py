"""Which containers the plugin leaves alone, by their pod's annotations and the node's policy object."""

from fnmatch import fnmatchcase

from cpumodel.document import Container
from cpumodel.kinds.nri_policies import NODE_PREFIX, Expression, NriPolicy
from cpumodel.state import NodeState

_PRESERVE = "cpu.preserve.resource-policy.nri.io"
_GROUP_LABEL = "config.nri/group"
_OPPOSITES = {
    "NotEqual": "Equals",
    "NotIn": "In",
    "MatchesNot": "Matches",
    "MatchesNone": "MatchesAny",
    "NotExist": "Exists",
}


def policy_of(state: NodeState, policies: list[NriPolicy] | None) -> NriPolicy | None:
    """The object that the node uses, or `None` when that cannot be told."""
    node, policies = state.objects.node, policies or []
    if any(policy.name == NODE_PREFIX + state.name for policy in policies):
        name = NODE_PREFIX + state.name
    elif node is None and any(policy.name.startswith("group.") for policy in policies):
        return None
    else:
        name = f"group.{node.labels[_GROUP_LABEL]}" if node and _GROUP_LABEL in node.labels else "default"
    named = [policy for policy in policies if policy.name == name]
    # The plugin reads only its own namespace, which is not known here.
    return named[0] if named and all(policy == named[0] for policy in named) else None


def is_exempt(state: NodeState, policy: NriPolicy | None, container: Container) -> bool | None:
    """`None` when nothing in sight exempts it, but something out of sight may."""
    pod = state.pods.get(container.pod_uid)
    keys = (f"{_PRESERVE}/container.{container.name}", f"{_PRESERVE}/pod", _PRESERVE)
    answers = [
        next((pod.annotations[key] for key in keys if key in pod.annotations), "") == "true" if pod else None,
        False if container.name else None,  # An annotation may name it.
        not policy.pins_cpus if policy else None,
        *(_matches(expression, container) for expression in (policy.preserve if policy else ())),
    ]
    return True if any(answers) else None if None in answers else False


def _matches(expression: Expression, container: Container) -> bool | None:
    """Labels and tags are not kept, so an expression on them has no answer."""
    known = {"name": container.name, "pod/name": container.pod}
    known |= dict.fromkeys(("namespace", "pod/namespace"), container.namespace)
    known |= dict.fromkeys(("qosclass", "pod/qosclass"), container.qos)
    value, operator = known.get(expression.key), _OPPOSITES.get(expression.operator, expression.operator)
    if operator == "AlwaysTrue":
        return True
    if value is None or operator not in _OPPOSITES.values():
        return None
    if operator in ("Equals", "In"):
        is_match = value in expression.values or ("*" in expression.values and expression.operator != "NotEqual")
    else:
        is_match = operator == "Exists" or any(fnmatchcase(value, p.replace("[^", "[!")) for p in expression.values)
    return is_match != (expression.operator in _OPPOSITES)
