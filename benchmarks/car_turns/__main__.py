"""Score the navigation tagger on each kind of turn that a car hears.

python -m benchmarks.car_turns [validation|test] [--model-store DIR] [--version N] [--errors]
"""

import argparse

from benchmarks.car_turns.scoring import read_turns, wrong_turns

from judou import Pipeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["validation", "test"], nargs="?", default="test")
    parser.add_argument("--model-store")
    parser.add_argument("--version", type=int)
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    pins = {"navigation": options.version} if options.version else {}
    pipeline = Pipeline(model_store=options.model_store, pins=pins)
    for kind, turns in read_turns(options.split).items():
        wrong = wrong_turns(pipeline, kind, turns)
        right = len(turns) - len(wrong)
        print(f"{kind:14} {right:3} of {len(turns):3} {right / len(turns):6.1%}")
        for line in wrong if options.errors else ():
            print(f"    {line}")


main()
