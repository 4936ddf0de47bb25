"""Runs programs under the recorder, and reads what it wrote with the tools of others."""
