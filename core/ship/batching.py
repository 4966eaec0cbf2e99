"""Answer the requests that wait together in one batch, which costs far less than one by one."""

import asyncio
from collections import deque

from ..model.classifier import Classifier
from ..model.prediction import Prediction

MAX_BATCH = 128  # texts; a larger request goes in parts, so that small ones get a turn between
PAUSE_SECONDS = 0.002


class Batcher:
    def __init__(self, model: Classifier) -> None:
        self._model = model
        self._waiting: deque[tuple[str, asyncio.Future[Prediction]]] = deque()
        self._is_busy = False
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
            await self._let_more_arrive()
            batch = [self._waiting.popleft() for _ in range(min(MAX_BATCH, len(self._waiting)))]
            self._is_busy = len(batch) > 1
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

    async def _let_more_arrive(self) -> None:
        """Under load, the clients that were just answered are about to ask again."""
        seen = 0
        while self._is_busy and seen < len(self._waiting) < MAX_BATCH:
            seen = len(self._waiting)
            await asyncio.sleep(PAUSE_SECONDS)
