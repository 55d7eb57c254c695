"""brat standoff: each document's text in a .txt file, and its annotations in the .ann file beside it."""

import io
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from normalizers.documents import NIL, Document, Mention
from normalizers.errors import InputError, Note
from normalizers.formats import offsets, standoff, values
from normalizers.formats.source import located
from normalizers.formats.standoff import Annotation
from normalizers.formats.writing import Escape, Losses, blanked, count_unwritten
from normalizers.vocabulary import Vocabulary

# Whatever Windows, macOS or Linux forbid, hide or reserve in a file's name.
_FILE_NAME = Escape.of(
    r"""[\x00-\x1f\x7f/\\:*?"<>|]|^[.\s]|\s$|%(?=~)|(?i:^(?=(?:con|prn|aux|nul|com\d|lpt\d)\s*(?:\.|$)).)"""
)
# Sets apart ids that are one name to a file system that ignores case.
_COPY_NUMBER = re.compile(r"%~\d+$")
_NAME_BYTES = 230
_VALUE = Escape.of(r"[\s|,]")
# A normalisation names a resource. Codes that have no prefix get this one.
_RESOURCE = "Goi:"
_PREFIXED = re.compile(r"[A-Za-z]+:[\w.]+")
_ATTRIBUTES = {"Certainty": "certainty", "Status": "status", "NIL_reason": "nil_reason"}
_FIELDS = {name.lower(): field for name, field in _ATTRIBUTES.items()}
_LINE_BREAKS = re.compile(r"[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]+")
_LEADING_BOM = re.compile(r"^\ufeff")
_TEXT_BOUND = re.compile(r"(T\S*)\t(\S+) (\d+ \d+(?:; ?\d+ \d+)*) *(?:\t(.*))?")
_UNITS = (offsets.CODE_POINTS, offsets.CRLF_AS_ONE, offsets.UTF16, offsets.AFTER_BOM)


def _stems(names: Iterable[str], suffix: str) -> dict[str, str]:
    return {name[: -len(suffix)]: name for name in names if name.lower().endswith(suffix)}


def recognise(names: Iterable[str]) -> bool:
    return bool(_stems(names, ".ann"))


def own_files(names: Sequence[str]) -> set[str]:
    """Of files chosen together: the .ann files, their texts, and then brat's configuration."""
    annotated = _stems(names, ".ann")
    texts = [name for stem, name in _stems(names, ".txt").items() if stem in annotated]
    return {*annotated.values(), *texts, *_stems(names, ".conf").values()} if annotated else set()


def read(files: Mapping[str, bytes], vocabulary: Vocabulary | None) -> Iterator[Document | Note]:
    texts, annotation_files = _stems(files, ".txt"), _stems(files, ".ann")
    if alone := annotation_files.keys() - texts.keys():
        raise InputError(
            "This brat file has no .txt file of the same name. Import the two together.",
            file=annotation_files[min(alone)],
        )
    base_names = {stem: re.split(r"[/\\]", stem)[-1] for stem in texts}
    uses = Counter(base_names.values())
    annotated = []
    for stem, file in texts.items():
        name = base_names[stem] if uses[base_names[stem]] == 1 else stem
        document = Document(_FILE_NAME.undo(_COPY_NUMBER.sub("", name)), _decoded(files[file], file))
        annotations = []
        if file := annotation_files.get(stem, ""):
            annotations = _annotations(_decoded(files[file], file), file, vocabulary)
        standoff.place(annotations, document.text, _UNITS)
        annotated.append((document, annotations))
    return standoff.with_mentions(annotated)


def _decoded(data: bytes, file: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("brat's files must be UTF-8. Save this one as UTF-8.", file=file) from None


def _annotations(text: str, file: str, vocabulary: Vocabulary | None) -> list[Annotation]:
    found: dict[str, Annotation] = {}
    about = []
    for line, content in enumerate(io.StringIO(text, newline=None), 1):
        content = content.removesuffix("\n")
        # Relations, events, equivalences and notes.
        if not content.strip() or content[0] in "RE*#":
            continue
        words = content.split(maxsplit=4)
        if (entity := _TEXT_BOUND.fullmatch(content)) and entity[1] not in found:
            with located(file=file, line=line):
                numbers = [values.offset(number, "offset") for number in re.findall(r"\d+", entity[3])]
            fragments = list(zip(numbers[::2], numbers[1::2], strict=True))
            found[entity[1]] = Annotation(entity[2], fragments, entity[4], Mention(0, 0, ""), line, file)
        elif content[0] in "NAM" and len(words) >= (4 if content[0] == "N" else 3):
            about.append((line, words[0], words[1], words[2], words[3] if len(words) > 3 else ""))
        else:
            raise InputError(
                "This is not a line of brat's standoff format, or its id repeats.", file=file, line=line
            )
    for line, name, kind, target, value in about:
        if target not in found:
            continue
        mention, kind = found[target].mention, kind.lower()
        if name[0] == "N":
            with located(file=file, line=line):
                mention.concepts = values.answer(
                    [*(mention.concepts or ()), _code(value, vocabulary)], "concepts"
                )
        elif kind in _FIELDS:
            setattr(mention, _FIELDS[kind], _VALUE.undo(value))
        elif kind in ("negation", "negated") and value.lower() in ("", "true", "yes"):
            mention.certainty = "negative"
        elif kind == "nil" and mention.concepts is None:
            mention.concepts = NIL
    return list(found.values())


def _code(reference: str, vocabulary: Vocabulary | None) -> str:
    """The resource's name is part of some codes (DOID:162) but not of others (ICD10:C34)."""
    entry = reference.partition(":")[2]
    if reference.startswith(_RESOURCE):
        return _VALUE.undo(entry)
    return entry if vocabulary and not vocabulary.find(reference) and vocabulary.find(entry) else reference


def write(documents: Sequence[Document], losses: Losses, name_of: Callable[[str], str] = str) -> bytes:
    count_unwritten(documents, losses, "source", "group", "title", "alternatives")
    files = {"annotation.conf": _configuration(documents)}
    uses: Counter[str] = Counter()
    for document in documents:
        name = _FILE_NAME.apply(document.id)
        if len(name.encode()) > _NAME_BYTES:
            losses["id"] += 1
            name = f"{name.encode()[:_NAME_BYTES].decode(errors='ignore')}~{losses['id']}"
        key = unicodedata.normalize("NFC", name).casefold()
        uses[key] += 1
        name += f"%~{uses[key]}" if uses[key] > 1 else ""
        files[f"{name}.txt"] = text = blanked(document.text, _LEADING_BOM, losses)
        files[f"{name}.ann"] = "".join(_lines(text, document.mentions, name_of))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            # A ZipInfo has a fixed date, so the same data gives the same bytes.
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _lines(text: str, mentions: list[Mention], name_of: Callable[[str], str]) -> Iterator[str]:
    references = attributes = 0
    for number, mention in enumerate(mentions, 1):
        # An annotation is one line, so brat divides a span at each line break.
        breaks = _LINE_BREAKS.finditer(text, mention.start, mention.end)
        edges = [mention.start, *(edge for found in breaks for edge in found.span()), mention.end]
        fragments = list(zip(edges[::2], edges[1::2], strict=True))
        where = ";".join(f"{start} {end}" for start, end in fragments)
        yield f"T{number}\tDisease {where}\t{' '.join(text[start:end] for start, end in fragments)}\n"
        for code in mention.concepts or ():
            references += 1
            has_resource = _PREFIXED.fullmatch(code) and not code.startswith(_RESOURCE)
            reference = code if has_resource else _RESOURCE + _VALUE.apply(code)
            yield f"N{references}\tReference T{number} {reference}\t{' '.join(name_of(code).split())}\n"
        stated = [f"{name} T{number} {value}" for name, value in _attributes(mention)]
        for attribute in [f"NIL T{number}", *stated] if mention.concepts == NIL else stated:
            attributes += 1
            yield f"A{attributes}\t{attribute}\n"


def _attributes(mention: Mention) -> list[tuple[str, str]]:
    return [
        (name, _VALUE.apply(value))
        for name, field in _ATTRIBUTES.items()
        if (value := getattr(mention, field))
    ]


def _configuration(documents: Sequence[Document]) -> str:
    used = defaultdict(set)
    for document in documents:
        for mention in document.mentions:
            for name, value in _attributes(mention):
                used[name].add(value)
    attributes = "".join(f"{name}\tArg:Disease, Value:{'|'.join(sorted(used[name]))}\n" for name in used)
    return (
        "[entities]\nDisease\n\n[relations]\n<OVERLAP>\tArg1:Disease, Arg2:Disease, <OVL-TYPE>:<ANY>\n\n"
        f"[events]\n\n[attributes]\nNIL\tArg:Disease\n{attributes}"
    )
