"""Commodore 128 BASIC 7.0 for today's computers."""

__version__ = "0.1.0"
