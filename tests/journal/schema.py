"""Reads a journal, holding every line to the published schema."""

import json
from importlib.resources import files

from jsonschema import Draft202012Validator

SCHEMA = json.loads(files("enderproof.capture.journal").joinpath("event.schema.json").read_bytes())
VALIDATOR = Draft202012Validator(SCHEMA)


def lines(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_bytes().splitlines()]


def events(folder, *types):
    found = [event for event in lines(folder) if not types or event["type"] in types]
    for event in found:
        VALIDATOR.validate(event)
    return found
