"""Bundle JavaScript modules into one script, since a self-contained page cannot import files.

Only two forms work: `import { a, b } from "./module.js";`, and `export` before a declaration.
"""

import os
import re
from pathlib import Path

from .constants import constants_module

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def bundle(main: Path) -> str:
    """Return `main` and its imports as one script, each in its own scope, dependencies first."""
    scopes: dict[Path, str] = {}

    def link(path: Path) -> str:
        """Add a module once, after its imports, and return the expression for its exports."""
        name = f'modules["{Path(os.path.relpath(path, main.parent)).as_posix()}"]'
        if path not in scopes:
            source = _IMPORT.sub(
                lambda it: f"const {it[1]} = {link(Path(os.path.normpath(path.parent / it[2])))};",
                constants_module() if path.name == "constants.js" else path.read_text("utf-8"),
            )
            names = ", ".join(found[2] for found in _EXPORT.finditer(source))
            body = _EXPORT.sub(r"\1", source)
            scopes[path] = f"{{\n{body}{name} = {{ {names} }};\n}}\n"
        return name

    link(main)
    return '"use strict";\nconst modules = {};\n' + "".join(scopes.values())
