"""Write made-up labelled sites: python -m benchmarks.generated FOLDER"""

import argparse
from pathlib import Path

from benchmarks.generated import write_sites

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--count", type=int, default=60)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
write_sites(arguments.folder, arguments.count, arguments.seed)
