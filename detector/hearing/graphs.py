"""The converted encoder cut in two, so that adapted encoders can share all but their top."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import onnx
from onnx import ModelProto, NodeProto, ValueInfoProto, helper, numpy_helper

from detector.hearing.adaptation import Changes, first_block


def lower_graph(whole: Path, block: int) -> bytes:
    """From the samples to the input of this block. Weights stay in the file beside `whole`."""
    model = onnx.load(whole, load_external_data=False)
    at, seam = _seam(model, block)
    return _part(model, model.graph.node[:at], model.graph.input, [seam])


def top_graph(whole: Path, changes: Changes) -> tuple[bytes, str]:
    """From the first changed block on, with the name of its input."""
    model = onnx.load(whole, load_external_data=False)
    at, seam = _seam(model, first_block(changes))
    for layer, matrices in changes.items():
        names = f"{layer}.down", f"{layer}.up"
        model.graph.initializer.extend(map(numpy_helper.from_array, matrices, names))
    nodes = [new for node in model.graph.node[at:] for new in _changed(node, changes)]
    return _part(model, nodes, [seam], model.graph.output), seam.name


def _seam(model: ModelProto, block: int) -> tuple[int, ValueInfoProto]:
    """A block begins by normalising its input."""
    weight = f"blocks.{block}.steps.0.0.weight"
    at, node = next((at, node) for at, node in enumerate(model.graph.node) if weight in node.input)
    return at, next(value for value in model.graph.value_info if value.name == node.input[0])


def _changed(node: NodeProto, changes: Changes) -> Iterator[NodeProto]:
    """A change runs in floats beside its layer: in 8 bits, much of it would be rounded away."""
    yield node
    is_linear = node.op_type == "DynamicQuantizeMatMul"
    if is_linear and (layer := node.input[1].removesuffix(".weight")) in changes:
        result, node.output[0] = node.output[0], f"{layer}.shipped"
        yield helper.make_node("MatMul", [node.input[0], f"{layer}.down"], [f"{layer}.narrow"])
        yield helper.make_node("MatMul", [f"{layer}.narrow", f"{layer}.up"], [f"{layer}.change"])
        yield helper.make_node("Add", [f"{layer}.shipped", f"{layer}.change"], [result])


def _part(
    model: ModelProto,
    nodes: Sequence[NodeProto],
    inputs: Sequence[ValueInfoProto],
    outputs: Sequence[ValueInfoProto],
) -> bytes:
    used = {name for node in nodes for name in node.input}
    weights = [tensor for tensor in model.graph.initializer if tensor.name in used]
    graph = helper.make_graph(nodes, "part", inputs, outputs, weights)
    part = helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    return bytes(part.SerializeToString())
