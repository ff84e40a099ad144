"""ONNX is for classic Rummy alone."""

import pytest

import rummy_agents
from rummy_agents.export import export
from rummy_env import Game, RummyError


def test_a_gin_network_is_refused_and_a_bot_file_holds_it(tmp_path):
    easy = rummy_agents.read_bot_file("easy")
    rummy_agents.BotFile(easy.networks[1:], easy.patience).save(gin := tmp_path / "gin.safetensors")
    with pytest.raises(RummyError, match=r"cannot play Gin.*\.safetensors"):
        export(gin, tmp_path / "gin.onnx")
    (copy,) = export(gin, tmp_path / "copy.safetensors")
    assert rummy_agents.read_bot_file(copy).networks[0].knocks
    assert not (tmp_path / "gin.onnx").exists()


def test_a_bot_for_both_games_exports_its_classic_part(tmp_path):
    model, _ = export("easy", tmp_path / "easy.onnx", environment="rummy-v1")
    bot, classic, gin = rummy_agents.load(model), Game("printed", seed=1), Game("gin", seed=1)
    assert bot.act(classic.observe(classic.to_move)) in classic.legal_actions()
    with pytest.raises(RummyError, match="cannot play Gin"):
        bot.act(gin.observe(gin.to_move))
    with pytest.raises(RummyError, match=r"^bot easy\.onnx: an ONNX model cannot play Gin"):
        rummy_agents.evaluate([model, "guide"], "gin", deals=1)
