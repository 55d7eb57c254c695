"""Label Studio's JSON export: a list of tasks, each with its text and everyone's annotations."""

from collections.abc import Iterator

from normalizers.documents import Document
from normalizers.errors import InputError, Note
from normalizers.formats import jsonl, offsets
from normalizers.formats.jsonl import Record
from normalizers.formats.source import located
from normalizers.formats.tool_labels import Labelling, Region, document_of
from normalizers.vocabulary import Vocabulary

_UNITS = (offsets.UTF16, offsets.CODE_POINTS, offsets.UTF16_CRLF_AS_ONE, offsets.CRLF_AS_ONE)


def recognise(text: str) -> bool:
    if not jsonl.recognise(text):
        return False
    _, task = next(jsonl.records(text, in_list=True), (1, None))
    return isinstance(task, dict) and isinstance(task.get("data"), dict) and "text" not in task


def read(text: str, vocabulary: Vocabulary | None) -> Iterator[Document | Note]:
    labelling = Labelling(vocabulary, _UNITS)
    for line, task in jsonl.records(text, in_list=True):
        with located(line=line):
            if not isinstance(task, dict) or not isinstance(task.get("data"), dict):
                raise InputError("Each of Label Studio's tasks must be a JSON object with “data”.")
            annotations = _objects(task, "annotations") or _objects(task, "completions")
            annotations = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
            annotations = [
                annotation for annotation in annotations if annotation.get("ground_truth")
            ] or annotations
            results = [_objects(annotation, "result") for annotation in annotations]
            content = _text(task, {str(result.get("to_name")) for own in results for result in own})
            document = document_of({"id": task.get("id")} | task["data"], content, line)
            labelling.add_mentions(document, [_regions(own) for own in results])
        yield document
    yield from labelling.notes()


def _objects(record: Record, key: str) -> list[Record]:
    items = jsonl.as_list(record.get(key), key)
    objects = [item for item in items if isinstance(item, dict)]
    if len(objects) < len(items):
        raise InputError("“{field}” must hold JSON objects. Export as JSON from Label Studio.", field=key)
    return objects


def _text(task: Record, targets: set[str]) -> str:
    """The export does not say which field was shown, but its tag is usually named after it."""
    texts = {key: value for key, value in task["data"].items() if isinstance(value, str)}
    others = texts.keys() - {"id", "source", "group", "title"}
    keys = texts.keys() & targets or texts.keys() & {"text"} or others
    if len(keys) != 1:
        raise InputError(
            "It is not clear which field of task {task} holds the text. Name that field “text”.",
            task=str(task.get("id", ""))[:30],
        )
    return texts[keys.pop()]


def _regions(results: list[Record]) -> list[Region]:
    """A choice or taxonomy on a region is a result of its own, which repeats the region's offsets."""
    regions = []
    for result in results:
        value = result.get("value")
        if not isinstance(value, dict) or "start" not in value:
            continue
        if "startOffset" in value:
            raise InputError(
                "Only Label Studio's annotations of plain text are read, not of HTML or dialogues."
            )
        paths = [jsonl.as_list(path, "taxonomy") for path in jsonl.as_list(value.get("taxonomy"), "taxonomy")]
        labels = [path[-1] for path in paths if path]
        labels += [label for key in ("labels", "choices") for label in jsonl.as_list(value.get(key), key)]
        quote = value.get("text")
        # A text area puts what was typed where the others put the quote.
        if isinstance(quote, list):
            continue
        span = jsonl.offset(value, "start"), jsonl.offset(value, "end")
        quote = quote if isinstance(quote, str) and quote else None
        regions.append(Region(span, quote, list(map(str, labels)), str(result.get("from_name"))))
    return regions
