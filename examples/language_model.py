"""A small language model at the table, through `TextBot`. It needs `transformers` and torch.

python examples/language_model.py --moves 6 --log replies.jsonl
rummy eval examples.language_model:make_bot guide --deals 1
"""

import argparse
import functools

from transformers import pipeline

import rummy_agents
import rummy_env

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"  # downloaded on first use: 270 MB
LONGEST_REPLY = 24  # tokens


@functools.cache  # every seat of every game gets a bot of its own, and they share the model
def chat_model(name: str):
    return pipeline("text-generation", model=name, dtype="float32")


def make_bot(seed: int | None = None, model: str = MODEL, log: str | None = None):
    def ask(prompt: str) -> str:
        # So small a model rambles, unless its reply is begun for it.
        chat = [{"role": "user", "content": prompt}, {"role": "assistant", "content": "Move:"}]
        (answer,) = chat_model(model)(chat, max_new_tokens=LONGEST_REPLY, do_sample=False)
        return answer["generated_text"][-1]["content"]

    return rummy_agents.TextBot(ask, log=log, name=model.rpartition("/")[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default=MODEL, help="a chat model's name or folder")
    parser.add_argument("--rules", default="basic")
    parser.add_argument("--moves", type=int, default=6, help="how many the model makes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", help="a file for the prompts and replies")
    options = parser.parse_args()

    game = rummy_env.Game(options.rules, seed=options.seed, first_player=0)
    model = make_bot(model=options.model, log=options.log)
    guide = rummy_agents.load("guide", options.seed)
    for _ in range(options.moves):
        while game.to_move == 1:
            game.step(guide.act(game.observe(1)))
        if game.is_over:
            break
        try:
            move = model.choose(game.view(0))
        except rummy_agents.Forfeit as cause:
            print(f"{model.name} forfeits: {cause}")
            game.forfeit()
        else:
            print(f"{model.name} plays: {move}")
            game.step(move)
    print(rummy_env.render_text(game.view(0), names=[model.name, "guide"]))


if __name__ == "__main__":
    main()
