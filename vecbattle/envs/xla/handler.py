"""The function that XLA calls, which shares a step among XLA's own threads.

It is in LLVM's language, since kernels can neither call an address nor count atomically. The calling thread takes
shares too, and waits only for those that another thread has begun, so a busy pool cannot hold it up. A task may start
after the call has returned and find nothing to do, so the job is on the heap, and its last user frees it.
"""

import ctypes
import sys
from functools import cache
from string import Template
from typing import Any

import llvmlite.binding as llvm

from vecbattle.envs.xla.ffi import Job, begin_job, end_job, run_share
from vecbattle.jit import Variant, native_address, size_of
from vecbattle.jit.toolchain import target_machine

TARGET = "vecbattle_run_rows"

# `$taken` and the like stand for an instruction that finds that field of `%job`, and `$run_share` for a kernel.
_SOURCE = Template("""
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @$let_others_run()

define internal void @take_shares(ptr %job) {
  %taken = $taken
  %done = $done
  %failure = $failure
  %count.field = $count
  %share.field = $share
  %count = load i64, ptr %count.field
  %share = load i64, ptr %share.field
  br label %take
take:
  %start = atomicrmw add ptr %taken, i64 %share monotonic
  %is_left = icmp slt i64 %start, %count
  br i1 %is_left, label %run, label %end
run:
  %result = call i64 $run_share(ptr %job, i64 %start)
  atomicrmw min ptr %failure, i64 %result monotonic
  atomicrmw add ptr %done, i64 %share acq_rel
  br label %take
end:
  ret void
}

define internal void @wait_for_shares(ptr %job) {
  %done.field = $done
  %count.field = $count
  %count = load i64, ptr %count.field
  br label %look
look:
  %done = load atomic i64, ptr %done.field acquire, align 8
  %is_running = icmp slt i64 %done, %count
  br i1 %is_running, label %wait, label %end
wait:
  call i32 @$let_others_run()
  br label %look
end:
  ret void
}

define internal void @leave(ptr %job) {
  %users.field = $users
  %users = atomicrmw sub ptr %users.field, i64 1 acq_rel
  %is_last = icmp eq i64 %users, 1
  br i1 %is_last, label %last, label %end
last:
  call void @free(ptr %job)
  br label %end
end:
  ret void
}

define internal void @task(ptr %job) {
  call void @take_shares(ptr %job)
  call void @leave(ptr %job)
  ret void
}

; Where XLA has no pool, the caller is left with the task's shares.
define internal void @start_task(ptr %job) {
  %schedule.field = $schedule
  %task = $task
  %schedule = load ptr, ptr %schedule.field
  %error = call ptr %schedule(ptr %task)
  %is_refused = icmp ne ptr %error, null
  br i1 %is_refused, label %refused, label %end
refused:
  %destroy.field = $destroy_error
  %destruction = $destruction
  %error.field = getelementptr i8, ptr %destruction, i64 16
  store ptr %error, ptr %error.field
  %destroy = load ptr, ptr %destroy.field
  call void %destroy(ptr %destruction)
  call void @leave(ptr %job)
  br label %end
end:
  ret void
}

define ptr @$target(ptr %frame) {
begin:
  %job = call ptr @malloc(i64 $size)
  %helpers = call i64 $begin_job(ptr %frame, ptr %job, ptr @task)
  br label %next
next:
  %started = phi i64 [0, %begin], [%more, %start]
  %is_wanted = icmp slt i64 %started, %helpers
  br i1 %is_wanted, label %start, label %run
start:
  call void @start_task(ptr %job)
  %more = add i64 %started, 1
  br label %next
run:
  call void @take_shares(ptr %job)
  call void @wait_for_shares(ptr %job)
  %create = call ptr $end_job(ptr %frame, ptr %job)
  %has_failed = icmp ne ptr %create, null
  br i1 %has_failed, label %fail, label %end
fail:
  %description = $error
  %error = call ptr %create(ptr %description)
  br label %end
end:
  %result = phi ptr [null, %run], [%error, %fail]
  call void @leave(ptr %job)
  ret ptr %result
}
""")


def _source(variant: Variant) -> str:
    fields = {name: f"getelementptr i8, ptr %job, i64 {vars(Job)[name].offset}" for name in Job.__annotations__}
    kernels = {
        each.__name__: f"inttoptr (i64 {native_address(each, variant)} to ptr)"
        for each in (begin_job, run_share, end_job)
    }
    let_others_run = "SwitchToThread" if sys.platform == "win32" else "sched_yield"
    return _SOURCE.substitute(fields | kernels, target=TARGET, size=size_of(Job), let_others_run=let_others_run)


@cache
def handler(variant: Variant) -> Any:
    """The C function to register with XLA. Each variant has its own machine code, and so its own function."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_source(variant)), target_machine())
    engine.finalize_object()
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))  # XLA may still be running it as Python exits
    return ctypes.CFUNCTYPE(None)(engine.get_function_address(TARGET))
