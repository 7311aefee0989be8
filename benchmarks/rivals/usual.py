"""The usual way: XLM-R in transformers pipelines behind FastAPI. The heads are untrained."""

import typer
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from transformers import AutoModelForTokenClassification, pipeline

CHECKPOINT = "FacebookAI/xlm-roberta-base"


class Body(BaseModel):
    text: str


def token_classifier(labels: int):
    model = AutoModelForTokenClassification.from_pretrained(CHECKPOINT, num_labels=labels)
    classify = pipeline("token-classification", model=model, tokenizer=CHECKPOINT, device="cpu")
    return lambda text: [(token["entity"], token["end"]) for token in classify(text)]


def main(port: int = 8000) -> None:
    app, punctuator, tagger = FastAPI(), token_classifier(4), token_classifier(41)

    @app.post("/punctuate")
    async def punctuate(body: Body):
        return {"marks": punctuator(body.text)}

    @app.post("/understand")
    async def understand(body: Body):
        return {"marks": punctuator(body.text), "tags": tagger(body.text)}

    uvicorn.run(app, port=port, log_level="warning")


if __name__ == "__main__":
    typer.run(main)
