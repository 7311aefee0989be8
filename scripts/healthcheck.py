"""The serving images' health check. Unlike urllib, http.client ignores HTTP_PROXY."""

import os
import sys
from http.client import HTTPConnection

service = HTTPConnection("127.0.0.1", int(os.environ.get("JUDOU_PORT") or 8000), timeout=4)
try:
    service.request("GET", "/readyz")
    status = service.getresponse().status
except OSError as error:
    sys.exit(f"/readyz did not answer: {error}")
if status != 200:
    sys.exit(f"/readyz answered {status}")
