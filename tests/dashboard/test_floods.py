"""What is far more than usual must cost the writer neither its memory nor its turn."""

import sys

from cpumodel import wire
from cpumodel.moments import MINUTE
from dashboard.history.models import Chunk
from dashboard.history.packing import unpack
from dashboard.usage.samples import CounterReadings
from tests.dashboard.test_intake import HEALTHY


def test_readings_that_a_minute_has_no_room_for_are_acknowledged_but_not_held(story):
    agent, containers = story.agent(state=HEALTHY), []
    unheld = sys.getrefcount(containers)

    # Repeats take no room.
    agent.send(*[wire.Counters(100 + n, agent.time + max(0, n - 20), containers) for n in range(50)])

    assert sys.getrefcount(containers) - unheld == 10
    story.intake.tick(story.now + 2 * MINUTE)
    assert agent.replies[-1] == wire.Ack(list(range(100, 150)))
    assert len(unpack(Chunk.objects.get().counters, CounterReadings)) == 10
