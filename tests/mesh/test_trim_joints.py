"""Where trim meets doors, windows and steps in the floor or the ceiling."""

import numpy as np
import pytest
from kit import themed

from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.decor.shells import roof_in, vault_in
from dungeon3d.mesh.trim import bend_normals, trim_in
from dungeon3d.mesh.trim.bays import find_bay_lines


def quads_of(level, name):
    """Return the (n, 4) columns, y and rows of a decor's quads."""
    found = run_to_end(trim_in(level, [level.box]))
    (x, y, z), *_ = (it.faces.positions.T for it in found if it.material.name(level) == name)
    cols, rows = level.to_grid(x, z)
    return cols.reshape(-1, 4), y.reshape(-1, 4), rows.reshape(-1, 4)


@pytest.mark.parametrize("opening", "D.")
def test_a_tall_vault_has_no_notch_over_a_door_or_a_passage(opening):
    level = themed(f"####.#### ####{opening}#### " + " ".join(["." * 9] * 9))
    ys = vault_in(level, level.box).ys_at(np.linspace(4, 7, 13) + 3.05j)
    assert ys.min() > 3.2 and np.ptp(ys) < 1e-3


def test_a_low_vault_clears_the_arch_of_a_door():
    level = themed("..... ##D## .....", "crypt")
    ys = vault_in(level, level.box).ys_at(np.array([1.5, 3.01, 3.5, 3.99]) + 3.001j)
    assert ys[0] < 2.2 and (ys[1:] > 2.6).all()


def test_a_vault_has_no_step_between_halls():
    level = themed(" ".join(["......###"] * 2 + ["." * 9] * 3 + ["......###"] * 2), "crypt")
    ys = vault_in(level, level.box).ys_at(np.linspace(2, 9, 701) + 4.5j)
    assert np.ptp(ys) > 0.3 and np.abs(np.diff(ys)).max() < 0.03


def test_no_rib_lands_on_a_window():
    level = themed("...... #W#### ...... ......")
    ends = find_bay_lines(level, level.box, 2)[1].ends
    assert ends[ends[:, 0].imag == 3, 0].real.tolist() == [5]


def test_the_frame_of_a_window_has_a_sill():
    cols, ys, _ = quads_of(themed("... #W# ..."), "arch")
    is_across = (cols.min(axis=1) < 2.1) & (cols.max(axis=1) > 2.9)
    assert (is_across & (ys.max(axis=1) < 1.2)).sum() == 8


def test_a_jamb_closes_the_open_end_of_a_window():
    level = themed(".... ##W. ....")
    cols, ys, rows = quads_of(level, "arch")
    assert len(quads_of(level, "bars")[0]) == 2 and len(cols) == 4
    assert (cols.min(), cols.max(), rows.min(), rows.max()) == pytest.approx((3.82, 4, 2, 3))
    assert 0 < ys.min() < ys.max() < level.settings.wall_height


def test_no_pier_pierces_a_roof():
    level = themed("..... .BBB. .B.B. .....", "garden")
    cols, ys, rows = quads_of(level, "pier")
    roof = roof_in(level, level.box).ys_at(cols + 1j * rows)
    assert np.isfinite(roof).any() and (ys <= roof + 1e-4).all()


@pytest.mark.parametrize("theme", ["castle", "crypt"])
def test_every_facet_of_a_vault_is_lit_from_below(theme):
    level = themed("...... ...... ##.### ##DD## ......", theme)
    vault = next(it for it in run_to_end(trim_in(level, [level.box])) if it.shell)
    normals = bend_normals(vault.faces.normals, vault.light_points - vault.faces.positions)
    assert vault.faces.normals[:, 1].max() > -0.6 and normals[:, 1].max() < -0.9


@pytest.mark.parametrize("ground", ".~")
def test_the_corners_of_a_rock_pillar_are_crooked_and_keep_clear_of_the_eye(ground):
    level = themed("..... ..#.. .....".replace(".", ground), "cave", 'walls = "square"')
    cols, ys, rows = quads_of(level, "scree")
    for corner in 3 + 2j, 4 + 2j, 3 + 3j, 4 + 3j:
        offsets = (cols + 1j * rows - corner) * level.cell_size
        is_ridge = (abs(offsets) < 0.7) & np.isclose(
            abs(offsets.real), abs(offsets.imag), atol=1e-4
        )
        assert 0.2 < abs(offsets[is_ridge & (ys > 0.6)]).max() < 0.45
        assert ys[is_ridge].max() >= level.settings.wall_height - 1e-4


def test_crags_have_no_step_where_a_high_wall_meets_a_low_one():
    level = themed("....### " * 4 + "####### GGGGGGG", "cave")
    ys = roof_in(level, level.box).ys_at(np.linspace(1, 8, 701) + 5.5j)
    assert np.ptp(ys) > 1 and np.abs(np.diff(ys)).max() < 0.05


def test_uneven_rock_covers_the_side_of_a_ledge_and_makes_no_kerb():
    level = themed(" ".join(["...^^^"] * 15), "cave", 'walls = "square"')
    cols, ys, rows = quads_of(level, "scree")
    own = (np.abs(cols - 4) < 0.5) & (np.abs(rows - 8.5) < 6.5)
    shoulder = own & (ys > 1) & (cols < 4)
    assert ys[own].min() == 0 and ys[own].max() == 1.5
    assert np.ptp(ys[shoulder]) > 0.05 and np.ptp(cols[shoulder]) > 0.05


def test_scree_neither_overhangs_nor_juts_nor_ends_in_a_cut():
    level = themed("....... ....... ###D### .......", "cave", 'walls = "square"')
    trim = run_to_end(trim_in(level, [level.box]))
    scree = next(each.faces for each in trim if each.material.name(level) == "scree")
    cols, _, rows = quads_of(level, "scree")
    assert scree.normals[:, 1].min() > 0
    assert np.hypot(cols - np.rint(cols), rows - np.rint(rows)).max() * level.cell_size < 0.48


def test_a_rib_that_has_no_pillar_ends_on_a_corbel():
    level = themed("." * 9)
    rib_cols, rib_ys, _ = quads_of(level, "beam")
    cols, ys, _ = quads_of(level, "pillar")
    is_corbel = np.abs(cols.mean(axis=1) - 5.5) < 4
    ribs = set(np.rint(rib_cols[np.ptp(rib_cols, axis=1) < 0.5]).ravel())
    assert ribs and set(np.rint(cols[is_corbel]).ravel()) == ribs
    assert 1.2 < ys[is_corbel].min() < rib_ys.min() - 0.1


def test_an_alcove_has_an_arch_unless_the_vault_would_bury_it():
    rows = "..###.....### ..#.........# ..D.........# ..#.........# ..###.....###"
    castle, crypt = (quads_of(themed(rows, theme), "arch")[0] for theme in ("castle", "crypt"))
    assert castle.max() > 10 and crypt.max() < 5


def test_the_arch_of_a_door_under_the_sky_reaches_the_door():
    _, ys, rows = quads_of(themed("... #D# ...", "garden"), "arch")
    assert np.abs(rows[ys > 2] - 2.5).min() < 1e-6
