import pytest

from dashboard.web.prefix import inner_path
from tests.support.servers import run_command

PATHS = ["/healthz", "/metrics", "/api/v1/nodes/", "/static/app.js", "/ws/v1/live/", "/docs/findings/core-split"]


@pytest.mark.parametrize("prefix", ["/atlas", "/tools/atlas", "/api", "/static", "/ws", "/docs", "/metrics", "/nodes"])
def test_a_path_is_the_same_with_the_prefix_and_without(prefix):
    for path in ["/", "/nodes/edge-07", *PATHS]:
        assert inner_path(prefix + path, prefix) == path
        assert inner_path(path, prefix) == path


def test_only_whole_parts_of_a_path_are_the_prefix():
    assert inner_path("/atlas", "/atlas") == "/"
    assert inner_path("/atlases/healthz", "/atlas") == "/atlases/healthz"


@pytest.mark.parametrize("ending", ["/a;b", "/a/../b", "/atlas?x=1"])
def test_a_prefix_that_is_no_plain_path_stops_start_up(tmp_path, ending):
    result = run_command("login-link", "--data-dir", tmp_path, COREATLAS_PUBLIC_URL=f"https://example.org{ending}")
    assert result.returncode == 2
    assert "COREATLAS_PUBLIC_URL" in result.stderr
    assert ending in result.stderr
