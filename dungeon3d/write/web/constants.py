"""The JavaScript module `world/constants.js`, generated from Python's own constants.

`web/world/constants.d.ts` declares the names that the page uses.
"""

from ...level import body, gates, things
from ...world import constants


def constants_module() -> str:
    """Return JavaScript that exports each public number of the modules that define the rules."""
    numbers = {
        name: value
        for module in (body, gates, things, constants)
        for name, value in vars(module).items()
        if name.isupper() and not name.startswith("_") and isinstance(value, int | float)
    }
    return "".join(f"export const {name} = {value!r};\n" for name, value in numbers.items())
