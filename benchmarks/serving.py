"""`tenshot serve` under 32 clients on loopback, each sending one text at a time."""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

from core import load, read_examples

from .timing import TENSHOT

CLIENTS, SECONDS = 32, 60


def client(port: int, texts: list[str], until: float) -> list[tuple[float, int]]:
    """Each request's time and status."""
    connection, results = HTTPConnection("127.0.0.1", port), []
    for text in cycle(texts):
        if (started := perf_counter()) > until:
            break
        body = json.dumps({"text": text}).encode()
        connection.request("POST", "/predict", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        response.read()
        results.append((perf_counter() - started, response.status))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("messages", type=Path, help="a file of examples")
    options = parser.parse_args()
    texts, model = [row.text for row in read_examples(options.messages)], load(options.model)
    started = perf_counter()
    batch_rate = len(model.predict(texts)) / (perf_counter() - started)

    command = [str(TENSHOT), "serve", str(options.model), "--port=0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        port = int(json.loads(server.stdout.readline())["url"].rpartition(":")[2])
        until, megabytes = perf_counter() + SECONDS, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            work = [pool.submit(client, port, texts[n::CLIENTS], until) for n in range(CLIENTS)]
            for _ in range(4):
                sleep(SECONDS / 4)
                kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])
                megabytes.append(round(int(kilobytes) / 1000))
        server.terminate()
    seconds, statuses = np.array([result for one in work for result in one.result()]).T
    rate, (median, slow) = len(seconds) / SECONDS, 1000 * np.quantile(seconds, [0.5, 0.99])
    print(f"{len(seconds):,} requests, {int((statuses != 200).sum())} errors")
    print(f"{rate:.0f} a second, {rate / batch_rate:.0%} of the batch rate of {batch_rate:.0f}")
    print(f"Median {median:.0f} ms, 99th percentile {slow:.0f} ms; MB at each quarter: {megabytes}")


if __name__ == "__main__":
    main()
