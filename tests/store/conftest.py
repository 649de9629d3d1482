import json

import pytest


@pytest.fixture
def journal(tmp_path):
    """Writes records, or raw bytes, as a journal file."""

    def write(content, name="log.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, bytes):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content).encode()
        path.write_bytes(content)
        return path

    return write
