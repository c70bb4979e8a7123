"""Prints each dependency pinned to the least version that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for name, least in re.findall(r"([\w-]+)>=([\d.]+)", " ".join(project["dependencies"])):
    print(f"{name}=={least}")
