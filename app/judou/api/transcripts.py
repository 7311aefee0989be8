"""`POST /transcripts`, which is `judou punctuate` for a file that is sent as the body."""

from operator import itemgetter

from starlette.requests import Request
from starlette.responses import Response

from judou.api.auth import check_key
from judou.api.bodies import read_body
from judou.api.file_limits import SpeechLimit, check_file
from judou.api.openapi import describe_upload
from judou.api.routes import BodyReadingRoute
from judou.api.service import Service
from judou.api.validation import read_query
from judou.scheduling.jobs import FileConversion, Job
from judou.transcripts import Converted, TranscriptOptions

_BYTES_A_CHARACTER = 32  # This is between subtitles and timed words, and only chooses the lane.


class TranscriptsRoute(BodyReadingRoute):
    def __init__(self, service: Service) -> None:
        super().__init__(
            "/transcripts",
            service,
            operation_id="convertTranscript",
            summary="Punctuate a recogniser's file, or make subtitles of it",
            response_class=Response,
            **describe_upload(TranscriptOptions),
        )

    async def respond(self, request: Request) -> Response:
        service, settings = self.service, self.service.settings
        check_key(settings.api_key, request)
        fields = read_query(request.query_params, settings, lists=("restore", "terms", "speaker"))
        options = TranscriptOptions.model_validate(fields)
        deadline = settings.file_deadline
        async with service.until_stopped():
            with service.file_admission.ticket() as ticket:
                body = await read_body(request, ticket, settings.max_file_bytes, deadline)
                await service.parsing.run(check_file, body, options, settings)
                item = FileConversion(body, options, lambda: SpeechLimit(settings).check)
                job = Job([item], 1 + len(body) // _BYTES_A_CHARACTER, itemgetter(0))
                converted: Converted = await service.answer(job, request.receive, deadline=deadline)
        headers = {
            "Content-Disposition": f'attachment; filename="transcript{converted.extension}"',
            "X-Content-Type-Options": "nosniff",
        }
        # A lone surrogate can only have come from a JSON escape, and this writes it back as one.
        content = converted.text.encode(errors="backslashreplace")
        return Response(content, headers=headers, media_type=converted.media_type)
