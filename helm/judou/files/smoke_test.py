"""`helm test`: one real request goes to each punctuator, and one to each tagger."""

import json
import os
import sys
from urllib.request import Request, urlopen

TEXT = "导航去机场"
HEADERS = {
    "Content-Type": "application/json",
    "X-API-Key": os.environ.get("JUDOU_API_KEY", "").strip(),
}


def call(path, body=None):
    data = body and json.dumps(body).encode()
    with urlopen(Request(sys.argv[1] + path, data, HEADERS), timeout=30) as response:
        return json.load(response)


for model in call("/models")["models"]:
    if model["task"] == "punctuation":
        reply = call("/punctuate", {"text": TEXT, "punctuator": model["name"]})
    else:
        reply = call("/understand", {"text": TEXT, "domain": model["name"]})
    print(f"{model['name']}@{model['version']} on {model['device']}: {reply['text']}")
    if not reply["sentences"]:
        sys.exit(f"{model['name']} found no sentence in {TEXT}")
