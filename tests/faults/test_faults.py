"""Faults are done to real processes, and afterwards history must equal what the agents sent."""

import os
import random
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.faults import faults
from tests.faults.trial import Trial, running_trial
from tests.faults.verdict import Verdict

SEED = int(os.environ.get("FAULT_SEED", "1"))


@contextmanager
def coming_through(folder, install, plan, agents):
    with running_trial(folder, install, SEED, agents) as trial:
        trial.suffer(random.Random(SEED).sample(plan, len(plan)))
        verdict = Verdict(trial)
        totals = {
            kind: sum(len(one[kind]) for one in verdict.ledger.values()) for kind in ("states", "usage", "findings")
        }
        print(
            f"seed {SEED}, {len(plan)} faults, {'a real' if trial.disk.is_real else 'no real'} disk to fill: {totals}"
        )
        yield trial, verdict


def test_two_replicas_come_through_one_fault_of_each_kind(tmp_path):
    with coming_through(tmp_path, Trial.install_replicated, faults.ONE_OF_EACH, agents=4) as (_, verdict):
        assert verdict.differences() == []


def test_the_embedded_dashboard_comes_through_a_kill_and_a_loss_would_be_seen(tmp_path):
    plan = [faults.kill_a_replica, faults.fill_the_disk]
    with coming_through(tmp_path, Trial.install_embedded, plan, agents=4) as (trial, verdict):
        assert verdict.differences() == []

        with closing(sqlite3.connect(trial.disk.folder / "data/coreatlas.sqlite3", isolation_level=None)) as store:
            of_node = "node_id = (SELECT id FROM history_node WHERE name = ?)"
            first = f"SELECT min(id) FROM history_report WHERE {of_node}"
            store.execute(f"DELETE FROM history_report WHERE id = ({first})", ["edge-0"])
            for table in ("history_minute", "history_chunk"):  # An hour may have ended meanwhile.
                store.execute(f"DELETE FROM {table} WHERE {of_node}", ["edge-1"])
        found = [line.partition(";")[0] for line in verdict.differences()]
        assert found == ["edge-0: states differ", "edge-1: usage differ", "edge-1: counters differ"]


@pytest.mark.faults
def test_two_replicas_come_through_many_faults(tmp_path):
    plan = 4 * (faults.ONE_OF_EACH + faults.OTHERS) + faults.LONG
    with coming_through(tmp_path, Trial.install_replicated, plan, agents=8) as (_, verdict):
        assert verdict.differences() == []


@pytest.mark.faults
def test_the_embedded_dashboard_comes_through_many_faults(tmp_path):
    plan = 12 * [faults.kill_a_replica] + 2 * [faults.restart_each_replica, faults.cut_agents_off, faults.fill_the_disk]
    with coming_through(tmp_path, Trial.install_embedded, [*plan, faults.lose_a_replica_for_long], 8) as (_, verdict):
        assert verdict.differences() == []
