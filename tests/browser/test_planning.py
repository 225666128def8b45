from playwright.sync_api import expect

from tests.browser.pages import was_reloaded

MANIFEST = """\
kind: Service
metadata: {name: upf}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: "<b>upf</b>"}
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: app
          resources:
            limits: {cpu: 4000m, memory: 1Gi}
"""


def test_a_pasted_manifest_shows_its_cpus_and_the_other_pages_their_numbers(page, open_node, expected_errors):
    expected_errors.append("status of 400")
    open_node()
    navigation = page.get_by_role("navigation").first
    navigation.get_by_role("link", name="Fit").click()

    def paste(text):
        page.get_by_label("Or a manifest").fill(text)
        page.get_by_role("button", name="Fit manifest").click()

    paste(MANIFEST)
    node = page.locator('[data-fit="edge-07.example"]')
    expect(node.get_by_role("img")).to_have_accessible_name("app on CPUs 2-3,10-11")
    assert sorted(map(int, node.locator("[data-granted]").all_inner_texts())) == [2, 3, 10, 11]
    node.get_by_text("The map as a table").click()
    expect(node.get_by_role("row").filter(has_text="app").get_by_role("rowheader")).to_have_text(["2", "3", "10", "11"])
    expect(node.get_by_role("row").filter(has_text="held").get_by_role("rowheader")).to_have_text(["1", "9"])
    expect(page.get_by_role("region", name="Answer")).to_contain_text(
        "Deployment/<b>upf</b> · It would be pinned on 1 of 1 node, with room for 3 replicas."
    )

    paste(MANIFEST.replace("4000m", "{{ .Values.cpu }}"))
    expect(page.get_by_role("alert")).to_contain_text("line 14 is an unrendered template")

    page.get_by_label("Exclusive CPUs").fill("13")
    page.get_by_role("button", name="Fit CPUs").click()
    expect(node).to_contain_text("UnexpectedAdmissionError")
    expect(page.get_by_role("region", name="What to move")).to_contain_text("would fit nowhere else")
    assert page.url.endswith("/fit?cpus=13")

    navigation.get_by_role("link", name="Capacity").click()
    expect(page.get_by_role("row", name="edge-07.example").get_by_role("cell")).to_contain_text(
        ["14", "12", "6", "12", "6"]
    )

    navigation.get_by_role("link", name="Waste").click()
    expect(page.get_by_role("row", name="telco").get_by_role("cell")).to_have_text(["2", "0", "0", "0", "2", "2", ""])
    assert not was_reloaded(page)
