"""The theme, the time zone, links, saved pictures, tables and wall mode."""

import re
import struct
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.pages import MARKUP, cell, connection, save_as, sign_in

NODE = "sim-edge-01"


@pytest.fixture(scope="module")
def server_settings():
    return {"COREATLAS_DEMO": "1"}


@pytest.fixture
def node(signed_in, server):
    signed_in.context.new_cdp_session(signed_in).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kolkata"})
    signed_in.goto(f"{server.url}/nodes/{NODE}?cpu=1")
    expect(signed_in.get_by_text("The timeline as a table")).to_be_visible()
    return signed_in


def choose(page, name):
    page.get_by_role("button", name="View", exact=True).click()
    page.locator("#view-menu").get_by_role("button", name=name).click()


def test_a_chosen_theme_and_zone_apply_at_once_and_last(node, server):
    timeline, changes = node.get_by_role("region", name="Timeline"), node.get_by_role("region", name="What changed")
    expect(changes).to_contain_text("GMT+5:30")
    drawn = timeline.locator("canvas").evaluate("canvas => canvas.toDataURL()")

    choose(node, "dark")
    node.get_by_role("button", name="UTC").click()

    expect(node.locator("html")).to_have_css("color-scheme", "dark")
    node.wait_for_function("drawn => document.querySelector('.plot canvas').toDataURL() !== drawn", arg=drawn)
    expect(node.locator("body")).not_to_contain_text("GMT+5:30")
    node.reload()
    expect(changes).to_contain_text("UTC")
    node.goto(f"{server.url}/docs/findings/cpuset-drift")
    expect(node.locator("html")).to_have_css("color-scheme", "dark")


def test_a_copied_link_keeps_the_view_and_the_moment(node):
    node.context.grant_permissions(["clipboard-read", "clipboard-write"])
    node.get_by_role("button", name="View", exact=True).click()

    node.locator(".command", has_text="Link to this moment").get_by_role("button", name="Copy").click()

    expect(node.get_by_role("button", name="Copied")).to_be_visible()
    node.goto(node.evaluate("navigator.clipboard.readText()"))
    expect(connection(node)).to_have_text("Not live")
    expect(cell(node, 1)).to_have_attribute("aria-pressed", "true")


def test_a_saved_map_says_that_it_is_simulated(node):
    svg, png = save_as(node, "SVG"), save_as(node, "PNG")

    assert re.fullmatch(rf"{NODE}-simulated-\d{{8}}T\d{{6}}Z\.png", png.suggested_filename)
    picture = ElementTree.parse(svg.path()).getroot()
    assert f"{NODE} (simulated)" in [text.text for text in picture.findall("{*}text")]
    assert struct.unpack_from(">4s12xI", png.path().read_bytes()) == (b"\x89PNG", 2 * int(picture.get("width")))


def test_a_saved_fleet_has_the_map_with_a_caption_and_a_legend(signed_in, server):
    signed_in.goto(server.url)
    expect(signed_in.get_by_text("Simulated fleet")).to_be_visible()

    png = save_as(signed_in, "PNG")

    assert png.suggested_filename.startswith("fleet-simulated-")
    (height,) = struct.unpack_from(">20xI", png.path().read_bytes())
    assert height > signed_in.locator("canvas").bounding_box()["height"] + 50


# The share of the pixels that differ plainly. The edges of letters always do.
DIFFERENCE = """async (addresses) => {
  const [one, other] = await Promise.all(addresses.map(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, 900, Math.min(image.height, 400)).data;
  }));
  return one.filter((byte, at) => Math.abs(byte - other[at]) > 40).length / one.length;
}"""


def saved_svg(page):
    """Its words, whether it has pixels, and how far it is from the PNG."""
    expect(page.locator("[data-moving]")).to_have_count(0)
    svg, png = (save_as(page, kind).path().read_bytes() for kind in ("SVG", "PNG"))
    words = [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    difference = page.evaluate(DIFFERENCE, [f"data:image/svg+xml,{quote(svg)}", f"data:image/png,{quote(png)}"])
    return words, b"<image" in svg, difference


def test_a_fleet_saved_as_svg_is_shapes_and_words_that_look_like_its_png(signed_in, server):
    signed_in.goto(f"{server.url}/?colour=role")
    expect(signed_in.locator("a[data-node]")).to_be_visible()

    words, has_pixels, difference = saved_svg(signed_in)

    assert words[0].startswith("Simulated · 1 node")
    assert {NODE, "7", "exclusive"} <= set(words)
    assert not has_pixels
    assert difference < 0.04  # It is 0.08 without the shapes.


def test_a_saved_legend_is_whole_where_the_page_has_to_scroll_it(signed_in, server):
    signed_in.goto(f"{server.url}/?colour=findings")
    legend = signed_in.get_by_role("list", name="Legend")
    legend.evaluate("list => { list.style.width = '130px'; list.scrollTop = 100; }")
    assert legend.evaluate("list => list.scrollTop") > 0

    picture = ElementTree.parse(save_as(signed_in, "SVG").path()).getroot()

    def level(text):
        return float(text.get("y")) + float(text.get("transform").strip(")").split()[-1])

    _, *keys = picture.findall("{*}text")
    the_map = picture.find("{*}svg")
    assert [key.text for key in keys] == ["critical", "warning", "note", "no open finding"]
    assert float(the_map.get("y")) + float(the_map.get("height")) < level(keys[0])
    assert level(keys[-1]) < float(picture.get("height"))
    assert len(picture.findall("{*}path[@stroke]")) == 3  # The marks' glyphs.


def test_small_cpus_are_pixels_in_a_saved_svg(page, serve):
    sign_in(page, serve(COREATLAS_DEMO="4"))
    expect(page.locator("a[data-node]")).to_have_count(4)

    _, has_pixels, difference = saved_svg(page)

    assert has_pixels
    assert difference < 0.04


def test_a_search_stays_text_in_a_saved_fleet(signed_in, server):
    signed_in.goto(f"{server.url}/?q={quote(MARKUP)}%01")
    expect(signed_in.get_by_text("Simulated fleet")).to_be_visible()

    caption = ElementTree.parse(save_as(signed_in, "SVG").path()).find("{*}text").text

    assert f"searched for {MARKUP}\N{REPLACEMENT CHARACTER}" in caption


def test_the_tables_say_what_the_pictures_do(node):
    for name in ("The timeline", "The map"):
        node.get_by_text(f"{name} as a table").press("Enter")

    cpus = node.get_by_role("table", name="The map")
    expect(cpus.get_by_role("rowheader")).to_have_text([str(cpu) for cpu in range(8)])
    expect(cpus.get_by_role("row").nth(1).get_by_role("cell")).to_contain_text(["Socket 0", "0,4", "reserved"])
    expect(node.get_by_role("table", name="The timeline")).to_contain_text(re.compile(r"Held by \w+/"))


def test_the_keyboard_can_skip_the_header(node):
    for key in ("Tab", "Enter", "Tab"):
        node.keyboard.press(key)

    expect(node.get_by_text("The timeline as a table")).to_be_focused()


def test_a_wall_has_no_controls_but_says_whether_it_is_live(node):
    choose(node, "Wall mode")
    node.reload()

    expect(cell(node, 0)).to_be_visible()
    expect(connection(node)).to_be_visible()
    expect(node.get_by_role("banner").get_by_role("navigation")).to_be_hidden()
    expect(node.get_by_role("slider")).to_be_hidden()

    node.keyboard.press("Escape")
    expect(node.get_by_role("slider")).to_be_visible()
