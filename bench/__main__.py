import argparse
import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import measures
from bench.backlog import backlog
from bench.guesses import guesses

MEASURES = measures.MEASURES | {"backlog": backlog, "guesses": guesses}


async def main(names):
    print("| Measure | Found | Target |\n|---|---|---|")
    missed = 0
    # Beside the checkout, because the system's temporary folder may be in memory, where a commit costs nothing.
    with TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        for name in names:
            async for what, found, target, met in MEASURES[name](Path(folder)):
                print(f"| {what} | {found} | {target}{'' if met else ': **missed**'} |", flush=True)
                missed += not met
    return missed


parser = argparse.ArgumentParser(prog="bench")
parser.add_argument("--only", nargs="+", choices=list(MEASURES), default=list(MEASURES))
sys.exit(asyncio.run(main(parser.parse_args().only)))
