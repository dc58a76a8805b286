"""Suites for the web page, in a browser. Times are CPU seconds over all its processes."""

import gzip
import shutil
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np

import dungeon3d
from dungeon3d.level.body import EYE_HEIGHT
from dungeon3d.level.sector_map import build_sector_map
from tests import kit
from tests.browser import chromium
from tests.web.posing import posing_page, random_poses

from .processes import command_seconds
from .rows import ratio_row, times

_BLANK_PAGE = """<canvas id="view"></canvas>
<script>view.getContext("webgl2").clear(0x4000); window.dungeon3d = {}</script>"""

# Reading a pixel back waits until a frame has really been drawn. No later frame comes unasked.
_FINISH = """window.requestAnimationFrame = () => 0;
window.finish = () => {
    const gl = view.getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
};
Object.defineProperty(window, "dungeon3d", {set() { finish(); window.isDrawn = true }})"""
_SHOW_ALL = """async (poses) => {
    let triangles = 0;
    for (const pose of poses) (triangles += await show(pose)), finish();
    return triangles / poses.length;
}"""
_THREE = kit.ROOT / ".ci/node_modules/three"
_THREE_FILES = "build/three.core.js", "build/three.module.js", "examples/jsm/loaders/GLTFLoader.js"
_POSES = 12
_AT_REST, _MOST_WAITS = 0.025, 20  # CPU seconds in a wait of half a second


def web(folder):
    """Measure a web page's size, export time and first frame."""
    blank, page = folder / "blank.html", folder / "game.html"
    blank.write_text(_BLANK_PAGE)
    with chromium() as browser:
        for side, theme in (32, "none"), (32, "castle"), (64, "castle"), (256, "castle"):
            path, started = _new_level(folder, side, theme), time.process_time()
            dungeon3d.export(path, page)
            export = time.process_time() - started
            ours, base = _first_frames(browser, page.as_uri(), blank.as_uri())
            what = f"web page, first frame / a blank one's, {side}², theme {theme}"
            figures = f"{page.stat().st_size / 1e6:.2f} MB, written in {export:.1f} s"
            yield ratio_row(what, ours, base, f"{times(ours, base)}; {figures}")


def three(folder):
    """Compare the page of a 128×128 castle with three.js showing its baked GLB."""
    level, site = dungeon3d.load(_new_level(folder, 128, "castle")), folder / "site"
    shutil.copytree(_THREE, site / "three")
    shutil.copy(Path(__file__).with_name("three.html"), site)
    page, model = site / "game.html", site / "level.glb"
    dungeon3d.export(level, page)
    dungeon3d.export(level, model, lights="baked")
    posing_page(page, site / "posing.html")

    theirs = sum(map(_gzipped_size, [model, *(_THREE / name for name in _THREE_FILES)]))
    for how, ours in ("as written", page.stat().st_size), ("gzipped", _gzipped_size(page)):
        what = f"128² castle: page {how} / its baked GLB and three.js, gzipped"
        yield ratio_row(what, ours, theirs, f"{ours / 1e6:.1f} / {theirs / 1e6:.1f} MB")

    with chromium() as browser, _served(site) as url:
        seconds = _first_frames(browser, f"{url}/game.html", f"{url}/three.html")
        yield ratio_row("128² castle: first frame, page / three.js", *seconds)
        urls = f"{url}/posing.html", f"{url}/three.html"
        seconds, triangles = _frames(browser, urls, _poses(level))
        figures = "{}; {:,.0f} / {:,.0f} triangles".format(times(*seconds), *triangles)
        yield ratio_row("128² castle: frame, page / three.js", *seconds, figures)


def _new_level(folder, side, theme):
    path = folder / f"web-{side}-{theme}.png"
    command_seconds("new", path, f"--size={side}x{side}", "--seed=1", f"--theme={theme}")
    return path


def _poses(level):
    """Return random level gazes, each with its eye's position in the world."""
    poses = random_poses(level, _POSES)
    cols, rows = np.array([(pose["col"], pose["row"]) for pose in poses]).T
    (x, z), floors = level.to_world(cols, rows), build_sector_map(level).footing(cols, rows)[0]
    eyes = np.stack([x, floors + EYE_HEIGHT, z], axis=1).tolist()
    return [pose | {"position": eye} for pose, eye in zip(poses, eyes, strict=True)]


def _first_frames(browser, *urls):
    """Return the seconds to open each page and draw one frame: the best of three, in turns."""

    def first_frame(url):
        with browser.new_page() as page:
            return _cpu_seconds(browser, partial(_open, page, url, "window.isDrawn"))

    return np.min([list(map(first_frame, urls)) for _ in range(3)], axis=0)


def _frames(browser, urls, poses):
    """Return each page's mean seconds and triangles to a frame, once it has seen all the poses."""
    pages = [_open(browser.new_page(), url, "window.show") for url in urls]
    tours = [partial(page.evaluate, _SHOW_ALL, poses) for page in pages]
    triangles = [tour() for tour in tours]
    rounds = [[_cpu_seconds(browser, tour) for tour in tours] for _ in range(3)]
    return np.min(rounds, axis=0) / len(poses), triangles


def _open(page, url, condition):
    """Load a page at Playwright's 1280×720, and wait for a JavaScript condition."""
    page.set_default_timeout(0)
    page.add_init_script(_FINISH)
    page.goto(url)
    page.wait_for_function(f"Boolean({condition})", polling=50)
    return page


def _cpu_seconds(browser, work):
    """Return the CPU seconds that all the browser's processes spend during a call.

    It first waits for them to rest, as a new tab goes on starting up for a while.
    """
    session = browser.new_browser_cdp_session()

    def so_far():
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return {each["id"]: each["cpuTime"] for each in processes}

    def since(before):
        return sum(seconds - before.get(process, 0) for process, seconds in so_far().items())

    for _ in range(_MOST_WAITS):
        start = so_far()
        time.sleep(0.5)
        if since(start) < _AT_REST:
            break
    start = so_far()
    work()
    return since(start)


def _gzipped_size(path):
    return len(gzip.compress(path.read_bytes(), 6))


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def _served(folder):
    """Serve a folder on this machine and yield its URL, as three.js cannot load from files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
