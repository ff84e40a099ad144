"""Comparing a device's results with numpy's."""

import numpy as np


def assert_same(device, tensors, arrays):
    """Tensors on the device hold numpy's values, alone or in a dict or tuple."""
    if isinstance(arrays, dict):
        assert tensors.keys() == arrays.keys()
        tensors, arrays = tuple(tensors.values()), tuple(arrays.values())
    if isinstance(arrays, tuple):
        for each in zip(tensors, arrays, strict=True):
            assert_same(device, *each)
        return
    assert tensors.device.type == device
    assert tensors.is_contiguous()
    got = tensors.cpu().numpy()
    if got.dtype.kind == "f":  # a GPU rounds `exp` and `log` in its own way
        np.testing.assert_allclose(got, arrays, rtol=1e-6, atol=1e-7, strict=True)
    else:
        np.testing.assert_array_equal(got, arrays, strict=True)
