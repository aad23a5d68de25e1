"""Shows Varve's types in gdb.

It only reads memory and never calls into the program, so it works on a core dump. world.py and
snapshot.py follow the library's private layout, and tests/gdb fails when they no longer match it.
"""
