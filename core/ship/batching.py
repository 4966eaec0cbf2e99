"""Answer the requests that wait together in one batch, and keep small ones from waiting long."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from ..model.classifier import Classifier
from ..model.prediction import Prediction

SMALL_REQUEST = 500  # characters
SMALL_BATCH, LARGE_BATCH = 1200, 8000  # characters
MIN_SIZE = 10  # characters, as even an empty text takes time
PAUSE_SECONDS, FULL_QUEUE = 0.002, 64


class Batcher:
    """Small and large requests have a queue and a thread each, as one long text can take seconds."""

    def __init__(self, model: Classifier) -> None:
        self._small, self._large = _Queue(model, SMALL_BATCH), _Queue(model, LARGE_BATCH)

    async def predict(self, texts: list[str], **options: Hashable) -> list[Prediction]:
        """Return the model's answers. `options` are those of its `predict`."""
        size = sum(map(_size, texts))
        queue = self._small if size <= SMALL_REQUEST else self._large
        return await asyncio.gather(*(queue.add(size, text, options) for text in texts))


class _Waiting(NamedTuple):
    """A text in a queue. Those of the smallest request sort first."""

    request_size: int
    arrival: int
    text: str
    options: dict[str, Any]
    future: asyncio.Future[Prediction]


class _Queue:
    def __init__(self, model: Classifier, batch_size: int) -> None:
        self._model, self._batch_size, self._arrivals = model, batch_size, count()
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None
        self._is_busy = False

    def add(self, size: int, text: str, options: dict[str, Any]) -> asyncio.Future[Prediction]:
        future = asyncio.Future[Prediction]()
        heappush(self._waiting, _Waiting(size, next(self._arrivals), text, options, future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return future

    async def _work(self) -> None:
        while self._waiting:
            groups = defaultdict(list)
            for waiting in await self._next_batch():
                # One instant is equal to itself in every zone, though “today” differs among them.
                zone = getattr(waiting.options.get("now"), "tzinfo", None)
                groups[tuple(waiting.options.items()), zone].append(waiting)
            for group in groups.values():
                await self._answer(group)

    async def _next_batch(self) -> list[_Waiting]:
        seen = 0  # under load, pause while the clients that were just answered ask again
        while self._is_busy and seen < len(self._waiting) < FULL_QUEUE:
            seen = len(self._waiting)
            await asyncio.sleep(PAUSE_SECONDS)
        batch = [heappop(self._waiting)]
        room = self._batch_size - _size(batch[0].text)
        while self._waiting and (room := room - _size(self._waiting[0].text)) >= 0:
            batch.append(heappop(self._waiting))
        self._is_busy = len(batch) > 1
        return batch

    async def _answer(self, group: list[_Waiting]) -> None:
        texts = [waiting.text for waiting in group]
        try:
            answers = await asyncio.to_thread(self._model.predict, texts, **group[0].options)
        except Exception as error:  # it belongs to the requests, which would else wait for ever
            for *_, future in group:
                if not future.cancelled():
                    future.set_exception(error)
        else:
            for (*_, future), answer in zip(group, answers, strict=True):
                if not future.cancelled():
                    future.set_result(answer)


def _size(text: str) -> int:
    return max(len(text), MIN_SIZE)
