"""What is heard of a world."""

from dataclasses import replace
from itertools import pairwise

import pytest
from kit import ruled, scaled, stack
from tones import GATE_AND_TONES, GATE_ON_THE_LEFT, tone, write_tones

from dungeon3d.audio.constants import FAINTEST_EVENT
from dungeon3d.audio.soundscape import Placement, Soundscape, hums_around
from dungeon3d.level.navigation.start import require_start
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

HUM = 'tiles.lamp.hum = "700.wav"'


@pytest.fixture(autouse=True)
def _tones(_in_an_empty_folder):
    write_tones()


def world_of(level, yaw=90):
    return World(level, require_start(level, None, yaw))


def walked(world, steps, **controls):
    """Return the cues of a walk forwards."""
    soundscape, cues = Soundscape(), []
    for _ in range(steps):
        world.step(Input(forward=1, **controls))
        cues += soundscape.cues(world)
    return cues


def hum(rows, toml=HUM, yaw=90):
    return next(iter(hums_around(world_of(ruled(rows, toml), yaw)).values()), None)


def test_another_storey_is_heard_through_a_hole_and_muffled_by_a_floor():
    def heard(*storeys):
        return next(iter(hums_around(world_of(stack(*storeys, toml=HUM))).values()), None)

    beside, open_, shut = heard("@..L", "...."), heard("@...", "OOOL"), heard("@...", "...L")
    assert (beside.muffle, open_.muffle, shut.muffle) == (0, 0, 1)
    assert beside.gain > open_.gain > shut.gain > 0
    assert heard("@", *".....", "L") is None  # six storeys are nine squares


@pytest.mark.parametrize(("above", "muffle"), [("OOOOOA", 0), (".....A", 1)])
def test_a_gate_in_another_storey_is_heard(above, muffle):
    toml = 'tiles.key = { kind = "sprite", symbol = "F", pickup = true }\n' + GATE_AND_TONES
    (cue,) = walked(world_of(stack("@F....", above, toml=toml)), 30)
    assert cue.placement.muffle == muffle


def test_a_gate_is_heard_from_its_side():
    (cue,) = walked(world_of(ruled(GATE_ON_THE_LEFT, GATE_AND_TONES), 0), 120)
    assert cue.sound.path.name == "1000.wav" and cue.speed == 1
    assert cue.placement.pan < -0.5 and cue.placement.muffle == 0 and 0.5 < cue.placement.gain < 1


def test_many_gates_far_away_are_one_faint_sound():
    (cue,) = walked(world_of(ruled("@F.#" + "." * 30 + "A.A.A", GATE_AND_TONES)), 60)
    assert cue.placement.muffle == 1 and 0 < cue.placement.gain < FAINTEST_EVENT


def test_what_happens_to_the_player_is_heard_in_full_wherever_it_sends_them():
    cues = walked(world_of(ruled("@......!", 'sounds.hurt = "300.wav"')), 200)
    assert [cue.placement for cue in cues] == [Placement(1, 0, 0)]


def test_a_lock_that_is_pushed_on_every_step_sounds_once():
    assert len(walked(world_of(ruled("@%J", 'sounds.locked = "300.wav"')), 120)) == 1


def test_footfalls_follow_the_floor_and_never_repeat():
    cues = walked(world_of(ruled("@.......~~~~~~~", theme="castle")), 400)
    names = [cue.sound.path.stem for cue in cues]
    assert len(names) > 8 and all(a != b for a, b in pairwise(names))
    assert [name[:-2] for name in (names[0], names[-1])] == ["step", "step-water"]
    assert len({cue.speed for cue in cues}) == len(cues)


def test_a_hum_fades_out_at_eight_squares():
    gains = [hum("@" + "." * gap + "L").gain for gap in range(7)]
    assert gains == sorted(set(gains), reverse=True) and gains[0] == pytest.approx(7 / 8)
    assert hum("@" + "." * 7 + "L") is None


def test_a_hum_turns_with_the_player():
    pans = [hum("@.L", yaw=yaw).pan for yaw in (0, 90, 180, 270)]
    assert pans == pytest.approx([0.8, 0, -0.8, 0])
    assert hum("L.@.L", yaw=0) == pytest.approx(hum("@.L")._replace(pan=0))


def test_walls_and_shut_doors_muffle_but_a_source_does_not_muffle_itself():
    clear = hum("@..L")
    for between in "#DS":
        assert hum(f"@{between}.L") == pytest.approx((0.45 * clear.gain, 0, 1))
    for symbol, name in ("B", "brick"), ("D", "door"), ("~", "water"):
        assert hum(f"@..{symbol}", f'tiles.{name}.hum = "700.wav"') == pytest.approx(clear)
    world = world_of(ruled("@D.L", HUM))
    world.state.doors.open(2, 1, at_once=True)
    assert [*hums_around(world).values()] == [pytest.approx(clear)]


def test_a_hum_goes_with_its_thing():
    world = world_of(ruled("@.$", 'tiles.treasure.hum = "700.wav"'))
    assert hums_around(world)
    walked(world, 90)
    assert not hums_around(world)


@pytest.mark.parametrize("cells", [2, 5])
def test_fine_cells_sound_as_squares_do(cells):
    toml = f'{HUM}\ntiles.water.hum = "700.wav"'
    for rows in "@.#.L", "@... ...L", "@.~~~ ..~~~":
        (placement,) = hums_around(world_of(scaled(rows, cells, toml))).values()
        assert placement == pytest.approx(hum(rows, toml))


def test_a_themes_torches_crackle():
    world = world_of(ruled("@" + "." * 30, theme="castle"))
    gains = []
    for col in range(1, 31):
        world.walker.player = replace(world.player, col=col + 0.5)
        gains += [it.gain for sound, it in hums_around(world).items() if sound.path.stem == "fire"]
    assert max(gains) == 1 and min(gains) < 0.7


def test_each_hum_is_a_voice_of_its_own():
    tone("b.wav")
    hums = hums_around(world_of(ruled("~~~.@.L", f'{HUM}\ntiles.water.hum = "b.wav"'), 0))
    assert {sound.path.name: it.pan for sound, it in hums.items()} == pytest.approx(
        {"b.wav": -0.8, "700.wav": 0.8}
    )
