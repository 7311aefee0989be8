import json

import pytest

from judou.understanding.ontology import load_ontology


@pytest.fixture
def listing(tmp_path):
    """Make an ontology of a list of entries, or of such lists by slot."""

    def make(content, *, complete=False):
        file = tmp_path / "ontology.json"
        file.write_text(json.dumps(content), "utf-8")
        return load_ontology(file, complete=complete)

    return make
