"""Everything around a method: from sampled sites to finished wrappers."""
