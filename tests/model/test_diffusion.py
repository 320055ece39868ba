import math
from dataclasses import replace

import pytest
import torch

from furnisher.core.encode import Frame, encode_layout, encode_site
from furnisher.core.engine import Engine
from furnisher.core.model import sampler
from furnisher.core.model.diffusion import FORGETTING, corrupt, estimate, from_state, size_scales, step_back, to_state
from furnisher.core.model.weights import load_model
from furnisher.core.refine.inventory import steer
from furnisher.core.refine.repair import nudge
from furnisher.core.room import Opening, Piece, Room
from furnisher.core.tensors import FRONT, POSITION, SIZE, each, join, widen

ROOM = Room(
    ((-2, -2), (2, -2), (2, 2), (-2, 2)),
    openings=(Opening("door", (-1.8, -2), (-0.9, -2), 0, 2.1),),
    room_type="bedroom",
    objects=(
        Piece("double_bed", (0, 0.9, 0), (1.8, 2.1, 1.0)),
        Piece("nightstand", (1.2, 1.7, 0), (0.5, 0.4, 0.5)),
        Piece("wardrobe", (1.7, -0.8, 0), (1.6, 0.6, 2.2), -math.pi / 2),
        Piece("plant", (-1.6, 1.6, 0), (0.5, 0.5, 1.2), 0.3),
    ),
)


@pytest.fixture(scope="module")
def network():
    return load_model()


def encoded(network, room=ROOM):
    config = network.config
    return encode_layout(room.objects, Frame(), config.categories), encode_site(room, (), Frame(), config.room_types)


def noise(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(sum(shape)))


def test_corruption_follows_the_cosine_schedule_and_v_undoes_it():
    x_0, eps = noise(3, 4, 7), noise(3, 4, 7).flip(0)
    x_t, v = corrupt(x_0, torch.tensor([0, 1 / 3, 1]), eps)
    assert torch.allclose(x_t, torch.stack([x_0[0], x_0[1] * 3**0.5 / 2 + eps[1] / 2, eps[2]]), atol=1e-6)
    assert torch.allclose(estimate(x_t[1], v[1], 1 / 3), x_0[1], atol=1e-6)


@pytest.mark.parametrize(("t", "s"), [(1, 0.8), (0.7, 0.4), (0.3, 0.29), (0.2, 0)])
def test_a_step_back_has_the_forward_process_s_moments(t, s):
    (alpha_t, sigma_t), (alpha_s, sigma_s) = ((math.cos(u * math.pi / 2), math.sin(u * math.pi / 2)) for u in (t, s))
    first, second = noise(2, 200_000).double()
    x_t = alpha_t * 1.5 + sigma_t * first
    x_s = step_back(x_t, torch.full_like(x_t, 1.5), t, s, second)
    assert x_s.mean() == pytest.approx(alpha_s * 1.5, abs=0.01)
    assert x_s.std() == pytest.approx(sigma_s, abs=0.01)
    correlation = alpha_t * sigma_s / (alpha_s * sigma_t)  # in the forward process
    assert torch.stack([x_s, x_t]).cov()[0, 1] == pytest.approx(sigma_s * sigma_t * correlation**FORGETTING, abs=0.01)


def test_the_state_gives_the_layout_back(network):
    layout, site = encoded(network)
    back = from_state(to_state(layout, site, size_scales(29)), layout, site, size_scales(29))
    assert all(torch.allclose(a, b, atol=1e-5) for a, b in zip(back[2:5], layout[2:5], strict=True))


def test_reordering_pieces_sentences_and_wishes_reorders_the_prediction(network):
    layout, site = encoded(network)
    layout.pair_wish[0, 1, 0, 2] = layout.room_wish[0, 2, 1] = layout.known[0, 3] = True
    x, text, t, order = noise(1, 4, 7), noise(1, 4, 512) / 22, torch.tensor([0.6]), [2, 0, 3, 1]
    other = each(lambda field: field[:, order], layout._replace(pair_wish=layout.pair_wish[:, :, order]))
    before = network(x, t, layout, site, network.context(layout, site, text))
    after = network(x[:, order], t, other, site, network.context(other, site, text[:, order]))
    for a, b in zip(before, after, strict=True):
        assert torch.allclose(a[:, order], b, atol=1e-3)
        assert not torch.allclose(a, b, atol=1e-2)


def test_each_room_of_a_batch_has_its_own_mask_and_known_values_come_back_exactly(network):
    layout, site = (join([part] * 3) for part in encoded(network))
    layout.known[0, 0] = layout.known[1, :, SIZE] = layout.known[2, 1, POSITION] = layout.known[2, 2, FRONT] = True
    drawn = sampler.arrange(network, layout, site, None, noise(3, 12, 4, 7), sampler.PLAIN, nudge)
    same = torch.cat([new == old for new, old in zip(drawn[2:5], layout[2:5], strict=True)], -1)
    assert same[layout.known[..., 1:]].all()
    assert not same[..., :5][~layout.known[..., 1:6]].any()


def test_masked_categories_are_drawn_and_shut_ones_leave_their_slot_empty(network):
    layout, site = encoded(network, replace(ROOM, objects=ROOM.objects[:3]))
    layout.category[0, 1:] = 0
    bias, shut = torch.zeros(1, 4, 29), torch.zeros(1, 29, dtype=torch.bool)
    bias[0, 1, 28] = bias[0, 2, 8] = 1000
    shut[0, 8] = True
    assert sampler.reveal(network, layout, site, bias, shut, noise(1, 4, 7), 2, None).tolist() == [[1, 28, 0, 0]]


def test_no_loop_reads_a_value_back_from_the_device(network):
    """The meta device has shapes and no values, so what runs on it can be recorded as a CUDA graph."""
    engine = Engine(network, torch.device("meta"))
    layout, site = (each(lambda field: field.to("meta"), part) for part in widen(*encoded(network), 8, 32))
    bias, shut, text, eps = (torch.empty(1, *shape, device="meta") for shape in [(8, 29), (29,), (8, 512), (8, 8, 7)])
    assert engine._reveal(layout, site, bias, shut > 0, eps[:, 0], 2, steer).shape == (1, 8)
    assert engine._propose(layout, layout.known, site, text, eps, "full")[1].broken.is_meta
