"""The routes that report on the service."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.responses import PlainTextResponse

from judou.api.auth import check_key
from judou.api.errors import ApiError, ErrorType
from judou.api.openapi import SECURITY, problems
from judou.api.schemas import Limits, ModelInfo, Models, Status
from judou.api.service import Service
from judou.monitoring import metrics
from judou.pipeline import Engine
from judou.runtime.models import Model

router = APIRouter(tags=["status"])


@router.head("/healthz", include_in_schema=False)  # Some load balancers ask this way.
@router.get("/healthz", operation_id="getHealth", summary="Liveness")
async def health() -> Status:
    return Status(status="ok")


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", operation_id="getReadiness", summary="Readiness", responses=problems(503))
async def readiness(request: Request) -> Status:
    if _service(request).draining:
        raise ApiError(ErrorType.NOT_READY, "the service is draining")
    return Status(status="ok")


@router.get(
    "/metrics",
    operation_id="getMetrics",
    summary="Prometheus metrics",
    response_class=PlainTextResponse,
)
def prometheus_metrics() -> Response:
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get(
    "/models",
    operation_id="getModels",
    summary="The bundles in service, and the limits",
    responses=problems(401),
    openapi_extra=SECURITY,
)
async def models(request: Request) -> Models:
    service = _service(request)
    check_key(service.settings.api_key, request)
    engine = service.deployment.engine
    return Models(
        models=[_describe(model, engine) for model in service.deployment.models.values()],
        punctuator=engine.punctuator.name,
        limits=Limits.model_validate(service.settings, from_attributes=True),
        reload_errors=service.deployment.reload_errors,
    )


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def _describe(model: Model, engine: Engine) -> ModelInfo:
    manifest, ontology = model.bundle.manifest, engine.ontologies.get(model.bundle.name)
    punctuator = engine.punctuators.get(model.bundle.name)
    return ModelInfo(
        name=model.bundle.name,
        version=int(model.bundle.version),
        task=manifest.task,
        checksum=manifest.graphs[model.precision].sha256,
        device=model.device,
        precision=model.precision,
        labels=manifest.labels,
        restore=list(punctuator.restorations) if punctuator else [],
        fluent=bool(punctuator and punctuator.is_fluent),
        window_size=manifest.window_size,
        scores=manifest.scores,
        ontology=ontology.checksum if ontology else None,
    )
