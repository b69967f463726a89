from pathlib import Path

from evofuzzy.sources import Source, imports

TEXT = b"""
import a.b as c, d
from ..e import (f,
    g)
class Model:
    def fit(self):
        try: from . import h
        except ImportError: import i
HELP = '''
import nothing
def cut(): here
'''
"""


def test_every_form_of_import_is_found():
    found = imports("top.inner.own", Source(Path("own.py"), TEXT))
    assert found == ("a.b", "d", "top.e", "top.e.f", "top.e.g", "top.inner", "top.inner.h", "i")
