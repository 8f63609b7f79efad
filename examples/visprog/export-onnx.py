"""Exports a model that the hub has only as safetensors to a folder that Transformers.js loads.

Usage: python export-onnx.py FOLDER OWNER/NAME...  (needs torch, transformers and onnx)
It knows OWL-ViT and SigLIP, and writes each to FOLDER/OWNER/NAME.
"""

import json
import shutil
import sys
from pathlib import Path

import torch
import transformers
from huggingface_hub import snapshot_download


class Named(torch.nn.Module):
    """The tracer passes arguments by position and wants a tuple back."""

    def __init__(self, model, inputs, outputs):
        super().__init__()
        self.model, self.inputs, self.outputs = model, inputs, outputs

    def forward(self, *values):
        result = self.model(**dict(zip(self.inputs, values)))
        return tuple(result[name] for name in self.outputs)


def signature(config):
    """The class to load, sample inputs, and the outputs to keep."""
    side, length = config.vision_config.image_size, config.text_config.max_position_embeddings
    ids = torch.ones(2, length, dtype=torch.long)
    inputs = {"input_ids": ids, "pixel_values": torch.zeros(1, 3, side, side)}
    if config.model_type == "siglip":
        return transformers.AutoModel, inputs, ["logits_per_image"]
    return transformers.OwlViTForObjectDetection, {**inputs, "attention_mask": ids.clone()}, ["logits", "pred_boxes"]


def export(name, folder):
    target = folder / "onnx" / "model.onnx"
    if target.exists():
        return
    source = Path(snapshot_download(name, allow_patterns=["*.json", "*.txt", "*.safetensors"]))
    target.parent.mkdir(parents=True, exist_ok=True)
    for file in source.glob("*.json"):
        shutil.copyfile(file, folder / file.name)
    settings = json.loads((folder / "preprocessor_config.json").read_text())
    # Transformers.js does not read a size that is written as a list.
    if isinstance(settings["size"], list):
        settings["size"] = dict(zip(["height", "width"], settings["size"]))
        (folder / "preprocessor_config.json").write_text(json.dumps(settings))
    if not (folder / "tokenizer.json").exists() and (folder / "vocab.json").exists():
        transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(folder / "tokenizer.json"))
    kind, inputs, outputs = signature(transformers.AutoConfig.from_pretrained(source))
    model = Named(kind.from_pretrained(source, attn_implementation="eager"), list(inputs), outputs).eval()
    axes = {key: {0: "images"} if key == "pixel_values" else {0: "texts", 1: "tokens"} for key in inputs}
    partial = target.with_suffix(".partial")
    with torch.no_grad():
        torch.onnx.export(
            model,
            tuple(inputs.values()),
            str(partial),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    partial.rename(target)


for name in sys.argv[2:]:
    export(name, Path(sys.argv[1]) / name)
