"""Users' bots."""

import threading


class Locked:
    """It cannot be copied. It plays its first legal move, then its second, and so on."""

    def __init__(self, seed):
        self.lock = threading.Lock()
        self.moves_made = 0

    def act(self, observation):
        self.moves_made += 1
        return observation["action_mask"].nonzero()[0][self.moves_made - 1]


class Resettable(Locked):
    def __init__(self, seed):
        super().__init__(seed)
        print("loading")

    def reset(self):
        self.moves_made = 0
