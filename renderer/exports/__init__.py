"""Files for engines and tools. To add a format, write its module and list it in `formats.py`."""
