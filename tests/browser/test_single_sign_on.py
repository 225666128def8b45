from playwright.sync_api import expect

from tests.support.oidc import running_provider
from tests.support.services import free_port


def test_a_pasted_link_survives_a_refusal_and_a_sign_in_under_a_prefix(page, serve, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/tools/atlas"
    with running_provider(tmp_path, url) as provider:
        names = {"COREATLAS_OIDC_LABEL": "Example ID", "COREATLAS_OIDC_OPERATOR_GROUPS": "sre"}
        serve("--port", port, COREATLAS_PUBLIC_URL=url, **names, **provider.variables)
        pasted = f"{url}/findings?severity=critical"
        provider.set_account("1", preferred_username="ada", groups=["<b>sales</b>"])

        page.goto(pasted)
        page.get_by_role("link", name="Sign in with Example ID").click()
        page.get_by_label("Subject").fill("1")
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_role("alert")).to_contain_text("Yours are: <b>sales</b>.")

        provider.set_account("1", preferred_username="ada", groups=["sre"])
        page.get_by_role("link", name="Sign in with Example ID").click()
        page.get_by_role("button", name="Account").click()
        expect(page.get_by_text("oidc:ada").first).to_be_visible()
        expect(page).to_have_url(pasted)
        assert {cookie["name"] for cookie in page.context.cookies() if cookie["domain"] == "127.0.0.1"} == {
            "coreatlas_session",
            "coreatlas_csrftoken",
        }
