"""Paint the three built-in panoramas. Run: python tools/make_skies.py"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage

SKIES = Path(__file__).resolve().parents[1] / "dungeon3d" / "themes" / "skies"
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


def day():
    sun = 140, 46
    sky = gradient({0: "#CBDDEB", 10: "#9CC3EA", 35: "#5C9AE0", 90: "#3874CC"})
    sky = add_clouds(sky, 5, -0.2, "#F1F1EE", "#9DAEC4", sun)
    return add_hills(add_disc(sky, sun, 3, "#FFFBE8", "#FFF6DC", 8), "#9DB6CC", "#7E9CA8")


def dusk():
    sun = -105, 9
    sky = gradient({0: "#C9857A", 9: "#93688A", 28: "#504A82", 90: "#222A58"})
    sky = mix(sky, rgb("#F59A48"), np.exp(-degrees_from(*sun) / 50 - np.abs(PITCH) / 22))
    sky = add_clouds(sky, 8, -0.3, "#EE9C78", "#4E3E62", sun, stretch=0.45)
    return add_hills(add_disc(sky, sun, 2.6, "#FFDCA0", "#FFB060", 7), "#6A4E6C", "#3E344E")


def night():
    moon, rng = (35, 40), np.random.default_rng(3)
    sky = gradient({0: "#1C2844", 20: "#10182F", 90: "#070B1A"})
    band = np.exp(-((RAYS @ direction(100, 25) / 0.16) ** 2))
    dust = np.clip(0.6 + 0.4 * noise(4 * RAYS[..., 0] + RAYS[..., 1], 4 * RAYS[..., 2], 4), 0, 1.3)
    sky = mix(sky, rgb("#343C62"), 0.55 * band * dust)
    is_star = rng.random(PITCH.shape) < (0.0022 + 0.004 * band) * np.cos(np.radians(PITCH))
    stars = ndimage.gaussian_filter(is_star * (0.25 + rng.random(PITCH.shape) ** 5), 0.45)
    sky = mix(sky, rgb("#E8EEFF"), np.clip(1.3 * stars, 0, 1) * smoothstep(PITCH, 2, 14))
    sky = add_disc(sky, moon, 2.8, "#C4D4F4", "#46567E", 7)
    seas = smoothstep(noise(YAW / 1.6, PITCH / 1.3, 9, 3), 0, 0.8) * (degrees_from(*moon) < 2.6)
    sky = add_clouds(mix(sky, rgb("#96A6CC"), 0.6 * seas), 12, -0.85, "#36425E", "#141A2C", moon)
    return add_hills(sky, "#121A2E", "#0A0F1C")


def main():
    SKIES.mkdir(exist_ok=True)
    for paint in day, dusk, night:
        picture = Image.fromarray(paint().clip(0, 255).round().astype(np.uint8))
        picture.save(SKIES / f"{paint.__name__}.jpg", quality=88, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
