"""Time `tenshot serve` under 32 clients on loopback, each sending one text at a time."""

import argparse
import asyncio
import json
import subprocess
from itertools import cycle
from pathlib import Path
from time import perf_counter

import numpy as np

from core import load, read_examples

from .timing import TENSHOT

CLIENTS, ROUNDS = 32, 4
REQUEST = (
    b"POST /predict HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    b"Content-Length: %d\r\n\r\n%s"
)


async def client(port: int, texts: list[str], until: float) -> list[tuple[float, int]]:
    """Return each request's time and status. The client is bare, as it shares the server's cores."""
    (reader, writer), results = await asyncio.open_connection("127.0.0.1", port), []
    for text in cycle(texts):
        if (started := perf_counter()) > until:
            break
        body = json.dumps({"text": text}).encode()
        writer.write(REQUEST % (len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
        results.append((perf_counter() - started, int(head.split()[1])))
    writer.close()
    return results


async def clients(port: int, texts: list[str], seconds: float) -> list[tuple[float, int]]:
    until = perf_counter() + seconds
    by_client = await asyncio.gather(
        *(client(port, texts[n::CLIENTS], until) for n in range(CLIENTS))
    )
    return [result for results in by_client for result in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("messages", type=Path, help="a file of examples")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    texts, model = [row.text for row in read_examples(options.messages)], load(options.model)
    command = [str(TENSHOT), "serve", str(options.model), "--port=0", "--json"]
    results, batch_seconds, megabytes = [], 0.0, []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        port = int(json.loads(server.stdout.readline())["url"].rpartition(":")[2])
        for _ in range(ROUNDS):  # the two take turns, as a machine's speed drifts
            started = perf_counter()
            for answer in model.predict(texts):
                json.dumps(answer.to_dict())
            batch_seconds += perf_counter() - started
            results += asyncio.run(clients(port, texts, options.seconds / ROUNDS))
            kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])
            megabytes.append(round(int(kilobytes) / 1000))
        server.terminate()
    seconds, statuses = np.array(results).T
    rate, batch_rate = len(seconds) / options.seconds, ROUNDS * len(texts) / batch_seconds
    median, slow = 1000 * np.quantile(seconds, [0.5, 0.99])
    print(f"{len(seconds):,} requests, {int((statuses != 200).sum())} errors")
    print(f"{rate:.0f} a second, {rate / batch_rate:.0%} of the batch rate of {batch_rate:.0f}")
    print(f"Median {median:.0f} ms, 99th percentile {slow:.0f} ms; MB at each quarter: {megabytes}")


if __name__ == "__main__":
    main()
