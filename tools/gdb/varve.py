"""Teaches gdb to show Varve's types. In gdb or in ~/.gdbinit: source <this file>"""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
try:
    from varve_gdb import commands, printers
finally:
    del sys.path[0]

printers.register()
commands.register()
