"""Do the intervals mean what they say? `make calibrate`"""
