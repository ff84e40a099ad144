"""Writing ONNX graphs, and `rummy_agents.analysis` restated as one. Needs the export extra."""
