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
        """`options` are those of the model's `predict`."""
        is_small = sum(map(_size, texts)) <= SMALL_REQUEST
        return await (self._small if is_small else self._large).predict(texts, options)


class _Asked(NamedTuple):
    text: str
    options: dict[str, Any]
    future: asyncio.Future[Prediction]


class _Queue:
    """The texts of the smallest request are answered first."""

    def __init__(self, model: Classifier, batch_size: int) -> None:
        self._model, self._batch_size, self._arrivals = model, batch_size, count()
        self._waiting: list[tuple[int, int, _Asked]] = []
        self._is_busy = False
        self._working: asyncio.Task[None] | None = None

    async def predict(self, texts: list[str], options: dict[str, Any]) -> list[Prediction]:
        size, futures = sum(map(_size, texts)), [asyncio.Future[Prediction]() for _ in texts]
        for text, future in zip(texts, futures, strict=True):
            heappush(self._waiting, (size, next(self._arrivals), _Asked(text, options, future)))
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        return await asyncio.gather(*futures)

    async def _work(self) -> None:
        while self._waiting:
            await self._let_more_arrive()
            batch = self._next_batch()
            self._is_busy = len(batch) > 1
            try:
                answers = await asyncio.to_thread(self._answer, batch)
            except Exception as error:  # it belongs to the requests, which would else wait for ever
                for *_, future in batch:
                    if not future.cancelled():
                        future.set_exception(error)
            else:
                for (*_, future), answer in zip(batch, answers, strict=True):
                    if not future.cancelled():
                        future.set_result(answer)

    def _next_batch(self) -> list[_Asked]:
        batch = [heappop(self._waiting)[2]]
        room = self._batch_size - _size(batch[0].text)
        while self._waiting and (room := room - _size(self._waiting[0][2].text)) >= 0:
            batch.append(heappop(self._waiting)[2])
        return batch

    def _answer(self, batch: list[_Asked]) -> list[Prediction]:
        """Return the answers in order. Texts with the same options are read together."""
        groups = defaultdict(list)
        for row, asked in enumerate(batch):
            # One instant is equal to itself in every zone, though “today” differs among them.
            zone = getattr(asked.options.get("now"), "tzinfo", None)
            groups[tuple(asked.options.items()), zone].append(row)
        answers: dict[int, Prediction] = {}
        for (options, _), rows in groups.items():
            texts = [batch[row].text for row in rows]
            answers |= zip(rows, self._model.predict(texts, **dict(options)), strict=True)
        return [answers[row] for row in range(len(batch))]

    async def _let_more_arrive(self) -> None:
        """Pause under load, when the clients that were just answered are about to ask again."""
        seen = 0
        while self._is_busy and seen < len(self._waiting) < FULL_QUEUE:
            seen = len(self._waiting)
            await asyncio.sleep(PAUSE_SECONDS)


def _size(text: str) -> int:
    return max(len(text), MIN_SIZE)
