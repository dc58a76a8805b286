"""Web pages in a browser."""

BLANK_PAGE = """<canvas id="view"></canvas>
<script>view.getContext("webgl2").clear(0x4000); window.dungeon3d = {}</script>"""

# Reading a pixel back waits until the frame has really been drawn.
_FINISH = """Object.defineProperty(window, "dungeon3d", {set() {
    const gl = view.getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    window.isDrawn = true;
}})"""


def first_frame(browser, path):
    """The CPU seconds, over all the browser's processes, to open a page and draw one frame."""
    page, session = browser.new_page(), browser.new_browser_cdp_session()
    page.add_init_script(_FINISH)
    before = _cpu_seconds(session)
    page.goto(path.as_uri())
    page.wait_for_function("window.isDrawn", polling=50)
    after = _cpu_seconds(session)
    page.close()
    return sum(seconds - before.get(process, 0) for process, seconds in after.items())


def _cpu_seconds(session):
    """The CPU seconds so far of each of the browser's processes, by id."""
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    return {each["id"]: each["cpuTime"] for each in processes}
