"""How large is the home advantage, and did it change? The functions behind the commands are in `soccer_ha.api`."""


def __getattr__(name: str) -> str:
    """`__version__` is looked up when it is asked for, so that `--help` does not wait for it."""
    if name != "__version__":
        raise AttributeError(f"module 'soccer_ha' has no attribute {name!r}")
    from importlib.metadata import version

    return version("soccerha")
