"""Build the themes' solids. Run: python tools/make_models.py"""

from pathlib import Path

from models import castle, cave, crypt, garden

THEMES = Path(__file__).resolve().parents[1] / "dungeon3d" / "themes"


def main():
    for name, theme in {"castle": castle, "crypt": crypt, "cave": cave, "garden": garden}.items():
        (folder := THEMES / name / "models").mkdir(exist_ok=True)
        for stem, model in theme.models().items():
            (folder / f"{stem}.vox").write_bytes(model.file())


if __name__ == "__main__":
    main()
