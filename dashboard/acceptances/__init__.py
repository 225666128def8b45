"""Findings that an operator has accepted for a while."""
