import numpy as np
import torch

from detector.hearing.frames import FRAME_SAMPLES, WINDOW_FRAMES
from detector.hearing.low_rank import with_changes


def test_an_adapted_network_shares_the_shipped_weights_and_leaves_them_unchanged(tiny_network):
    size = WINDOW_FRAMES * FRAME_SAMPLES
    inputs = torch.randn(1, size), torch.tensor([size])
    before = tiny_network.logits(*inputs)
    down, up = np.random.default_rng(0).normal(size=(2, 32, 32)).astype(np.float32)
    adapted = with_changes(tiny_network, {"blocks.1.steps.1.value": (down, up)})
    assert not torch.allclose(adapted.logits(*inputs), before)
    assert torch.equal(tiny_network.logits(*inputs), before)
    assert len(set(adapted.parameters()) - set(tiny_network.parameters())) == 2
