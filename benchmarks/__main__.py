"""Run one benchmark: `python -m benchmarks NAME [OPTIONS]`.

A benchmark is a module or package in `accuracy/` or `speed/`, and is named after it. Its `main` is
a function for typer to call, or a `typer.Typer` with subcommands. Code that several benchmarks
share lies beside this file.
"""

import ast
import pkgutil
import sys
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import typer

COMMAND = "python -m benchmarks"
KINDS = ("accuracy", "speed")


@dataclass(frozen=True)
class Benchmark:
    kind: str
    module: str

    def summary(self) -> str:
        """Return the docstring's first line, without importing the packages that it needs."""
        spec = find_spec(self.module)
        assert spec and spec.origin
        docstring = ast.get_docstring(ast.parse(Path(spec.origin).read_bytes())) or ""
        return docstring.partition("\n")[0]

    def app(self) -> typer.Typer:
        module = import_module(self.module)
        if isinstance(module.main, typer.Typer):
            return module.main
        app = typer.Typer(add_completion=False)
        app.command(help=module.main.__doc__ or module.__doc__)(module.main)
        return app


def find_benchmarks() -> dict[str, Benchmark]:
    return {
        module.name.replace("_", "-"): Benchmark(kind, f"benchmarks.{kind}.{module.name}")
        for kind in KINDS
        for module in pkgutil.iter_modules([str(Path(__file__).with_name(kind))])
    }


def usage(benchmarks: dict[str, Benchmark]) -> str:
    lines = [f"Usage: {COMMAND} NAME [OPTIONS]. With --help, a benchmark lists its options."]
    width = max(map(len, benchmarks))
    for kind in KINDS:
        lines += ["", f"{kind.capitalize()}:"]
        lines += [
            f"  {name:{width}}  {benchmark.summary()}"
            for name, benchmark in benchmarks.items()
            if benchmark.kind == kind
        ]
    return "\n".join(lines)


def main(name: str = "--help", *arguments: str) -> None:
    benchmarks = find_benchmarks()
    if name in benchmarks:
        benchmarks[name].app()(list(arguments), prog_name=f"{COMMAND} {name}")
    elif name in ("--help", "-h"):
        print(usage(benchmarks))
    else:
        raise SystemExit(f"No benchmark is named {name!r}.\n\n{usage(benchmarks)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
