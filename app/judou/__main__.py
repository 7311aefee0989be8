"""The entry point of `judou` and `python -m judou`."""

import gc

_COLLECT_AFTER = 50_000  # This counts new objects. Requests leave almost no cycles to collect.


def main() -> None:
    # What is imported lives until the end, and searching it for cycles takes a tenth of a launch.
    gc.disable()
    from judou.cli import app

    gc.freeze()
    gc.set_threshold(_COLLECT_AFTER)
    gc.enable()
    app(prog_name="judou")


if __name__ == "__main__":
    main()
