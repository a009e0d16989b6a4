"""Read one results file, in whatever format and layout it was saved.

What a file leaves unsaid, such as whether its dates start with the day, is decided from that file alone.
"""
