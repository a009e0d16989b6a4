"""The companion analyses. Each is a folder whose `study.py` hands a report to the runner in `frame/`."""
