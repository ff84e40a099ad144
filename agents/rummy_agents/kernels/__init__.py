"""Compiled hand analysis, rule bots and features. All of it works from observations alone."""
