"""The wording of every result, in the same packages as the services. Importing this registers them all."""

import importlib
import pkgutil

from bot.ui.card import render

__all__ = ["render"]

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
