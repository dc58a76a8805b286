"""A beginner's slips in settings, wildcards and stairs, and what is said of each."""

from pathlib import Path

import pytest
from kit import ruled, stack, walk
from tones import tone

import dungeon3d
from dungeon3d import DungeonError
from dungeon3d.author.check import check_level

NAN = '[tiles.nan]\nkind = "sprite"\nsymbol = "N"\nblocks = true\n'
FENCE = 'tiles.fence = { kind = "fence", symbol = "F" }\n'


def loaded(toml):
    Path("a.txt").write_text("#####\n#@..#\n#####\n")
    Path("a.toml").write_text(toml)
    return dungeon3d.load("a.txt")


@pytest.mark.parametrize(
    ("toml", "is_noted"),
    [
        (f"{NAN}health = 3", True),
        (f'{NAN}says = """\n[tiles.x]\n"""\n\nhealth = 3  # hearts\n\n# the end', True),
        (f"health = 2\n{NAN}health = 3", False),
        (f"{NAN}hurts = true\nhealth = 3", False),
        (f"{NAN}chases = 1\nhealth = 3", False),
        (f"{NAN}health = 3\nheight = 1", False),
        (f"{NAN}health = 3\n[story]", False),
        ('[tiles]\nnan = { kind = "sprite", health = 3 }', False),
        ('[tiles]\nnan.kind = "sprite"\nnan.health = 3', False),
    ],
)
def test_a_health_at_the_end_of_the_file(toml, is_noted):
    assert any("move it above all tables" in note for note in loaded(toml).notes) == is_noted


@pytest.mark.parametrize(
    ("toml", "hint"),
    [
        ('title = "A"', r"title belongs under \[story\]"),
        (f'{NAN}intro = "A"', r"intro belongs under \[story\]"),
        ('[sounds]\ncover = "a.png"', r"cover belongs under \[story\]"),
        ('[tiles]\nending = "A"', r"ending belongs under \[story\]"),
        ('[story]\nmusic = "a.wav"', r"move it above \[story\]"),
        ("[story]\nsounds = false", r"move it above \[story\]"),
        ("[sounds]\nhealth = 3", r"move it above \[sounds\]"),
        ("[tiles]\nhealth = 3", r"move it above \[tiles\]"),
        ("[decor.torch]\nseal = true", r"move it above \[decor.torch\]"),
        ("[tiles.door]\nsounds = false", "did you mean 'sound'"),
    ],
)
def test_a_key_in_the_wrong_table(toml, hint):
    with pytest.raises(DungeonError, match=hint):
        loaded(toml)


def test_a_sound_that_a_tile_cannot_cause():
    tone("a.wav")
    lever = f'{NAN}gives = "power"\n'
    with pytest.raises(DungeonError, match=r"nan.sound.open would never play.*choose from give$"):
        loaded(f'{lever}sound.open = "a.wav"')
    for sound in 'sound.give = "a.wav"', 'sound = "a.wav"':
        assert [*loaded(lever + sound).settings.sounds.events["nan"]] == ["give"]


def test_a_storey_among_the_levels_is_left_out(run, caplog):
    stack("@X", "..")
    assert dungeon3d.play("storey1.txt", "storey0.txt").level.storeys == 2
    assert "storey1.txt is a storey of storey0.txt" in caplog.text
    Path("storey1.txt").write_text("####\n#==#\n####\n")  # it could not be played alone
    done = run("export", "storey1.txt", "storey0.txt", "-o", "a.glb")
    assert "storey1.txt is a storey of" in done.err and "wrote a.glb" in done.out
    assert "storey1.txt:" not in run("check", "storey0.txt", "storey1.txt").out


def test_a_level_among_its_own_storeys_is_named_only_if_it_fails():
    stack("@..")
    assert dungeon3d.load("storey0.txt", storeys=["storey0.txt"] * 2).storeys == 3
    with pytest.raises(DungeonError, match="among its own storeys"):
        dungeon3d.load("storey0.txt", storeys=["storey0.txt"], storey_height=1)


@pytest.mark.parametrize(
    "storeys", [("@======= ########", "#OOOOOO= ########"), ("@$ ## ##  ## ##", ".. .. .. .. ..")]
)
def test_a_ground_storey_needs_no_plain_floor(storeys):
    assert not [note for note in stack(*storeys).notes if "misread" in note]


def test_the_stairs_come_before_what_they_cause_and_no_key_or_lamp_is_made_up():
    lever = 'tiles.pull = { kind = "floor", symbol = "Y", gives = "power" }\n'
    level = stack("X@==##", "#####Y", toml=f'{lever}tiles.exit.needs = "power"\n')
    findings = check_level(level, 5).findings
    assert [each.code for each in findings[:2]] == ["unreachable-exit", "stairs-to-nowhere"]
    words = " ".join(each.message for each in findings)
    assert len(findings) == 4 and "key" not in words and "lamp" not in words


@pytest.mark.parametrize(
    ("upper", "is_fenced"), [("OOO=F. ######", True), ("OOO=#. ###F..", False)]
)
def test_a_fence_across_the_head_of_the_stairs(upper, is_fenced):
    first = check_level(stack("@.==## ######", upper, toml=FENCE), 5).findings[0]
    assert first.code == "stairs-to-nowhere"
    assert first.message.startswith("the fence at column 5, row 1 of storey 1 stands") == is_fenced


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("blocks = true", "It needs the key and thanks"),
        ('blocks = true, says = "Hello."', "Hello."),
        ('pickup = true, says = "Taken."', "It needs the key and thanks"),
    ],
)
def test_a_refusal_gives_way_to_a_text_that_shows(more, message):
    nan = 'kind = "sprite", symbol = "N", needs = ["key", "thanks"], gives = "thanks"'
    game = dungeon3d.play(ruled("@N", f"tiles.nan = {{ {nan}, {more} }}"), yaw=90)
    walk(game, 1, use=True)
    world = game._run.world
    assert "locked" in [event.kind for event in game.events] and game.message == message
    assert bool(world.quest.news) == (message != "Hello.")
    assert message != "Hello." or world.prompt == ("", "")
