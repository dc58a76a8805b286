"""Paint the three built-in panoramas, and those of the themes. Run: python tools/make_skies.py"""

import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage

THEMES = Path(__file__).resolve().parents[1] / "dungeon3d" / "themes"
WIDTH, HEIGHT = 2048, 1024
# The direction of each pixel of an equirectangular panorama, in degrees.
YAW, PITCH = np.meshgrid(
    (np.arange(WIDTH) + 0.5) / WIDTH * 360 - 180, 90 - (np.arange(HEIGHT) + 0.5) / HEIGHT * 180
)


def rgb(color):
    return np.array(ImageColor.getrgb(color), float)


def direction(yaw, pitch):
    """Unit vectors (..., 3) for yaws and pitches in degrees."""
    yaw, pitch = np.radians(yaw), np.radians(pitch)
    return np.stack([np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)], -1)


RAYS = direction(YAW, PITCH)


def degrees_from(yaw, pitch):
    """The angle between each pixel's direction and this one."""
    return np.degrees(np.arccos(np.clip(RAYS @ direction(yaw, pitch), -1, 1)))


def noise(x, y, seed, octaves=6):
    """Fractal noise (fBm) around 0."""
    total = 0
    for octave in range(octaves):
        lattice = np.random.default_rng([seed, octave]).normal(size=(64, 64))
        places = [x * 2.03**octave + 7 * octave, y * 2.03**octave]
        total = total + ndimage.map_coordinates(lattice, places, mode="grid-wrap") * 0.52**octave
    return total


def smoothstep(values, start, end):
    fraction = np.clip((values - start) / (end - start), 0, 1)
    return fraction * fraction * (3 - 2 * fraction)


def mix(picture, color, fraction):
    """Blend a picture towards a colour, by a fraction for each pixel."""
    return picture + (color - picture) * fraction[..., None]


def gradient(stops):
    """A sky whose colour follows the pitch; `stops` maps degrees to colours."""
    pitches, colors = list(stops), np.array([rgb(color) for color in stops.values()])
    return np.stack([np.interp(PITCH, pitches, channel) for channel in colors.T], axis=-1)


def add_clouds(picture, seed, cover, lit, shaded, sun, stretch=1.0):
    """Paint clouds on a flat layer overhead, bright on the side of the sun."""
    x, z = (1.5 * RAYS[..., axis] / (np.abs(RAYS[..., 1]) + 0.16) for axis in (0, 2))
    towards = 0.09 * direction(*sun)
    density = noise(x, z * stretch, seed) + cover
    sunward = noise(x + towards[0], (z + towards[2]) * stretch, seed) + cover
    light = np.clip(0.72 + 0.9 * (density - sunward) - 0.25 * density, 0, 1)
    colors = mix(rgb(shaded) + 0 * picture, rgb(lit), light)
    return mix(picture, colors, smoothstep(density, 0, 0.75) * smoothstep(PITCH, 1, 11) * 0.95)


def add_hills(picture, far, near):
    """Paint two ridges along the horizon, in the colours `far` and `near`."""
    for seed, color, top in (1, far, 2.6), (2, near, 0.8):
        ridge = top + 0.9 * noise(*(3 * RAYS[HEIGHT // 2, :, ::2].T), seed)
        picture = mix(picture, rgb(color), smoothstep(ridge - PITCH, -0.1, 0.1))
    return picture


def add_disc(picture, place, radius, color, glow, reach):
    """Paint a sun or moon at (yaw, pitch), with a glow that fades over `reach` degrees."""
    away = degrees_from(*place)
    picture = mix(picture, rgb(glow), 0.85 * np.exp(-away / reach))
    return mix(picture, rgb(color), smoothstep(away, radius + 0.3, radius - 0.1))


def day(sun):
    sky = gradient({0: "#CBDDEB", 10: "#9CC3EA", 35: "#5C9AE0", 90: "#3874CC"})
    sky = add_clouds(sky, 5, -0.2, "#F1F1EE", "#9DAEC4", sun)
    return add_disc(sky, sun, 3, "#FFFBE8", "#FFF6DC", 8)


def dusk(sun):
    sky = gradient({0: "#C9857A", 9: "#93688A", 28: "#504A82", 90: "#222A58"})
    sky = mix(sky, rgb("#F59A48"), np.exp(-degrees_from(*sun) / 50 - np.abs(PITCH) / 22))
    sky = add_clouds(sky, 8, -0.3, "#EE9C78", "#4E3E62", sun, stretch=0.45)
    return add_disc(sky, sun, 2.6, "#FFDCA0", "#FFB060", 7)


def night(moon):
    rng = np.random.default_rng(3)
    sky = gradient({0: "#1C2844", 20: "#10182F", 90: "#070B1A"})
    band = np.exp(-((RAYS @ direction(100, 25) / 0.16) ** 2))
    dust = np.clip(0.6 + 0.4 * noise(4 * RAYS[..., 0] + RAYS[..., 1], 4 * RAYS[..., 2], 4), 0, 1.3)
    sky = mix(sky, rgb("#343C62"), 0.55 * band * dust)
    is_star = rng.random(PITCH.shape) < (0.0022 + 0.004 * band) * np.cos(np.radians(PITCH))
    stars = ndimage.gaussian_filter(is_star * (0.25 + rng.random(PITCH.shape) ** 5), 0.45)
    sky = mix(sky, rgb("#E8EEFF"), np.clip(1.3 * stars, 0, 1) * smoothstep(PITCH, 2, 14))
    sky = add_disc(sky, moon, 2.8, "#C4D4F4", "#46567E", 7)
    seas = smoothstep(noise(YAW / 1.6, PITCH / 1.3, 9, 3), 0, 0.8) * (degrees_from(*moon) < 2.6)
    return add_clouds(mix(sky, rgb("#96A6CC"), 0.6 * seas), 12, -0.85, "#36425E", "#141A2C", moon)


class Land(NamedTuple):
    """The country round a theme. Lengths are in kilometres."""

    seed: int
    steepness: float  # the height of its farthest range over its distance
    cragginess: float  # from 0 for rolling hills to 1 for sharp ridges
    woods: float  # about −1 for none, and 1 for all
    colors: tuple[str, str, str]  # of open ground, woods and peaks in full light
    haze: str
    clarity: float  # the distance at which the haze hides most of it


def terrain(land, yaws, away):
    """The height, and the cover of trees from 0 to 1, at each point. Further ranges are higher."""
    x, z, far = away * np.sin(yaws), -away * np.cos(yaws), np.log(away / NEAREST)
    # Features grow with distance, so that every range has about as many peaks as the last.
    u, v = (axis / away * (1.2 + 0.6 * far) for axis in (x, z))
    hills, ridges = noise(u, v, land.seed, 4), 0.7 - np.abs(noise(u, v, land.seed + 1, 6))
    crags = land.cragginess * smoothstep(away, 1, 8)
    ranges = np.maximum(np.sin(7 * far + 1.2 * hills), 0)
    relief = np.maximum(0.3 + 0.2 * ranges + 0.15 * hills + 0.24 * crags * ridges, 0)
    height = land.steepness * away * relief * (far / 4.4) ** 1.4
    woods = smoothstep(noise(6 * u, 6 * v, land.seed + 2, 3) + land.woods - away / 7, 0, 0.25)
    crowns = 0.008 + 0.0022 * noise(130 * x, 130 * z, land.seed + 3, 1) / np.maximum(away, 1)
    return height + woods * crowns, woods


def add_land(picture, land, sun, fog):
    """Ray-march a landscape in front of a sky. Below the horizon it sinks into the level's fog."""
    yaws, away = np.radians(YAW[0])[:, None], np.geomspace(NEAREST, 24, 480)
    turn = np.radians(sun[0]) - yaws
    height, woods = terrain(land, yaws, away)
    height *= 1 - 0.5 * np.exp(14 * (np.cos(turn) - 1))  # a valley, for the sun to set in
    outwards = np.gradient(height, away, axis=1)
    sideways = (np.roll(height, -1, 0) - np.roll(height, 1, 0)) / (4 * np.pi / WIDTH * away)
    light = 0.62 - 0.5 * np.tanh(1.4 * (outwards * np.cos(turn) + sideways * np.sin(turn)))
    ground, trees, peaks = map(rgb, land.colors)
    tall = height / (land.steepness * 24)
    colors = mix(
        mix(ground + 0 * light[..., None], trees, woods), peaks, smoothstep(tall, 0.33, 0.45)
    )
    colors *= (0.35 + 0.65 * light)[..., None]
    # Haze takes the colour of the sky behind it, and lies thickest in the valleys.
    behind = ndimage.uniform_filter1d(picture[HEIGHT // 2 - 8], 200, axis=0, mode="wrap")
    haze = (rgb(land.haze) + behind[:, None]) / 2
    pitches = np.degrees(np.arctan2(height - 0.04, away))
    skyline = np.maximum.accumulate(pitches, axis=1)
    in_valley = np.exp(-(skyline - np.roll(skyline, 40, axis=1)).clip(0) / 1.1)
    colors = mix(colors, haze, 1 - np.exp(-((away / land.clarity) ** 0.8) * (1 + 0.8 * in_valley)))

    rows = 90 - (np.arange(2 * HEIGHT) + 0.5) / HEIGHT * 90
    steps = np.array([np.searchsorted(column, rows) for column in skyline]).T
    seen = colors[np.arange(WIDTH), steps.clip(max=len(away) - 1)]
    fine = mix(picture.repeat(2, axis=0), seen, steps < len(away))
    picture = fine.reshape(HEIGHT, 2, WIDTH, 3).mean(axis=1)
    return mix(picture, rgb(fog), smoothstep(PITCH, 0.3, -6))


NEAREST = 0.3  # kilometres from the eye to the first of the land
# The place of each sky's sun or moon, and the colours of its own two ridges.
SKIES = {
    day: ((140, 46), "#9DB6CC", "#7E9CA8"),
    dusk: ((-105, 9), "#6A4E6C", "#3E344E"),
    night: ((35, 40), "#121A2E", "#0A0F1C"),
}
LANDS = {
    "castle": (dusk, Land(21, 0.3, 0.7, 0.4, ("#4A4438", "#20242A", "#D8A098"), "#5C4C80", 13)),
    "crypt": (night, Land(31, 0.3, 0.4, 1.2, ("#121C20", "#060C10", "#384460"), "#3A5468", 11)),
    "cave": (dusk, Land(41, 0.36, 1, -0.8, ("#4C3844", "#242838", "#946C68"), "#484880", 13)),
    "garden": (day, Land(51, 0.3, 0.6, 0.1, ("#8CB454", "#34643C", "#F4F4F8"), "#6890CC", 10)),
}


def save(picture, path):
    picture = Image.fromarray(picture.clip(0, 255).round().astype(np.uint8))
    picture.save(path, quality=88, subsampling=0, optimize=True)


def main():
    painted = {}
    for paint, (sun, *ridges) in SKIES.items():
        painted[paint] = paint(sun)
        save(add_hills(painted[paint], *ridges), THEMES / "skies" / f"{paint.__name__}.jpg")
    for name, (paint, land) in LANDS.items():
        fog = tomllib.loads((THEMES / name / "theme.toml").read_text("utf-8"))["fog"]
        save(add_land(painted[paint], land, SKIES[paint][0], fog), THEMES / name / "sky.jpg")


if __name__ == "__main__":
    main()
