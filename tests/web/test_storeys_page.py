"""A level of several storeys in the real page: its address, its state and its saved run."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

from kit import stack
from page_kit import advance, browser, opened, state, until, wait_for

STOREYS = "@.===### ..######", "##..=$.. ########"


def test_the_address_names_a_storey(opened):
    page = opened(stack(*STOREYS), "at=7,1,1")
    assert [state(page)[key] for key in ("col", "storey", "height")] == [7.5, 1, 4.5]
    with page.expect_event("load"):
        page.evaluate("location.hash = 'at=7,1,2'")
    wait_for(page, "window.dungeon3d")
    assert state(page)["storey"] == 0 and "there is no storey 2" in page.inner_text("#message")


def test_a_run_continues_upstairs(opened):
    page = opened(stack(*STOREYS))
    page.keyboard.press("Enter")
    page.keyboard.down("w")
    until(page, "s.treasure === 1")
    page.keyboard.up("w")
    advance(page, 15)
    before = state(page)
    page.reload()
    wait_for(page, "window.dungeon3d")
    assert state(page) == before and before["storey"] == 1
