"""`POST /transcripts`, which is `judou punctuate` for a file in the body or in a form."""

from functools import partial
from operator import itemgetter

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response

from judou.api.auth import check_key
from judou.api.bodies import read_body
from judou.api.file_limits import check_file
from judou.api.openapi import describe_upload
from judou.api.routes import BodyReadingRoute
from judou.api.service import Service
from judou.api.uploads import form_boundary, read_form
from judou.api.validation import read_query
from judou.scheduling.jobs import FileConversion, Job
from judou.transcripts import Converted, TranscriptOptions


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
        options = self._options(request.query_params)
        boundary = form_boundary(request.headers.get("content-type", ""))
        deadline, parsing = settings.file_deadline, service.file_parsing
        async with service.until_stopped():
            with service.file_admission.ticket() as ticket:
                body = await read_body(request, ticket, settings.max_file_bytes, deadline)
                if boundary is not None:
                    read = partial(read_form, names_format=options.input_format is not None)
                    body, fields = await parsing.run(read, body, boundary)
                    options = self._options(
                        QueryParams([*fields, *request.query_params.multi_items()])
                    )
                # The lane goes by the speech, so that a short recording never waits for a long one.
                size = await parsing.run(check_file, body, options, settings)
                job = Job([FileConversion(body, options)], size, itemgetter(0))
                converted: Converted = await service.answer(job, request.receive, deadline=deadline)
        headers = {
            "Content-Disposition": f'attachment; filename="transcript{converted.extension}"',
            "X-Content-Type-Options": "nosniff",
        }
        # A lone surrogate can only have come from a JSON escape, and this writes it back as one.
        content = converted.text.encode(errors="backslashreplace")
        return Response(content, headers=headers, media_type=converted.media_type)

    def _options(self, query: QueryParams) -> TranscriptOptions:
        fields = read_query(query, self.service.settings, lists=("restore", "terms", "speaker"))
        return TranscriptOptions.model_validate(fields)
