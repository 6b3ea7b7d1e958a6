"""Threads take turns to decode.

A grammar's tables grow as search reaches new stacks, and every parser of that model shares them.
Search is mostly Python, so threads that ran it together would only fight over the interpreter.
"""

import os
from threading import RLock

DECODING = RLock()

# A worker that was forked in the middle of another thread's turn would wait for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=DECODING.acquire, after_in_parent=DECODING.release, after_in_child=DECODING.release
    )
