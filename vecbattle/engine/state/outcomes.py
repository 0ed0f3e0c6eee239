"""How an attempt went.

The outcomes form a scale, and any amount (of damage, say) ranks above all of them. So the outcome of several attempts
together is their maximum.
"""

from vecbattle.dex.layout import ALWAYS_HITS
from vecbattle.jit import inlined

UNSET = -1004  # nothing was attempted
HANDLED = -1003  # it stops here, and that is no failure
BLOCKED = -1002  # it was stopped, and the log already says why
FAILED = -1001  # it failed, and the log has yet to say so
OK = ALWAYS_HITS


@inlined
def worked(outcome: int) -> bool:
    return outcome >= OK and outcome != 0


@inlined
def ok_if(condition: bool) -> int:
    return OK if condition else FAILED
