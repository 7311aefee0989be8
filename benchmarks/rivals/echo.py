"""A FastAPI route that only echoes: the ceiling for a service built the plain way."""

import typer
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Body(BaseModel):
    text: str


@app.post("/punctuate")
async def echo(body: Body) -> Body:
    return body


def main(port: int = 8000) -> None:
    uvicorn.run(app, port=port, log_level="warning")


if __name__ == "__main__":
    typer.run(main)
