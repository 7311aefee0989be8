"""Runs `judou-export`, turning what a user can put right into one line."""

import logging
import sys

from judou.errors import JudouError


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("judou_export").setLevel(logging.INFO)
    try:
        from judou_export.cli import app

        app(prog_name="judou-export")
    except ModuleNotFoundError as error:
        sys.exit(f"judou-export: {error.name} is missing; install judou with its `export` extra")
    except (JudouError, OSError) as error:
        sys.exit(f"judou-export: {error}")


if __name__ == "__main__":
    main()
