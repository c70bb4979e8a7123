"""Prints bandicoot's indicators for a folder of phone logs, and their CPU time. It runs under Python 3.10."""

import json
import sys
import time
from pathlib import Path

import bandicoot

found, seconds = {}, 0.0
for path in Path(sys.argv[1]).glob("*.csv"):
    user = bandicoot.read_csv(path.stem, str(path.parent), describe=False, warnings=False)
    start = time.process_time()
    found[path.stem] = bandicoot.utils.all(user, groupby=None, flatten=True)
    seconds += time.process_time() - start
print(json.dumps([found, seconds], default=str))
