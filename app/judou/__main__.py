"""`python -m judou`."""

from judou.cli import app

app(prog_name="judou")
