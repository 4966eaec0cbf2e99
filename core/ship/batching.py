"""Answer the requests that wait together in one batch, which costs far less than one by one."""

import asyncio
from collections import deque

from ..model.classifier import Classifier
from ..model.prediction import Prediction

MAX_BATCH = 128  # texts; a larger request goes in parts, so that small ones get a turn between


class Batcher:
    def __init__(self, model: Classifier) -> None:
        self._model = model
        self._waiting: deque[tuple[str, asyncio.Future[Prediction]]] = deque()
        self._working: asyncio.Task[None] | None = None

    async def predict(self, texts: list[str]) -> list[Prediction]:
        answers = []
        for start in range(0, len(texts), MAX_BATCH):
            part = [(text, asyncio.Future[Prediction]()) for text in texts[start:][:MAX_BATCH]]
            self._waiting += part
            if self._working is None or self._working.done():
                self._working = asyncio.create_task(self._work())
            answers += await asyncio.gather(*(future for _, future in part))
        return answers

    async def _work(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(MAX_BATCH, len(self._waiting)))]
            try:
                answers = await asyncio.to_thread(self._model.predict, [text for text, _ in batch])
            except Exception as error:  # it belongs to the requests, which would else wait for ever
                for _, future in batch:
                    if not future.cancelled():
                        future.set_exception(error)
            else:
                for (_, future), answer in zip(batch, answers, strict=True):
                    if not future.cancelled():
                        future.set_result(answer)
