"""Home advantage by referee, ground or any other column, and for one club. See docs/groups.md."""
