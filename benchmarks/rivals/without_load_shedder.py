"""judou, with every request of a flood going through the application."""

from judou.cli import app
from judou.server.load_shedding import LoadShedder

if __name__ == "__main__":
    LoadShedder.reject = lambda *_: None
    app()
