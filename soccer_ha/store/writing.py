"""Every result is written and removed here, so that no command can destroy a file of the user's."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import warn
from soccer_ha.store.disk import staged, sync_folder
from soccer_ha.store.ledger import real_path, record
from soccer_ha.store.ownership import is_replaceable
from soccer_ha.store.provenance import digest, file_digest


def write_bytes(path: Path, content: bytes) -> None:
    write_files({path: content})


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all, then move all into place, so that a failure leaves the earlier files as they were.

    A file in the way that is not replaceable is kept under another name. A symbolic link is written through.
    """
    targets = {path: real_path(path) for path in files}
    try:
        for path in files:
            _check_way_is_clear(path)
        changed = {path: content for path, content in files.items() if not _already_holds(path, content)}
        # Files from before the ledger are entered first, or a failure here would make them look edited.
        record({targets[path]: file_digest(path) for path in changed if path.exists() and is_replaceable(path)})
        record({targets[path]: digest(content) for path, content in files.items()})
        with ExitStack() as stack:
            scratch = {path: stack.enter_context(staged(targets[path], content)) for path, content in changed.items()}
            for path in changed:
                _keep_if_users(path, targets[path])
                scratch[path].replace(targets[path])
    except OSError as error:
        first = next(iter(files))
        raise SoccerhaError(
            f"Cannot write {first if len(files) == 1 else f'into {first.parent}'}: {error.strerror}. Earlier results "
            "are intact; check the folder's free space and permissions, then run the command again."
        ) from error
    for folder in {targets[path].parent for path in changed}:
        sync_folder(folder)


def remove_file(path: Path) -> None:
    """Remove a result that no longer applies, if it is there and replaceable."""
    with suppress(FileNotFoundError):
        if not path.is_file():
            return
        if is_replaceable(path):
            path.unlink()
        else:
            warn(f"{path} is no part of the new results. It is left in place, because it is not as soccerha wrote it.")


def _check_way_is_clear(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise SoccerhaError(f"Cannot write {path}: a folder or a device has that name. Move it away.")
    for folder in path.parents:
        if folder.is_file():
            raise SoccerhaError(f"Cannot write {path}: {folder} is a file, not a folder. Move it away.")


def _already_holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and file_digest(path) == digest(content)


def _keep_if_users(path: Path, target: Path) -> None:
    with suppress(FileNotFoundError):  # there is none, or another run has just kept it
        if target.stat().st_size > 0 and not is_replaceable(path):
            kept = _reserve_kept_name(target if path.is_symlink() else path)
            target.replace(kept)
            warn(f"{path} was edited, damaged, or not written by soccerha. It is kept as {kept}.")


def _reserve_kept_name(path: Path) -> Path:
    """The new ending stops any command from reading the file as data or as a result."""
    kept, number = path.with_name(f"{path.name}.kept"), 1
    while True:
        try:
            kept.touch(exist_ok=False)
        except FileExistsError:
            number += 1
            kept = path.with_name(f"{path.name}.{number}.kept")
        else:
            return kept
