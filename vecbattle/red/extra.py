"""Says how to install the extra `red` when it is missing."""

import importlib.util

_MODULES = ("pyboy", "isal", "fastapi", "fastapi_offline", "uvicorn")


def require_extra() -> None:
    for module in _MODULES:
        if importlib.util.find_spec(module) is None:
            raise ModuleNotFoundError(f"Pokémon Red needs {module}: pip install 'vecbattle[red]'", name=module)
