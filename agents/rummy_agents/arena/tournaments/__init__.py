"""Tournaments among bots that may crash, hang or peek. Start reading at `running.py`."""
