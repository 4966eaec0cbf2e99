"""Read Parquet tables. pyarrow is slow to import, so it loads on first use."""

import json
from typing import Any

from ...errors import TenshotError
from ...examples import limits
from ...examples.limits import check_amount, check_counts, check_size
from ..reading import Reading, ReadOptions
from .records import read_records

BATCH_ROWS = 1000


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def read_parquet(data: bytes, options: ReadOptions, labelled: bool) -> Reading:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        records, names = _records(file), _label_names(file.schema_arrow.metadata or {})
    except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
        raise TenshotError("The Parquet file is damaged or cut short; save it again.") from error
    for record in records:
        for key in names.keys() & record.keys():
            record[key] = names[key].get(str(record[key]), "")
    return read_records(records, "Parquet table", options, labelled)


def _records(file: Any) -> list[dict[str, Any]]:
    """Return the rows. The footer tells their size, so a file past the limits is refused unread."""
    meta = file.metadata
    check_counts(meta.num_rows)
    check_amount(meta.num_columns, limits.MAX_COLUMNS, "columns")
    check_amount(meta.num_columns * meta.num_row_groups, limits.MAX_VALUES // 10, "cells")
    groups = [meta.row_group(n) for n in range(meta.num_row_groups)]
    values = sum(group.column(n).num_values for group in groups for n in range(meta.num_columns))
    check_amount(values, limits.MAX_VALUES, "cells")
    check_size(stored := sum(group.total_byte_size for group in groups))
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    records: list[dict[str, Any]] = []
    size = 0
    # A value is stored once however many rows have it, so a batch can outgrow the file.
    rows = max(1, min(BATCH_ROWS, limits.MAX_FILE_BYTES // (stored + 1)))
    for batch in file.iter_batches(rows, columns=columns):
        check_size(size := size + batch.nbytes)
        records += map(_as_text, batch.to_pylist())
    return records


def _as_text(value: Any) -> Any:
    """Return the value with its numbers and bytes as text, as the JSON reader gives them."""
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace") if b"\0" not in value else ""
    return str(value) if type(value) in (int, float) else value


def _label_names(metadata: dict[bytes, bytes]) -> dict[str, dict[str, str]]:
    """Return each column's label names by number, which Hugging Face stores in the metadata."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {
            key: {str(number): str(name) for number, name in enumerate(feature["names"])}
            for key, feature in features.items()
            if "names" in feature
        }
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return {}
