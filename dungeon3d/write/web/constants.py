"""The JavaScript module `world/constants.js`, generated from Python's own constants.

`web/world/constants.d.ts` declares the names that the page uses.
"""

import json

from ...audio import constants as audio
from ...level import body, gates, things
from ...world import constants, messages


def constants_module() -> str:
    """Return JavaScript that exports each public number and text of the rules and of sound."""
    exported = {
        name: value
        for module in (body, gates, things, constants, messages, audio)
        for name, value in vars(module).items()
        if name.isupper() and not name.startswith("_") and isinstance(value, int | float | str)
    }
    return "".join(
        f"export const {name} = {json.dumps(value)};\n" for name, value in exported.items()
    )
