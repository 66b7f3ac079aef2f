"""Living in another program: workers, threads, fork, Ctrl-C and memory."""

import os

import pytest
from support import run_script


def test_a_worker_is_kept_and_replaced():
    run_script("""
        (expected,), (first,) = gpuir.compile(SAXPY, "gfx942"), workers()
        assert gpuir.compile(SAXPY, "gfx942") == [expected] and workers() == [first]
        for pause in (0, 0.2):
            os.kill(*workers(), signal.SIGKILL)
            time.sleep(pause)
            assert gpuir.compile(SAXPY, "gfx942") == [expected] and len(workers()) == 1
    """)


def test_forks_while_threads_compile():
    run_script("""
        expected, is_done, results = gpuir.compile(SAXPY, "gfx942"), threading.Event(), []
        def work():
            while not is_done.is_set():
                results.append(gpuir.compile(SAXPY, "gfx942") == expected)
        threads = [threading.Thread(target=work) for _ in range(4)]
        for thread in threads:
            thread.start()
        for _ in range(8):
            time.sleep(0.03)
            if (child := os.fork()) == 0:
                signal.alarm(120)
                os._exit(0 if gpuir.compile(SAXPY, "gfx942") == expected and len(workers()) == 1 else 1)
            results.append(os.waitpid(child, 0)[1] == 0)
        is_done.set()
        for thread in threads:
            thread.join()
        assert len(results) > 8 and all(results)
    """)


ENDLESS = 'kernel("%n: index", "%one = arith.constant 1 : index\\nscf.for %j = %i to %n step %one {}")'
CALLS = {
    "simulate": f'gpuir.simulate({ENDLESS}, "k", 1, 1, [1 << 62], max_steps=1 << 60)',
    "worker": 'os.kill(*workers(), signal.SIGSTOP); gpuir.compile(SAXPY, ["gfx942", "gfx90a"])',
    "ptxas": 'gpuir.compile(SAXPY, "sm_80", toolkit=folder)',
    "pass": 'gpuir.register_pass("wait", lambda op: time.sleep(600)); gpuir.Module.parse("").run("any(wait)")',
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_ctrl_c_ends_a_long_call(call, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ptxas").write_text("#!/bin/sh\nexec sleep 600\n")
    (tmp_path / "bin/ptxas").chmod(0o755)
    # The other thread runs only if the call has released the GIL.
    run_script(f"""
        folder, expected = {str(tmp_path)!r}, gpuir.compile(SAXPY, "gfx942")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(60)
        threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            assert gpuir.compile(SAXPY, "gfx942") == expected
        else:
            raise AssertionError("the call has ended by itself")
    """)


def test_memory_stays_flat():
    """GPUIR_FULL_SIZE=1 takes 20,000 parses and 1,000 compiles, which is for a release build."""
    parses, compiles = (20_000, 1000) if os.environ.get("GPUIR_FULL_SIZE") else (2000, 100)
    script = f"""
        def text(number):
            body = f'%c = arith.constant {{number}} : index loc("{{str(number) * 2000}}":1:1)\\n'
            return kernel(f"%a: memref<{{number + 1}}xindex>", body + f"memref.store %c, %a[%i] : memref<{{number + 1}}xindex>")
        def use(parses, compiles):
            for number in parses:
                gpuir.Module.parse(text(number)).walk("arith.constant")[0]["value"] = -number
            for number in compiles:
                remark = f'llvm.inline_asm has_side_effects "; {{"x" * 150_000}}", "" : () -> ()\\n'
                gpuir.compile(text(number).replace("memref.store", remark + "memref.store"), "gfx942")
            return resident_megabytes(), sum(map(resident_megabytes, workers()))
        early, late = use(range(200), range(30)), use(range(200, 200 + {parses}), range(30, 30 + {compiles}))
        print("megabytes of this process and its worker:", early, late)
        # Keeping the locations alone would take 14 MB for 2,000, and keeping the LLVM IR 15 MB for 100.
        assert late[0] < early[0] + 2 and late[1] < early[1] + 8
    """
    print(run_script(script))


def test_an_object_does_not_depend_on_earlier_jobs():
    """The worker keeps the parts of the device libraries that they needed."""
    script = """
        import hashlib
        for name in {names}:
            body = f"%x = memref.load %a[%i] : memref<?xf32>\\n%y = math.{{name}} %x : f32\\nmemref.store %y, %a[%i] : memref<?xf32>"
            for chip, format in [("gfx942", "bin"), ("sm_80", "isa")]:
                (obj,) = gpuir.compile(kernel("%a: memref<?xf32>", body), chip, format=format)
                print(name, chip, hashlib.sha256(obj.data).hexdigest())
    """
    names = ["tan", "erf", "sin", "tan"]
    forwards, backwards = (run_script(script.format(names=order)).splitlines() for order in (names, names[2::-1]))
    assert set(forwards) == set(backwards) and len(set(forwards)) == 6
