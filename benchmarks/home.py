"""How quickly `srr room` lists and searches many past meetings.

    python -m benchmarks.home [--meetings 500] [--minutes 60]

The meetings' timing is made up. The peer is Python's json module, parsing every record once.
"""

import argparse
import json
import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.discussion import discussion, write_rttm
from tests.support.outputs import analyse
from tests.support.serving import room


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meetings", type=int, default=500)
    parser.add_argument("--minutes", type=int, default=60)
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        timeline = write_rttm(Path(scratch, "weekly.rttm"), discussion(4, 60 * asked.minutes))
        record = analyse(Path(scratch, "first"), timeline) / "events.jsonl"
        os.environ["SRR_MEETINGS"] = f"{scratch}/meetings"
        for number in range(asked.meetings):
            (folder := Path(scratch, "meetings", str(number))).mkdir(parents=True)
            shutil.copy(record, folder)
        began = time.process_time()
        for path in Path(scratch, "meetings").glob("*/events.jsonl"):
            for line in path.read_bytes().splitlines():
                json.loads(line)
        peer = time.process_time() - began
        print(f"{asked.meetings} meetings of {asked.minutes} min; parsing them takes {peer:.1f} s.")
        with room() as served:
            server = psutil.Process(served.process.pid)
            for name, search in ("First page", ""), ("Search that finds nothing", "nobody"):
                for when in ("first", "again"):
                    before, began = sum(server.cpu_times()[:2]), time.perf_counter()
                    served.call("GET", "/room/meetings", search=search).raise_for_status()
                    wall, cpu = time.perf_counter() - began, sum(server.cpu_times()[:2]) - before
                    ratio = f"{cpu / peer:.3f} of the peer"
                    print(f"{name}, {when}: {wall:.2f} s, {cpu:.2f} s of CPU, {ratio}")


if __name__ == "__main__":
    main()
