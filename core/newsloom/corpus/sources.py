"""Paths, uploads, folders and archives, opened into plain files in a fixed order."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from newsloom.corpus import limits
from newsloom.corpus.encodings import decode
from newsloom.corpus.table import storable
from newsloom.errors import NewsloomError

_ARCHIVE_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_UTF8_NAME_FLAG = 0x800
_CHUNK_BYTES = 1 << 24


@dataclass(frozen=True)
class Upload:
    """A file held in memory. The name's ending gives its format: call pasted text `pasted.txt`.

    A name such as `news/positive/1.txt` makes it a file of an uploaded folder.
    """

    name: str
    data: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload


@dataclass(frozen=True)
class File:
    """One plain file, with the folder or zip that the user gave and its subfolder in there.

    `in_collection` is false for a file that came by itself, packed or not.
    """

    name: str
    data: bytes = field(repr=False)
    suffix: str
    container: str | None = None
    subfolder: str | None = None
    in_collection: bool = False


class Opener:
    """Opens the sources of one reading within the limits, and lists what it had to skip."""

    def __init__(self) -> None:
        self.skipped: list[tuple[str, str]] = []
        self._files = 0
        self._unpacked = 0

    def files(self, sources: Iterable[Source]) -> Iterator[File]:
        """Every plain file in or under the sources."""
        for source in sources:
            if isinstance(source, Upload):
                yield from self._upload(source)
            elif (path := Path(source)).is_dir():
                yield from self._folder(path)
            elif path.exists():
                yield from self._path(path, path.name)
            else:
                raise NewsloomError(f"There is no file or folder at {storable(str(path))}.")

    def _upload(self, upload: Upload) -> Iterator[File]:
        limits.check(len(upload.data), limits.MAX_FILE_BYTES, "bytes", upload.name)
        container, *inside = upload.name.removeprefix("./").lstrip("/").split("/")
        if not inside:
            yield from self._open(_file(upload.name, upload.data))
        elif not any(map(_hidden, inside)):
            subfolder = "".join(inside[-2:-1])
            yield from self._open(_file(upload.name, upload.data, container, subfolder))

    def _folder(self, root: Path) -> Iterator[File]:
        def unreadable(error: OSError) -> None:
            self._skip(str(error.filename), f"It cannot be opened: {error.strerror}.")

        container = root.resolve().name
        for path, name in _walk(root, unreadable):
            if path.is_file():
                yield from self._path(path, name, container, path.relative_to(root).parent.name)
            else:
                self._skip(name, "It is not an ordinary file.")

    def _path(self, path: Path, name: str, container: str = "", folder: str = "") -> Iterator[File]:
        try:
            size = path.stat().st_size
            limits.check(size, limits.MAX_FILE_BYTES, "bytes", name)
            limits.check_room(size, name)
            yield from self._open(_file(name, path.read_bytes(), container, folder))
        except OSError as error:
            self._skip(name, f"It cannot be opened: {error.strerror}.")

    def _open(self, file: File, depth: int = 0, packed: int = 0) -> Iterator[File]:
        """Unpack as far as needed. Ratios count from the outermost archive, of `packed` bytes."""
        self._files += 1
        limits.check(self._files, limits.MAX_FILES, "files", "This reading")
        is_gzip, is_zip = file.data.startswith(b"\x1f\x8b"), file.data.startswith(b"PK\x03\x04")
        if not (is_gzip or is_zip):
            yield file
            return
        if depth == 0:
            self._unpacked, packed = 0, len(file.data)
        try:
            if is_gzip:
                inner: Iterable[File] = [self._gunzip(file, packed)]
            else:
                archive = zipfile.ZipFile(io.BytesIO(file.data))
                self._count(sum(entry.file_size for entry in archive.infolist()), packed, file)
                if office := _office_suffix(file, archive):
                    yield replace(file, suffix=office)
                    return
                inner = self._members(file, archive)
            limits.check(depth + 1, limits.MAX_ARCHIVE_DEPTH, "levels of archives", file.name)
            for member in inner:
                yield from self._open(member, depth + 1, packed)
        except _ARCHIVE_ERRORS:
            self._skip(file.name, "It is damaged or cut short. Download or save it again.")

    def _gunzip(self, file: File, packed: int) -> File:
        data, suffix = io.BytesIO(), _suffix(file.name.lower().removesuffix(".gz"))
        with gzip.open(io.BytesIO(file.data)) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._count(len(chunk), packed, file)
                limits.check_room(data.tell() + len(chunk), file.name)
                data.write(chunk)
        return replace(file, data=data.getvalue(), suffix=suffix)

    def _members(self, file: File, archive: zipfile.ZipFile) -> Iterator[File]:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        members = [
            (path, entry)
            for path, entry in zip(_member_paths(entries), entries, strict=True)
            if not any(_hidden(part) for part in path.parts)
        ]
        for path, entry in sorted(members, key=_order):
            name = f"{file.name}/{path}"
            limits.check_room(entry.file_size, name)
            try:
                with archive.open(entry) as stream:
                    # Asking for the declared size stops a member that lies about it.
                    data = stream.read(entry.file_size + 1)
            except _ARCHIVE_ERRORS:
                self._skip(name, "It is damaged or needs a password. Unpack it yourself first.")
                continue
            subfolder = path.parent.name or file.subfolder or ""
            member = _file(name, data, file.container or file.name, subfolder)
            yield replace(member, in_collection=file.in_collection or len(members) > 1)

    def _count(self, size: int, packed: int, file: File) -> None:
        self._unpacked += size
        limits.check_unpacked(self._unpacked, packed, file.name)

    def _skip(self, name: str, reason: str) -> None:
        self.skipped.append((storable(name), reason))


def _walk(
    root: Path, unreadable: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, str]]:
    """A folder's files with their names, leaving out hidden ones and Newsloom's own projects."""
    container = root.resolve().name
    for folder, subfolders, names in os.walk(root, onerror=unreadable):
        own = (
            {"project.json", "project.sqlite", "imports", "runs"}
            if "project.sqlite" in names
            else ()
        )
        subfolders[:] = sorted(name for name in subfolders if not (_hidden(name) or name in own))
        for name in sorted(name for name in names if not (_hidden(name) or name in own)):
            path = Path(folder, name)
            yield path, f"{container}/{path.relative_to(root).as_posix()}"


def files_under(sources: Iterable[Source]) -> Iterator[Upload]:
    """The sources' ordinary files, as uploads that read the same. Unreadable ones are left out."""
    for source in sources:
        if isinstance(source, Upload):
            yield source
            continue
        root = Path(source)
        for path, name in _walk(root) if root.is_dir() else [(root, root.name)]:
            if path.is_file() and os.access(path, os.R_OK):
                yield Upload(name, path.read_bytes())


def _file(name: str, data: bytes, container: str = "", subfolder: str = "") -> File:
    return File(
        storable(name),
        data,
        _suffix(name),
        storable(container) or None,
        storable(subfolder) or None,
        in_collection=bool(container),
    )


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _hidden(name: str) -> bool:
    """Whether a name is one that systems and Office leave beside the user's files."""
    leftovers = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return name != ".." and (name.startswith((".", "~$")) or name in leftovers)


def _office_suffix(file: File, archive: zipfile.ZipFile) -> str | None:
    """Office files are zips too, and are not always named for what they are."""
    parts = set(archive.namelist())
    if "xl/workbook.xml" in parts:
        return ".xlsx"
    if "word/document.xml" in parts:
        return ".docx"
    return file.suffix if parts & {"[Content_Types].xml", "mimetype"} else None


def _member_paths(entries: list[zipfile.ZipInfo]) -> list[PurePosixPath]:
    """Windows writes member names in the local code page, which zipfile takes for cp437."""
    names = [entry.filename for entry in entries]
    local = [
        index
        for index, entry in enumerate(entries)
        if not entry.flag_bits & _UTF8_NAME_FLAG and not entry.filename.isascii()
    ]
    try:
        text = decode("\n".join(names[index] for index in local).encode("cp437"), None).text
    except ValueError:
        text = ""
    if text and text.count("\n") + 1 == len(local):
        for index, name in zip(local, text.split("\n"), strict=True):
            names[index] = name
    return [PurePosixPath(name.replace("\\", "/")) for name in names]


def _order(member: tuple[PurePosixPath, zipfile.ZipInfo]) -> tuple[tuple[str, ...], str]:
    """The order in which a folder is walked, so that zipping one changes nothing."""
    return member[0].parent.parts, member[0].name
