"""The maps' colours, as seen with normal vision and with each dichromacy. Distances are CIEDE2000."""

import re
from itertools import combinations, pairwise, product

import pytest
from coloraide import Color

from cpumodel.drawing.cells import OWNER_COLOURS
from tests.support.needs import REPOSITORY

# About 2 can be noticed side by side. At 10, small patches that do not touch can be told apart.
DISTINCT, DIFFERENT = 10, 8
OWNERS = [f"owner-{slot}" for slot in range(8)]
ALARMS = ["critical", "warning-fill"]


def read_theme(name):
    light, _, dark = (REPOSITORY / "frontend/src/ui/theme.css").read_text().partition('[data-theme="dark"]')
    values = dict(re.findall(r"--([\w-]+): (.+);", light + dark * (name == "dark")))
    return {key: values.get(value.removeprefix("var(--").removesuffix(")"), value) for key, value in values.items()}


@pytest.fixture(params=product(["light", "dark"], ["normal", "protan", "deutan", "tritan"]), ids="-".join)
def seen(request):
    name, vision = request.param
    theme = read_theme(name)
    return lambda key: Color(theme[key]) if vision == "normal" else Color(theme[key]).filter(vision).clip()


def closer_than(least, pairs, seen):
    return [(a, b) for a, b in pairs if seen(a).delta_e(seen(b), method="2000") < least]


def test_roles_and_alarms_stay_apart(seen):
    roles = ["shared", "reserved-solid", "exclusive", "mixed", *ALARMS]
    assert closer_than(DISTINCT, combinations(roles, 2), seen) == []


def test_owners_stay_apart_and_none_looks_shared_or_like_an_alarm(seen):
    assert closer_than(DISTINCT, combinations([*OWNERS, "shared"], 2), seen) == []
    assert closer_than(DIFFERENT, product(OWNERS, ALARMS), seen) == []


def test_load_can_be_read_from_lightness_alone(seen):
    steps = [b - a for a, b in pairwise(seen(f"load-{step}").get("lab.l") for step in range(10))]
    assert min(steps) > 2 or max(steps) < -2


def test_pictures_use_the_pages_owner_colours_with_legible_ink():
    theme = read_theme("light")
    assert [fill for fill, _ in OWNER_COLOURS] == [theme[owner] for owner in OWNERS]
    assert min(Color(fill).contrast(ink) for fill, ink in OWNER_COLOURS) >= 4.5
