"""Get results from the user's files and from the web, and turn them into the match table.

An import has three stages. `files.formats` opens a file as sheets of text. `files.good_rows` reads each sheet's matches
as a `Reading`, judging that sheet alone. `match_table` combines the readings. `importing` runs all three.
"""
