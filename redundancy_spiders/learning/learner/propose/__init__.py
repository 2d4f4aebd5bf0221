"""Propose: a template's columns, their cuts, and the candidates worth measuring."""
