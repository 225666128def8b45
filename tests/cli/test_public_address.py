"""The origin that is trusted must read as a browser sends it, or nobody behind a proxy could sign in."""

import runpy
from pathlib import Path

import pytest

import dashboard.settings


@pytest.mark.parametrize(
    ("url", "origin", "prefix"),
    [
        pytest.param("https://atlas.example.org/", "https://atlas.example.org", "", id="plain"),
        pytest.param("https://atlas.example.org:443/Tools", "https://atlas.example.org", "/Tools", id="usual-port"),
        pytest.param("http://atlas.example.org:443", "http://atlas.example.org:443", "", id="other-port"),
        pytest.param("HTTPS://Atlas.Example.org/a/b", "https://atlas.example.org", "/a/b", id="capitals"),
        pytest.param("http://[::1]:80", "http://[::1]", "", id="ipv6"),
    ],
)
def test_the_public_address_has_an_origin_and_a_prefix(monkeypatch, tmp_path, url, origin, prefix):
    folder = Path(dashboard.settings.__file__).parent
    monkeypatch.setenv("COREATLAS_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("COREATLAS_PUBLIC_URL", url)

    core = runpy.run_path(str(folder / "core.py"))
    monkeypatch.setattr(dashboard.settings.core, "PUBLIC_URL", core["PUBLIC_URL"])

    assert (core["PUBLIC_ORIGIN"], runpy.run_path(str(folder / "web.py"))["PATH_PREFIX"]) == (origin, prefix)
