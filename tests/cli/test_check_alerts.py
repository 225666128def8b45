from tests.support.servers import run_command

RULE = "rules:\n  - name: Zo\u00eb\u00a0\U0001f9d1\u200d\U0001f527\n    condition: room\n    size: 8\n"


def test_a_file_is_checked_and_not_applied(tmp_path):
    def check(text, **variables):
        (tmp_path / "alerts.yaml").write_text(text)
        return run_command("check-alerts", tmp_path / "alerts.yaml", "--data-dir", tmp_path / "data", **variables)

    sound = check(RULE + "receivers: [{name: r, kind: webhook, url: 'http://127.0.0.1:9'}]", PYTHONIOENCODING="ascii")
    wrong = check(RULE + "    receivers: [r]\n")
    after_null = check("null\n---\n" + RULE)

    assert (sound.returncode, sound.stdout.splitlines()[-1]) == (0, "The file is sound: 1 rule and 1 receiver.")
    assert (after_null.returncode, wrong.returncode) == (0, 2)
    assert "alerts.yaml: line 5: receivers of the rule" in wrong.stderr
    assert "There is no receiver called 'r'" in wrong.stderr
