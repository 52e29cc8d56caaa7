import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock

import pytest

from tracker.audio import background


def on_audio_thread(play):
    """Call `play` with a paused Background, whose jobs run on this thread."""
    handler, jobs = signal.getsignal(signal.SIGINT), background.Background()

    def audio():
        jobs.pause()
        try:
            return play(jobs)
        finally:
            jobs.submit(sys.exit)

    try:
        with ThreadPoolExecutor(1) as pool, pytest.raises(SystemExit):
            played = pool.submit(audio)
            jobs.run()
    finally:
        signal.signal(signal.SIGINT, handler)
    return played.result()


def test_a_job_stands_still_until_the_audio_thread_waits(monkeypatch):
    monkeypatch.setattr(background, "_LONGEST_PAUSE", 5)
    started, turns, done = Event(), [0], []

    def count():
        started.set()
        while not done:
            turns[0] += 1
        return "counted"

    def play(jobs):
        with jobs.resumed():
            future = jobs.submit(count)
            started.wait()
        before = turns[0]
        time.sleep(0.05)
        done.append(turns[0] - before)
        with jobs.resumed():
            monkeypatch.undo()
            return future.result()

    assert on_audio_thread(play) == "counted"
    assert done[0] <= 1


def test_a_stopped_job_lets_go_of_a_lock_that_the_audio_thread_wants():
    lock, started, wanted = Lock(), Event(), []

    def hold():
        with lock:
            started.set()
            while not wanted:
                pass

    def play(jobs):
        with jobs.resumed():
            jobs.submit(hold)
            started.wait()
        wanted.append(True)
        return lock.acquire(timeout=5)

    assert on_audio_thread(play)


def test_a_jobs_error_reaches_the_audio_thread():
    error = on_audio_thread(lambda jobs: jobs.submit(lambda: 1 / 0).exception())
    assert isinstance(error, ZeroDivisionError)
