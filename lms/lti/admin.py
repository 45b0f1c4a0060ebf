from importlib import import_module

from lms.lti.apps import PARTS

for part in PARTS:
    import_module(f"lms.lti.{part}.admin")
