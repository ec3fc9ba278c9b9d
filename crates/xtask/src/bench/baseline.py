"""The yardstick for `habitual scan`: parse every line of every transcript under a folder, and print how many."""

import json
import sys
from pathlib import Path


def count_records(folder: Path) -> int:
    records = 0
    for path in folder.rglob("*.jsonl"):
        with path.open(encoding="utf-8") as transcript:
            for line in transcript:
                json.loads(line)
                records += 1
    return records


if __name__ == "__main__":
    print(count_records(Path(sys.argv[1])))
