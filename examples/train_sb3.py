"""Train sb3-contrib's stock MaskablePPO against `guide`, on the vector environment."""

from common import Experiment
from sb3_contrib import MaskablePPO
from torch import nn

from rummy_agents.sb3 import make_vec_env

run = Experiment(__doc__)
model = MaskablePPO(
    "MlpPolicy",
    make_vec_env(256, opponents="guide", observe="analysis"),
    learning_rate=lambda _: 2e-3 * run.left,
    n_steps=32,
    batch_size=512,
    n_epochs=2,
    gae_lambda=0.8,
    ent_coef=0.01,
    policy_kwargs={"net_arch": {"pi": [128], "vf": [64]}, "activation_fn": nn.ReLU},
    seed=run.seed,
)
while run.goes_on():
    run.steps = model.learn(1, reset_num_timesteps=False).num_timesteps  # one rollout and update
run.face_guide(
    "MaskablePPO",
    lambda seen, masks: model.predict(seen, action_masks=masks, deterministic=True)[0],
)
