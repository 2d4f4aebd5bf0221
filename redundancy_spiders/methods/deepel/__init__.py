"""DeepEL: labelled records from pages that list many."""

from redundancy_spiders.methods.deepel.detection import detect_domain, lists_records
from redundancy_spiders.methods.deepel.method import DeepEl

__all__ = ["DeepEl", "detect_domain", "lists_records"]
