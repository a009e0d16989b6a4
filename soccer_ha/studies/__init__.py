"""The four companion analyses. Each fetches its data, and publishes a report in `outputs/studies/<name>/`."""
