import pytest
from django.test import Client

from dashboard.accounts.credentials import create_link
from dashboard.accounts.models import User
from dashboard.audit.models import Entry
from dashboard.signin import throttle
from dashboard.signin.models import Failures

PASSWORD = "the right password"
STRANGER = Client()  # A client takes long to make.


@pytest.fixture(autouse=True)
def admin(story):
    return User.objects.create_user("admin", password=PASSWORD, granted_role="admin")


def post(address="192.0.2.1", browser=None, **body):
    STRANGER.cookies.clear()
    return (browser or STRANGER).post("/api/v1/session/", body, "application/json", REMOTE_ADDR=address)


def guess(address="192.0.2.1", name="admin", password="wrong", browser=None):
    return post(address, browser, username=name, password=password).status_code


def fill_every_count():
    for number in range(20):
        guess(f"198.51.100.{number}")
    for number in range(50):
        guess(name=f"user-{number}")


@pytest.mark.parametrize("name", ["admin", "nobody"])
def test_the_sixth_guess_waits_as_long_as_it_is_told(story, name):
    assert [guess(name=name) for _ in range(5)] == [400] * 5
    story.now += 15_000
    reply = post(username=name, password=PASSWORD)

    assert (reply.status_code, reply["Retry-After"]) == (429, "45")
    assert reply.json() == {"detail": "Too many wrong passwords. Try again in 45 seconds."}
    story.now += 44_999
    assert guess(name=name) == 429
    story.now += 1
    assert [guess(name=name) for _ in range(2)] == [400, 429]


def test_one_stranger_locks_out_neither_the_admin_nor_the_neighbours(story):
    User.objects.create_user("neighbour", password=PASSWORD)
    for _ in range(120):
        guess()
        story.now += 5000

    assert guess("192.0.2.2", password=PASSWORD) == 200
    assert guess(name="neighbour", password=PASSWORD) == 200


def test_many_addresses_share_the_accounts_limit_and_many_names_the_addresses(story):
    assert [guess(f"198.51.100.{number}") for number in range(21)] == [400] * 20 + [429]
    assert [guess(f"2001:db8::{number}", f"user-{number}") for number in range(51)] == [400] * 50 + [429]
    assert guess("2001:db8:1::1", "user-0") == 400
    story.now += 30_000
    assert guess("2001:db8::1", password=PASSWORD) == 200


def test_known_browsers_links_and_sessions_go_on():
    known, signed_in = Client(), Client()
    assert [guess(password=PASSWORD, browser=browser) for browser in (known, signed_in)] == [200, 200]
    known.delete("/api/v1/session/")
    fill_every_count()

    assert guess(password=PASSWORD) == 429
    assert signed_in.get("/api/v1/nodes/").status_code == 200
    assert post(link=create_link("").partition("#")[2]).status_code == 200
    assert guess(password=PASSWORD, browser=known) == 200
    assert [guess(browser=known) for _ in range(6)] == [400] * 5 + [429]


def test_a_browser_is_known_for_one_user_and_one_password(admin):
    User.objects.create_user("other", password=PASSWORD)
    others, earlier = Client(), Client()
    guess(name="other", password=PASSWORD, browser=others)
    guess(password=PASSWORD, browser=earlier)
    admin.set_password("a new password")
    admin.save()
    fill_every_count()

    assert [guess(browser=browser) for browser in (others, earlier)] == [429, 429]


def test_right_passwords_do_not_count():
    assert {guess(password=PASSWORD) for _ in range(60)} == {200}
    assert [guess(password=password) for password in (["wrong"] * 4 + [PASSWORD]) * 2] == ([400] * 4 + [200]) * 2


def test_the_table_is_bounded_and_keeps_the_fullest_counts(story, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_ROWS", 10)
    for _ in range(5):
        guess()
    for number in range(30):
        story.now += 1
        guess(f"198.51.100.{number}", f"user-{number}")

    assert Failures.objects.count() <= 10
    assert guess() == 429
    story.now += 600_000
    guess()
    assert Failures.objects.count() == 3


def test_a_flood_leaves_few_audit_entries():
    for _ in range(30):
        guess()
        post("192.0.2.2", link="wrong")

    assert [Entry.objects.filter(address=f"192.0.2.{host}").count() for host in (1, 2)] == [10, 5]
