"""DeepEL: labelled records from pages that list many."""

from redundancy_spiders.methods.deepel.detection import lists_records
from redundancy_spiders.methods.deepel.method import DeepEl, detect_domain

__all__ = ["DeepEl", "detect_domain", "lists_records"]
