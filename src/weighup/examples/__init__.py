"""The bundled problems."""

from pathlib import Path


def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
