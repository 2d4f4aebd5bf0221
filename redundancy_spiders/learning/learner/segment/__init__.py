"""Segment: cutting pages into records, or finding that each page is one."""
