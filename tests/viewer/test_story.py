"""The cards of a story, the pause, and what the HUD shows of a quest. No window."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from kit import relief
from PIL import Image

from dungeon3d.grid import Box
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer import cards as drawn
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.viewer.cards import Cards
from dungeon3d.viewer.hud import Hud
from dungeon3d.viewer.labels import hearts, sheet
from dungeon3d.viewer.layout import Layout
from dungeon3d.viewer.minimap import Minimap
from dungeon3d.viewer.screens import Screens
from dungeon3d.viewer.typeset import Typeset
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.write.lettering import choose_fonts

SIZE = 480, 270
QUEST = """
health = 3
tiles.handle = { kind = "sprite", symbol = "y", blocks = true, gives = "power" }
tiles.troll = { kind = "sprite", symbol = "z", blocks = true, gives = "ale", until = "ale" }
tiles.ogre = { kind = "sprite", symbol = "o", blocks = true, health = 2 }
tiles.thorn = { kind = "sprite", symbol = "*", hurts = true }
"""


class Session:
    """Plays levels, each given as its rows and its settings, as the viewer does."""

    def __init__(self, *levels, for_players=True):
        levels = [relief(*level) for level in levels]
        self.campaign = Campaign(levels, require_start(levels[0], yaw=90))
        self.screens, self.hud = Screens(self.campaign, for_players), Hud(for_players)
        self.cards, self.layout = Cards(self.campaign, self.screens), Layout.of(levels[0], SIZE, 1)

    @property
    def kind(self):
        return self.screens.card and self.screens.card.kind

    def press(self, key):
        """Wait a second, press a key, and return the kind of card that shows then."""
        self.screens.update([], 0)
        self.screens.update([key], 1)
        return self.kind

    def walk_to_card(self):
        for _ in range(40):
            if not self.kind:
                self.campaign.advance(0.1, Input(forward=1))
        return self.kind

    def hud_panels(self):
        camera = eye_camera(self.campaign.world.level, self.campaign.player, SIZE)
        return self.hud.panels(self.campaign, camera, 1, 60)


@pytest.fixture
def words(monkeypatch):
    """A function that returns the title, text and item captions of a session's card."""
    calls = []
    monkeypatch.setattr(drawn, "sheet", lambda *args: calls.append(args) or sheet(*args))

    def read(session):
        session.cards.panels(session.layout)
        title, _, _, _, text, items, _ = calls[-1]
        return title, text, *(item.caption for item in items)

    return read


def test_the_cards_come_in_order_with_the_exits_texts(words):
    first = "story = { title = 'Quest', intro = 'Go.', ending = 'Gone.' }\ntiles.exit.says = 'Down'"
    last = "story = { chapter = 'Two', intro = 'On.', ending = 'Done.' }\ntiles.exit.says = 'Out'"
    game = Session(("@X", first), ("@X", last))
    assert words(game) == ("Quest", "Go.") and not game.press("CLICK")
    assert game.walk_to_card() == "ending" and words(game) == ("", "Down\n\nGone.")
    assert game.campaign.world.seconds == 0 and not game.campaign.message
    game.screens.update(["ENTER"], 0.1)  # too soon to be meant for it
    assert game.kind == game.press("W") == "ending"
    assert game.press("ENTER") == "intro" and words(game) == ("Two", "On.")
    assert not game.screens.escape_quits and game.press("ESCAPE") == "pause"
    assert game.press("CLICK") == "intro" and not game.press("PAD_A")
    assert game.walk_to_card() == "end" and words(game) == ("The end", "Out\n\nDone.")
    assert not game.press("ENTER") and game.campaign.number == 0


def test_with_no_card_an_exits_text_follows_into_the_next_level():
    game = Session(("@X", "tiles.exit.says = 'Down'"), ("@..", "story.chapter = 'Two'"))
    while not game.campaign.number:
        game.campaign.advance(0.1, Input(forward=1))
    assert game.campaign.message == "Down"
    with_chapter = len(game.hud_panels())
    for _ in range(8):
        game.campaign.advance(0.5, Input())
    assert len(game.hud_panels()) == with_chapter - 2


def test_an_author_calls_up_the_cards_and_sees_them_change(words):
    game = Session(("@X", "story = { intro = 'Go.', ending = 'Gone.' }"), for_players=False)
    assert not game.kind and game.press("ENTER") == "title"
    Path("relief.toml").write_text("story = { intro = 'Run!', ending = 'Gone.' }")
    game.campaign.advance(0.1, None)
    assert words(game)[1] == "Run!" and game.campaign.world.seconds == 0
    assert game.press("ENTER") == "ending" and not game.press("ENTER")


def test_the_pause_shows_the_goal_and_what_is_held_and_restarts_when_asked_twice(words):
    game = Session(("@yzX", f"{QUEST}tiles.exit.needs = 'ale'"))
    game.press("ENTER")
    (world := game.campaign.world).quest.gain(["power", "power"])
    assert game.press("PAD_START") == "pause"
    assert words(game) == ("Paused", "Find the way out.\nThe way out needs ale.", "power  x2")
    assert game.press("R") == "pause" and not game.press("W") and game.campaign.world is world
    assert game.press("ESCAPE") == game.press("R") == "pause" and not game.press("R")
    assert not game.campaign.world.quest.inventory.held


def test_restart_begins_the_current_level_again():
    game = Session(("@X", ""), ("@$.X", ""))
    game.press("ENTER")
    while not game.campaign.number:
        game.campaign.advance(0.1, Input(forward=1))
    game.campaign.world.quest.gain(["treasure"])
    assert game.press("ESCAPE") == game.press("R") == "pause" and not game.press("R")
    assert (game.campaign.number, game.campaign.world.score.treasure) == (1, 0)


@pytest.mark.parametrize("unit", ["word ", "w", "迷宮", "a\\n"])
def test_a_long_text_stays_in_a_small_window_and_scrolls_to_its_end(unit):
    text = (unit * 2000)[:1998]
    Image.new("RGB", (8, 8), "blue").save("cover.png")
    game = Session(("@X", f'story = {{ title = "A", intro = "{text}", cover = "cover.png" }}'))
    views = []
    for lines in 0, 10_000, 1:
        game.cards.scroller.scroll(lines)
        _, cover, *panels = game.cards.panels(game.layout)
        for picture, *corner, _ in panels:
            assert min(corner) >= 0 and (np.add(corner, picture.size) <= SIZE).all()
        views.append(panels[0].picture.tobytes())
    assert cover.picture.size == SIZE and views[0] != views[1] == views[2]


def test_wrapping_loses_no_letter_and_overruns_no_line():
    text = "Zażółć gęślą jaźń, " * 9 + "m" * 90 + "\n\nthe end"
    words = Typeset(text, 16, 200)
    assert 180 < words.width <= 200 and words.lines[-2:] == ["", "the end"]
    assert "".join(words.lines).replace(" ", "") == "".join(choose_fonts(text)[0].split())


def test_scripts_that_need_different_fonts_mix(need):
    need(lacking="Noto's fonts" * ("?" in choose_fonts("ब")[0] + choose_fonts("ж")[0]))
    drawable, _, fallbacks = choose_fonts(text := "cat кошка बिल्ली")
    assert drawable == text and len({fallbacks.get(letter) for letter in "बिल्ली"}) == 1


def test_a_hurt_flashes_and_takes_a_heart_and_only_the_last_freezes():
    game = Session(("@*.", QUEST), for_players=False)
    campaign, before = game.campaign, len(game.hud_panels())
    while not campaign.world.score.hurts:
        campaign.advance(0.05, Input(forward=1))
    tint, *panels = game.hud_panels()
    assert tint.picture.getpixel((0, 0))[0] == 200 and not campaign.stun
    assert any(panel.picture is hearts(2, 3) for panel in panels)
    campaign.advance(0.45, Input())
    assert len(game.hud_panels()) == before


def test_a_blow_swings_across_the_view():
    game = Session(("@o", QUEST), for_players=False)
    before, lefts = len(game.hud_panels()), []
    for seconds, use in (0.02, True), (0.15, False):
        game.campaign.advance(seconds, Input(use=use))
        lefts.append(game.hud_panels()[0].picture.getbbox()[0])
    game.campaign.advance(0.2, Input())
    assert lefts[0] > lefts[1] and len(game.hud_panels()) == before


def test_64_names_leave_the_view_clear():
    names = [f"n{number}" for number in range(63)]
    game = Session(("@.", f"health = 20\ntiles.start.gives = {names}"))
    boxes = [
        Box(left, top, left + zoom * picture.width, top + zoom * picture.height)
        for picture, left, top, zoom in game.hud_panels()
    ]
    del boxes[2]  # the arrow, which lies on the map
    assert len(boxes) > 16 and not any(box.contains(240, 135) for box in boxes)
    assert sum(box.width * box.height for box in boxes) < 0.3 * np.prod(SIZE)
    assert not any(a.clipped(b).width > 0 < a.clipped(b).height for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(("symbol", "stays"), [("y", True), ("o", True), ("z", False)])
def test_what_was_used_stays_on_the_map_unless_it_vanished(symbol, stays):
    campaign = Session((f"@{symbol}", QUEST)).campaign

    def plan():
        return Minimap().panels(campaign.world, Box(0, 0, 99, 99), False, 9, None)[0].picture

    before = plan()
    campaign.advance(0.1, Input(use=True))
    assert campaign.world.state.things.gone.any() and (plan() == before) == stays
