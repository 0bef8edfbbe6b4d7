"""What a team would serve instead of the gateway: FastAPI in front of the TF-IDF peer."""

import click
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from benchmarks.peers import tfidf_peer


class Hypothesis(BaseModel):
    text: str


class Request(BaseModel):
    id: str
    nbest: list[Hypothesis] = []


class Answer(BaseModel):
    id: str
    route: str
    confidence: float


@click.command()
@click.option("--corpus", required=True)
@click.option("--port", type=int, required=True)
def main(corpus: str, port: int) -> None:
    classifier, app = tfidf_peer(corpus), FastAPI()

    @app.post("/v1/route")
    async def route(request: Request) -> Answer:
        [probabilities] = classifier.predict_proba([request.nbest[0].text if request.nbest else ""])
        best = probabilities.argmax()
        return Answer(id=request.id, route=classifier.classes_[best], confidence=probabilities[best])

    uvicorn.run(app, port=port, loop="uvloop", http="httptools", access_log=False, log_level="warning")


if __name__ == "__main__":
    main()
