"""Exports a model that the hub has only as safetensors to a folder that Transformers.js loads.

It needs torch, transformers and onnx. It knows OWL-ViT, SigLIP and SAM, and writes each to FOLDER/OWNER/NAME.
"""

import argparse
import json
import shutil
from pathlib import Path

import torch
import transformers
from huggingface_hub import snapshot_download

AXES = {
    "pixel_values": {0: "images"},
    "input_ids": {0: "texts", 1: "tokens"},
    "attention_mask": {0: "texts", 1: "tokens"},
    "input_points": {1: "prompts", 2: "points"},
    "input_labels": {1: "prompts", 2: "points"},
}


class Named(torch.nn.Module):
    """The tracer passes arguments by position and wants a tuple back."""

    def __init__(self, model, call, inputs, outputs):
        super().__init__()
        self.model, self.call, self.inputs, self.outputs = model, call, inputs, outputs

    def forward(self, *values):
        result = self.call(self.model, **dict(zip(self.inputs, values)))
        return tuple(result[name] for name in self.outputs)


def whole(model, **inputs):
    return model(**inputs)


def sam_encoder(model, pixel_values):
    return {
        "image_embeddings": model.get_image_embeddings(pixel_values),
        "image_positional_embeddings": model.get_image_wide_positional_embeddings(),
    }


def sam_decoder(model, input_points, input_labels, **embeddings):
    sparse, dense = model.get_prompt_embeddings(input_points, input_labels)
    masks, scores = model.mask_decoder(
        **embeddings, sparse_prompt_embeddings=sparse, dense_prompt_embeddings=dense, multimask_output=True
    )
    return {"iou_scores": scores, "pred_masks": masks}


def resize_sam(model, side):
    """Makes SAM look at a square of this side. Its positions are stretched to fit, with no training."""
    encoder, prompts, config = model.vision_encoder, model.prompt_encoder, model.config
    cells = side // config.vision_config.patch_size
    stretched = torch.nn.functional.interpolate(encoder.pos_embed.permute(0, 3, 1, 2), (cells, cells), mode="bicubic")
    encoder.pos_embed.data = stretched.permute(0, 2, 3, 1).contiguous()
    encoder.patch_embed.image_size = (side, side)
    prompts.input_image_size = config.vision_config.image_size = side
    prompts.image_embedding_size = (cells, cells)
    config.prompt_encoder_config.image_embedding_size = cells


def graphs(config):
    """For each file, its call, sample inputs and the outputs to keep."""
    side = config.vision_config.image_size
    pixels = {"pixel_values": torch.zeros(1, 3, side, side)}
    if config.model_type == "sam":
        cells = config.prompt_encoder_config.image_embedding_size
        names = ["image_embeddings", "image_positional_embeddings"]
        embeddings = {name: torch.zeros(1, config.vision_config.output_channels, cells, cells) for name in names}
        points = {"input_points": torch.zeros(1, 2, 2, 2), "input_labels": torch.ones(1, 2, 2, dtype=torch.long)}
        return {
            "vision_encoder": (sam_encoder, pixels, names),
            "prompt_encoder_mask_decoder": (sam_decoder, {**points, **embeddings}, ["iou_scores", "pred_masks"]),
        }
    ids = torch.ones(2, config.text_config.max_position_embeddings, dtype=torch.long)
    inputs = {"input_ids": ids, **pixels}
    if config.model_type == "siglip":
        return {"model": (whole, inputs, ["logits_per_image"])}
    inputs["attention_mask"] = ids.clone()
    return {"model": (whole, inputs, ["logits", "pred_boxes"])}


def copy_settings(source, folder, sam_side):
    for file in source.glob("*.json"):
        shutil.copyfile(file, folder / file.name)
    settings = json.loads((folder / "preprocessor_config.json").read_text())
    # Transformers.js does not read a size that is written as a list.
    if isinstance(settings["size"], list):
        settings["size"] = dict(zip(["height", "width"], settings["size"]))
    if "longest_edge" in settings["size"]:
        settings.update(size={"longest_edge": sam_side}, pad_size={"height": sam_side, "width": sam_side})
    (folder / "preprocessor_config.json").write_text(json.dumps(settings))
    if not (folder / "tokenizer.json").exists() and (folder / "vocab.json").exists():
        transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(folder / "tokenizer.json"))


def export(name, folder, sam_side):
    if (folder / "onnx").exists():
        return
    source = Path(snapshot_download(name, allow_patterns=["*.json", "*.txt", "*.safetensors"]))
    partial = folder / "onnx.partial"
    partial.mkdir(parents=True, exist_ok=True)
    copy_settings(source, folder, sam_side)
    kind = transformers.AutoConfig.from_pretrained(source).model_type
    loader = transformers.OwlViTForObjectDetection if kind == "owlvit" else transformers.AutoModel
    model = loader.from_pretrained(source, attn_implementation="eager")
    if kind == "sam":
        resize_sam(model, sam_side)
    for file, (call, inputs, outputs) in graphs(model.config).items():
        with torch.no_grad():
            torch.onnx.export(
                Named(model, call, list(inputs), outputs).eval(),
                tuple(inputs.values()),
                str(partial / f"{file}.onnx"),
                input_names=list(inputs),
                output_names=outputs,
                dynamic_axes={key: AXES[key] for key in inputs if key in AXES},
                opset_version=17,
                do_constant_folding=False,
                dynamo=False,
            )
    partial.rename(folder / "onnx")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--sam-side", type=int, choices=[512, 1024], default=1024, help="512 is quicker and coarser")
parser.add_argument("folder", type=Path)
parser.add_argument("names", nargs="+", metavar="OWNER/NAME")
given = parser.parse_args()
for name in given.names:
    export(name, given.folder / name, given.sam_side)
