"""Users' bots that misbehave."""

import threading


class Broken:
    def __init__(self, seed):
        pass

    def act(self, observation):
        raise RuntimeError("I hold the AC")


class Stuck(Broken):
    asked = threading.Semaphore(0)

    def act(self, observation):
        self.asked.release()
        threading.Event().wait()
