"""Runs `coreatlas doctor`, and reads its answer."""

import json


class Diagnosis:
    def __init__(self, status, output):
        answer = json.loads(output)
        self.checks = answer["checks"]
        assert status == (not answer["healthy"]) == bool(self.named("error"))
        assert all(check["remedy"] for check in self.checks if check["status"] in ("warning", "error"))

    def named(self, status):
        return {check["name"] for check in self.checks if check["status"] == status}

    def about(self, name):
        """Each check of that name, as a line."""
        return "\n".join("{status}: {message} {remedy}".format(**one) for one in self.checks if one["name"] == name)


def diagnose(store, *arguments, **settings):
    result = store.run(
        "doctor", "--json", *arguments, **{f"COREATLAS_{k.upper()}": str(v) for k, v in settings.items()}
    )
    assert result.stderr == ""
    assert "hunter2" not in result.stdout
    return Diagnosis(result.returncode, result.stdout)
