import re

from playwright.sync_api import expect

from annotation.accounts.models import User


def test_the_demo_keeps_to_its_own_folder_and_each_role_has_work(server, visit):
    links = dict(re.findall(r"(.+): (http\S+/link/\S+)", server.start("--demo").log.read_text()))
    assert list(links) == ["Annotator A", "Annotator B", "Adjudicator", "Admin"]
    assert [path.name for path in server.data_dir.iterdir()] == ["demo"]
    for role, path in (("Annotator A", "work"), ("Adjudicator", "adjudicate")):
        page = visit(links[role])
        page.locator("main button").click()
        page.goto(f"{server.url}/p/demo/{path}/")
        expect(page.locator("#mention")).not_to_be_empty()


def test_demo_accounts_are_marked_fictional_and_have_no_password(db):
    from annotation.demo.loading import load_demo

    load_demo()
    assert {(user.has_usable_password(), "架空" in user.name) for user in User.objects.all()} == {
        (False, True)
    }
