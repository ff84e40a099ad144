"""The same features as ONNX operations. Tests hold them equal to the kernels'."""
