"""`soccerha study`. Each module in this folder registers one study, by its `commands`."""

import importlib
import pkgutil

import typer

commands = typer.Typer(no_args_is_help=True, help="Repeat four other studies: crowds, luck, fans and goal timing.")
for module in pkgutil.iter_modules(__path__, f"{__name__}."):
    commands.add_typer(importlib.import_module(module.name).commands)
