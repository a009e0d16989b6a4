"""The terms of the linear predictors. base.py says what a term is, and docs/architecture.md how to add one."""
