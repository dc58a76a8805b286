"""Draw the pictures of the README and the guides. Run: python tools/make_pictures.py [NAME ...]"""

import argparse
import math
import runpy
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import dungeon3d
from dungeon3d.author.marked import marked_picture
from dungeon3d.cli import main as command
from dungeon3d.draw.offscreen import framebuffer, offscreen_context, read_picture
from dungeon3d.draw.overlay import Overlay
from dungeon3d.draw.renderer import Renderer
from dungeon3d.level.navigation.start import require_start
from dungeon3d.level.top_view import paint_colors
from dungeon3d.options import STYLES, THEME_NAMES, WALLS
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.viewer.hud import Hud
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.write.lettering import font

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES, IMAGES = ROOT / "examples", ROOT / "docs" / "images"
KEEP = EXAMPLES / "keep" / "keep.png"
PAPER, GAP = "#2F2F2F", 12  # a sheet's background, and the pixels between its pictures
# The (col, row) waypoints of the README's animation, in showcase.bmp.
WALK = [(13.5, 16.4), (15.2, 14.4), (13.5, 12.5), (12.4, 10.4), (13.5, 8.4), (13.5, 0.5)]
WALK_SIZE, WALK_FPS = (560, 315), 16


def enlarge(picture, height):
    """Scale a picture to this height, with hard pixels."""
    size = round(picture.width * height / picture.height), height
    return picture.convert("RGB").resize(size, Image.Resampling.NEAREST)


def render_antialiased(level, size, **options):
    """Render at twice the size and scale down (2×2 supersampling)."""
    return dungeon3d.render(level, (2 * size[0], 2 * size[1]), **options).reduce(2)


def in_a_row(*pictures, captions=()):
    """Put pictures side by side on a dark sheet, with captions below them."""
    width = sum(picture.width + GAP for picture in pictures) + GAP
    bottom = pictures[0].height + GAP
    sheet = Image.new("RGB", (width, bottom + (36 if captions else GAP)), PAPER)
    lefts = np.cumsum([GAP, *(picture.width + GAP for picture in pictures[:-1])]).tolist()
    for left, picture in zip(lefts, pictures, strict=True):
        sheet.paste(picture, (left, GAP))
    for left, caption in zip(lefts, captions, strict=False):
        ImageDraw.Draw(sheet).text((left, bottom + 8), caption, "white", font(17))
    return sheet


def in_rows(top, bottom):
    """Put one sheet over another of its width, with one gap between their pictures."""
    return Image.fromarray(np.vstack([top, np.asarray(bottom)[GAP:]]))


def written_by(*words):
    """The picture that a command writes to the file that is added as its last argument."""
    command([*words, "written.png"])
    return Image.open("written.png").copy()


def painting_and_render(path, **view):
    """A level's picture, enlarged, beside a view of it."""
    return in_a_row(enlarge(Image.open(path), 400), render_antialiased(path, (712, 400), **view))


def keep():
    """Four views of the keep."""
    views = [
        {"at": (5, 16), "yaw": 48, "pitch": 4},
        {"at": (3, 8), "yaw": 52, "pitch": -8},
        {"at": (15, 6), "yaw": 75, "pitch": -4},
        {"camera": "overview"},
    ]
    shots = [render_antialiased(KEEP, (480, 270), **view) for view in views]
    return in_rows(in_a_row(*shots[:2]), in_a_row(*shots[2:]))


def skies():
    """The keep's courtyard under each sky."""
    names = "day", "dusk", "night"
    shots = [
        render_antialiased(dungeon3d.load(KEEP, sky=sky), (320, 200), at=(17, 14), yaw=288, pitch=8)
        for sky in names
    ]
    return in_a_row(*shots, captions=names)


def walls():
    """The tower with each kind of walls, from above and from inside."""
    levels = [dungeon3d.load(EXAMPLES / "tower.png", walls=each, wall_height=3) for each in WALLS]
    above = in_a_row(*(render_antialiased(each, (320, 214), camera="top") for each in levels))
    inside = [
        render_antialiased(each, (320, 200), at=(14, 14), yaw=320, pitch=-8) for each in levels
    ]
    return in_rows(above, in_a_row(*inside, captions=WALLS))


def themes():
    """One view of the showcase in each theme."""
    view = {"at": (15, 12), "yaw": 240, "pitch": 5}
    levels = [dungeon3d.load(EXAMPLES / "showcase.bmp", theme=each) for each in THEME_NAMES]
    shots = [render_antialiased(level, (480, 270), **view) for level in levels]
    rows = (in_a_row(*shots[at : at + 2], captions=THEME_NAMES[at:]) for at in (0, 2))
    return Image.fromarray(np.vstack(list(rows)))


def styles():
    """The level that `new` makes in each style."""
    for style in STYLES:
        command(["new", f"{style}.png", "--style", style, "--seed", "3"])
    pictures = [enlarge(Image.open(f"{style}.png"), 160) for style in STYLES]
    return in_a_row(*pictures, captions=STYLES)


def painted_large():
    """A painting with 32 pixels to a cell, the cells read from it, and the level built."""
    picture = Image.new("RGB", (384, 256), "#787878")
    brush = ImageDraw.Draw(picture)
    brush.rounded_rectangle((28, 30, 165, 222), 18, "#22B14C")
    brush.rounded_rectangle((222, 35, 355, 196), 14, "#22B14C")
    brush.line((150, 110, 240, 114), "#22B14C", 34)
    brush.rectangle((190, 95, 222, 129), "#B97A57")
    brush.ellipse((250, 120, 345, 195), "#00A2E8")
    for place, radius, color in (
        ((57, 52), 13, "#FFF200"),
        ((272, 50), 6, "#FFF200"),
        ((82, 196), 15, "#ED1C24"),
        ((141, 206), 5, "#FF7F27"),
        ((334, 80), 11, "#A349A4"),
    ):
        brush.circle(place, radius, color)
    picture = picture.filter(ImageFilter.GaussianBlur(1))
    level = dungeon3d.load(picture, cell=32)
    cells = Image.fromarray(paint_colors(level.settings)[level.grid])
    overview = render_antialiased(level, (384, 256), camera="overview")
    captions = "as painted", "as read with --cell 32", "as built"
    return in_a_row(picture, enlarge(cells, 256), overview, captions=captions)


def thin_walls():
    """A painting with 4 cells to a square, and two views of it."""
    picture = Image.new("RGB", (640, 480), "#787878")
    brush = ImageDraw.Draw(picture)
    brush.polygon([(20, 20), (480, 20), (620, 160), (620, 460), (20, 460)], "#22B14C")
    brush.line([(20, 185), (245, 185), (245, 20)], "#787878", 10, "curve")
    brush.line([(245, 185), (420, 460)], "#787878", 12)
    brush.circle((130, 330), 85, outline="#787878", width=12)
    brush.rectangle((195, 305, 225, 355), "#22B14C")
    for door in (120, 185, 160, 185), (245, 60, 245, 140), (304, 278, 326, 312):
        brush.line(door, "#B97A57", 12)
    for place in (110, 90), (130, 330), (430, 130), (480, 370):
        brush.circle(place, 7, "#FFF200")
    level = dungeon3d.load(picture, cell=10, square_cells=4, theme="castle")
    views = {"at": (46, 23), "yaw": 268, "pitch": 4}, {"camera": "overview"}
    shots = [render_antialiased(level, (400, 270), **view) for view in views]
    return in_a_row(picture.resize((360, 270)), *shots)


def mistakes():
    """What `check` draws of a level with mistakes."""
    picture = Image.open(EXAMPLES / "lochy.bmp")
    for place, color in ((0, 8), "white"), ((12, 11), "#787878"), ((13, 8), "#787878"):
        ImageDraw.Draw(picture).point(place, color)
    for place, color in ((14, 11), "#A349A4"), ((8, 12), "#B97A57"), ((3, 1), "#FFAEC9"):
        ImageDraw.Draw(picture).point(place, color)
    picture.save("mistakes.bmp")
    return written_by("check", "mistakes.bmp", "--picture")


def steer_towards(world, goal):
    """The controls that walk the player to the (col, row) `goal`, opening doors on the way."""
    east, south = goal[0] - world.player.col, goal[1] - world.player.row
    turn = (math.degrees(math.atan2(east, -south)) - world.player.yaw + 180) % 360 - 180
    use = world.prompt[0] == "open"
    return Input(forward=1, turn=min(max(turn / 28, -1), 1), use=use)


def walk():
    """Yield the frames of a real game that follows the waypoints of WALK."""
    level = dungeon3d.load(EXAMPLES / "showcase.bmp")
    campaign = Campaign([level], require_start(level), pitch=-6)
    world, size = campaign.world, (2 * WALK_SIZE[0], 2 * WALK_SIZE[1])
    with offscreen_context() as ctx:
        target, renderer, overlay, hud = framebuffer(ctx, size), Renderer(ctx), Overlay(ctx), Hud()
        for goal in WALK:
            while math.dist(goal, (world.player.col, world.player.row)) > 0.7:
                campaign.advance(1 / WALK_FPS, steer_towards(world, goal))
                if campaign.final_score:
                    return
                assert campaign.time < 30, "the walk is stuck"
                camera = eye_camera(level, campaign.player, size)
                renderer.draw(target, world.state, camera, campaign.time)
                overlay.draw(hud.panels(campaign, camera, 1.3, WALK_FPS), size)
                yield read_picture(target, size).reduce(2)


def forge():
    """Three views of the forge as a player sees it, and the route that `check` draws."""
    path, size = EXAMPLES / "forge" / "forge.png", (960, 540)
    level, shots = dungeon3d.load(path), []
    campaign, hud = Campaign([level], require_start(level), pitch=-8), Hud(for_players=True)
    game = campaign._game
    with offscreen_context() as ctx:
        target, renderer, overlay = framebuffer(ctx, size), Renderer(ctx), Overlay(ctx)
        for *place, wait in (11.9, 9.9, 350, 0), (1.5, 3.5, 130, 1), (16.5, 7.5, 78, 2.4):
            game.teleport(*place)
            for _ in range(1 + round(10 * wait)):
                campaign.advance(0.1, Input())
            camera = eye_camera(level, campaign.player, size)
            renderer.draw(target, campaign.world.state, camera, campaign.time)
            overlay.draw(hud.panels(campaign, camera, 1.5, 60), size)
            shots.append(read_picture(target, size).reduce(2))
    way = ImageOps.pad(marked_picture(level, []), shots[0].size, color="#E8E8E8")
    return in_rows(in_a_row(*shots[:2]), in_a_row(shots[2], way))


def quest():
    """Four scenes of the castle example."""
    gatehouse, hall, crypt = map(dungeon3d.load, sorted(EXAMPLES.glob("castle/*.bmp")))
    views = (
        (gatehouse, 17, 19, 292),
        (gatehouse, 19, 26, 340),
        (hall, 16, 18, 10),
        (crypt, 16, 9, 0),
    )
    shots = [
        render_antialiased(level, (520, 292), at=(col, row), yaw=yaw, pitch=-2)
        for level, col, row, yaw in views
    ]
    return in_rows(in_a_row(*shots[:2]), in_a_row(*shots[2:]))


def inn():
    """The inn's three paintings, over views of its hall and its yard."""
    level = dungeon3d.load(EXAMPLES / "inn" / "inn.png")
    paintings = [enlarge(Image.open(each.path), 240) for each in level.all_storeys]
    views = ((12, 11, 1), 292, -9), ((17, 15), 348, 13)
    shots = [
        render_antialiased(level, (528, 330), at=at, yaw=yaw, pitch=pitch)
        for at, yaw, pitch in views
    ]
    top = in_a_row(*paintings, captions=[each.path.name for each in level.all_storeys])
    return in_rows(top, in_a_row(*shots))


def ready_tiles():
    """One room with the ready tiles, under each theme."""
    rows = "####### #..L.$# ###P### #FF.FF# #CI.ZY# #.....# #L.@.L# #######"
    (path := Path("ready.txt")).write_text(rows.replace(" ", "\n"), "utf-8")
    names = "lever", "portcullis", "potion", "sword", "checkpoint", "fence"
    symbols = dict(zip(names, "YPIZCF", strict=True))
    shots = [
        render_antialiased(dungeon3d.load(path, theme=name, symbols=symbols), (520, 260), pitch=-6)
        for name in THEME_NAMES
    ]
    top, bottom = (in_a_row(*shots[n : n + 2], captions=THEME_NAMES[n : n + 2]) for n in (0, 2))
    return Image.fromarray(np.vstack([top, bottom]))


def tutorial_game():
    """Follow the tutorial as its test does, and return the file of its level."""
    list(runpy.run_path(str(ROOT / "tests" / "manual.py"))["follow_tutorial"]())
    return "game.png"


def tutorial():
    """The tutorial's two paintings, over three views of its game."""
    level = dungeon3d.load(tutorial_game())
    paintings = [enlarge(Image.open(each.path), 288) for each in level.all_storeys]
    views = ((4, 8), 88, -5), ((4, 6), 35, 8), ((13, 8), 80, -2)
    shots = [
        render_antialiased(level, (316, 220), at=at, yaw=yaw, pitch=pitch)
        for at, yaw, pitch in views
    ]
    top = in_a_row(*paintings, captions=[each.path.name for each in level.all_storeys])
    return in_rows(top, in_a_row(*shots))


# Each file in docs/images, and the function that draws it. They run in an empty folder.
DRAWINGS = {
    "lochy.jpg": lambda: painting_and_render(EXAMPLES / "lochy.bmp", at=(8, 13), pitch=-6),
    "crypt.jpg": lambda: painting_and_render(
        EXAMPLES / "crypt" / "crypt.png", at=(1, 7), yaw=60, pitch=-6
    ),
    "castle.jpg": lambda: painting_and_render(EXAMPLES / "castle" / "2-great-hall.bmp", pitch=4),
    "keep.jpg": keep,
    "skies.jpg": skies,
    "walls.jpg": walls,
    "themes.jpg": themes,
    "scale.jpg": thin_walls,
    "quest.jpg": quest,
    "storeys.jpg": inn,
    "forge.jpg": forge,
    "cell.png": painted_large,
    "palette.png": lambda: written_by("palette", "-o"),
    "styles.png": styles,
    "ready.jpg": ready_tiles,
    "check.png": mistakes,
    "tutorial.jpg": tutorial,
    "tutorial-route.png": lambda: written_by("check", tutorial_game(), "--picture"),
    "walk.webp": walk,
}


def save(drawn, path):
    """Save a picture, or the frames of an animation."""
    if path.suffix == ".webp":
        first, *rest = drawn
        first.save(path, append_images=rest, duration=1000 // WALK_FPS, quality=45)
        assert path.stat().st_size < 3e6, "too heavy for a README"
    else:
        drawn.save(path, **({"quality": 90, "subsampling": 0} if path.suffix == ".jpg" else {}))


def main():
    files = {Path(file).stem: file for file in DRAWINGS}
    parser = argparse.ArgumentParser(description="Draw pictures into docs/images; by default, all.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(files))
    names = parser.parse_args().names or files
    if unknown := [name for name in names if name not in files]:
        parser.error(f"there is no picture {unknown[0]}; choose from {', '.join(files)}")
    for name in names:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            save(DRAWINGS[files[name]](), IMAGES / files[name])


if __name__ == "__main__":
    main()
