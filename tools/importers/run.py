"""Open the showcase in Blender, Godot 3 and three.js, check it there, and picture it beside ours.

    python tools/importers/run.py [blender] [godot] [three] [vtt]

It needs blender, godot3, xvfb-run and chromium on the PATH, and `npm install --prefix .ci`.
BLENDER_PYTHON may name a Python that has `bpy`, in place of blender.
"""

import base64
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import trimesh
from PIL import Image, ImageDraw

import dungeon3d
from dungeon3d.level.body import EYE_HEIGHT, FIELD_OF_VIEW
from dungeon3d.write.lettering import font

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LEVEL = dungeon3d.load(ROOT / "examples" / "showcase.bmp")
AT, YAW, SIZE = (15, 21), 283, (480, 270)
# World units from the eye to the first surface down, north, east, south and west, counted on the
# level's picture. The last surface is a door.
RAYS = [1.5, 3, 3, 5, 11.75]
DOORS = LEVEL.tile_counts["door"]
X, Z = LEVEL.to_world(AT[0] + 0.5, AT[1] + 0.5)
VIEW = json.dumps({"position": [X, EYE_HEIGHT, Z], "yaw": YAW, "fov": FIELD_OF_VIEW, "size": SIZE})


def export_and_count(path, **options):
    """Export, and return the number of triangles in the file."""
    dungeon3d.export(LEVEL, path, **options)
    return len(trimesh.load_scene(path, process=False).triangles)


def run_for_report(*command, **environment):
    """Run a command, and parse the JSON after "REPORT" in its output."""
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=300
    )
    reports = [line for line in done.stdout.splitlines() if line.startswith("REPORT")]
    assert reports, done.stdout + done.stderr
    return json.loads(reports[0].removeprefix("REPORT"))


def blender(folder):
    """Check each kind of export in Blender, and yield (label, picture) for it."""
    script, python = HERE / "blender_scene.py", os.environ.get("BLENDER_PYTHON")
    program = [python, script] if python else ["blender", "--background", "--python", script, "--"]
    for label, name, lights in (
        ("OBJ", "level.obj", "none"),
        ("GLB, point lights", "level.glb", "point"),
        ("GLB, baked", "level.glb", "baked"),
    ):
        triangles = export_and_count(folder / name, lights=lights)
        report = run_for_report(*program, folder / name, folder / "shot.png", VIEW)
        assert (report["triangles"], report["doors"]) == (triangles, DOORS), report
        assert not report["missing textures"], report
        yield f"Blender {report['version']}: {label}", Image.open(folder / "shot.png").copy()


def godot(folder):
    """Check both kinds of lights in Godot 3, and yield (label, picture) for each."""
    (folder / "project.godot").write_text("config_version=4\n")
    shutil.copy(HERE / "godot_scene.gd", folder)
    program = "xvfb-run", "-a", "godot3", "--audio-driver", "Dummy", "--path", folder
    for lights in "point", "baked":
        shutil.rmtree(folder / ".import", ignore_errors=True)
        for leftover in (*folder.glob("*.import"), *folder.glob("*.material")):
            leftover.unlink()
        export_and_count(folder / "level.glb", lights=lights, engine="godot")
        # The editor imports when it opens, and has no switch to quit only after that.
        subprocess.run(["xvfb-run", "-a", "timeout", "25", *program[2:], "-e"], capture_output=True)
        window = "--resolution", "{}x{}".format(*SIZE)
        shot = folder / ".import" / "shot.png"
        report = run_for_report(
            *program, *window, "-s", "godot_scene.gd", VIEW=VIEW, PICTURE=str(shot), LIGHTS=lights
        )
        assert np.allclose(report["rays"], RAYS, atol=0.01) and report["doors"] == DOORS, report
        yield f"Godot {report['version'].split('-')[0]}: {lights}", Image.open(shot).copy()


def three(folder):
    """Check both kinds of lights in three.js, and yield (label, picture) for each."""
    reports = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def log_message(self, *_):
            pass

    shutil.copy(HERE / "three_scene.html", folder)
    (folder / "three").symlink_to(ROOT / ".ci" / "node_modules" / "three")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    page = f"http://127.0.0.1:{server.server_port}/three_scene.html?{urlencode({'view': VIEW})}"
    flags = "--headless --enable-unsafe-swiftshader --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for lights in "point", "baked":
        triangles = export_and_count(folder / "level.glb", lights=lights)
        command = ["chromium", *flags.split(), f"--user-data-dir={folder / lights}", page]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                report = reports.get(timeout=90)
            finally:
                browser.terminate()
        assert (report["triangles"], report["doors"]) == (triangles, DOORS)
        picture = Image.open(BytesIO(base64.b64decode(report["picture"])))
        yield f"three.js {report['version']}: {lights}", picture
    server.shutdown()


def vtt(folder):
    """Yield (label, picture) for the tabletop map, plain and with its data drawn on it."""
    dungeon3d.export(LEVEL, folder / "level.dd2vtt")
    data = json.loads((folder / "level.dd2vtt").read_text())
    picture = Image.open(BytesIO(base64.b64decode(data["image"])))
    traced, grid = picture.copy(), data["resolution"]["pixels_per_grid"]
    draw = ImageDraw.Draw(traced)

    def pixels(points):
        return [(point["x"] * grid, point["y"] * grid) for point in points]

    for line in data["line_of_sight"]:
        draw.line(pixels(line), "#00E5FF", grid // 8)
    for portal in data["portals"]:
        draw.line(pixels(portal["bounds"]), "#FF30C0", grid // 5)
    for centre in pixels(light["position"] for light in data["lights"]):
        draw.circle(centre, grid / 2, outline="#FFF200", width=grid // 10)
    for label, image in ("the picture", picture), ("its walls, portals and lights", traced):
        yield label, image.reduce(grid // 24)


def side_by_side(labelled):
    """Arrange (label, picture) pairs in a grid."""
    width, height = labelled[0][1].size
    across = 2 if len(labelled) % 2 == 0 else 3
    sheet = Image.new("RGB", (across * width, len(labelled) // across * height))
    for number, (label, picture) in enumerate(labelled):
        left, top = number % across * width, number // across * height
        sheet.paste(picture.convert("RGB"), (left, top))
        ImageDraw.Draw(sheet).text(
            (left + 8, top + 6), label, "white", font(17), stroke_width=2, stroke_fill="black"
        )
    return sheet


def main():
    programs = {program.__name__: program for program in (blender, godot, three, vtt)}
    ours = [("dungeon3d", dungeon3d.render(LEVEL, SIZE, at=AT, yaw=YAW))]
    for name in sys.argv[1:] or programs:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            theirs = list(programs[name](Path(folder)))
        path = ROOT / "docs" / "images" / f"{name}.jpg"
        side_by_side(ours * (name != "vtt") + theirs).save(path, quality=88)
        print(f"{'; '.join(label for label, _ in theirs)}: look at {path}")


if __name__ == "__main__":
    main()
