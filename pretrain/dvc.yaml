vars:
  - lib: ../pipeline/filmgrammar

stages:
  flow:
    cmd: python -m recipes.flow
    params:
      - params/flow.yaml:
    outs: [out/flow.safetensors]
    deps:
      - data/masks
      - recipes/flow
      - recipes/loop.py
      - recipes/muon.py
      - recipes/props.py
      - ${lib}/render
      - ${lib}/modalities/flow
      - ${lib}/modalities/tensors.py
  segmentation:
    cmd: python -m recipes.segmentation
    params:
      - params/segmentation.yaml:
    outs: [out/segmentation.safetensors]
    deps:
      - data/masks
      - data/stills
      - recipes/segmentation
      - recipes/loop.py
      - recipes/masked.py
      - ${lib}/modalities/segmentation.py
      - ${lib}/modalities/tensors.py
  saliency:
    cmd: python -m recipes.saliency
    params:
      - params/saliency.yaml:
    outs: [out/saliency.safetensors]
    deps:
      - data/masks/duts
      - recipes/saliency
      - recipes/loop.py
      - recipes/masked.py
      - ${lib}/modalities/saliency
      - ${lib}/modalities/tensors.py
  cuts:
    cmd: python -m recipes.cuts
    params:
      - params/cuts.yaml:
    outs: [out/cuts.safetensors, out/cuts-folds]
    deps:
      - data/cuts
      - data/films
      - data/masks
      - recipes/cuts
      - recipes/loop.py
      - recipes/props.py
      - ${lib}/render
      - ${lib}/video
      - ${lib}/shots/cuts
  features:
    cmd: python -m recipes.features
    params:
      - params/features.yaml:
    outs: [out/features.safetensors]
    deps:
      - data/stills
      - data/masks
      - recipes/features
      - recipes/loop.py
      - recipes/ordered.py
      - recipes/props.py
      - ${lib}/render
      - ${lib}/modalities/dinov2.py
  scale:
    cmd: python -m recipes.scale
    params:
      - params/scale.yaml:
    outs: [out/scale.safetensors, work/folds/scale]
    deps:
      - data/films
      - data/labels
      - data/stills
      - out/features.safetensors
      - recipes/scale
      - recipes/encoding.py
      - recipes/films.py
      - recipes/ordered.py
      - ${lib}/frames
      - ${lib}/network
      - ${lib}/modalities/features.py
  titles:
    cmd: python -m recipes.titles
    params:
      - params/titles.yaml:
    outs: [out/titles.safetensors]
    deps:
      - data/stills
      - data/masks
      - out/features.safetensors
      - recipes/titles
      - recipes/encoding.py
      - recipes/props.py
      - ${lib}/modalities/features.py
  rendered:
    cmd: python -m recipes.movement.rendered
    params:
      - params/movement.yaml: [seed, rendered_shots]
    outs: [work/movement/rendered.npz]
    deps:
      - data/masks
      - out/segmentation.safetensors
      - out/saliency.safetensors
      - recipes/movement/rendered.py
      - recipes/props.py
      - ${lib}/render
      - ${lib}/frames
  movement:
    cmd: python -m recipes.movement
    params:
      - params/movement.yaml:
    outs: [out/movement.safetensors, work/folds/movement]
    deps:
      - data/films
      - data/labels
      - work/movement/rendered.npz
      - out/segmentation.safetensors
      - out/saliency.safetensors
      - recipes/movement
      - recipes/films.py
      - ${lib}/frames
      - ${lib}/modalities/camera
      - ${lib}/network
  graphs:
    cmd: python -m recipes.graphs
    outs: [out/features.onnx, out/segmentation.onnx, out/saliency.onnx, out/scale.onnx, out/movement.onnx]
    deps:
      - out/features.safetensors
      - out/segmentation.safetensors
      - out/saliency.safetensors
      - out/scale.safetensors
      - out/movement.safetensors
      - recipes/graphs
      - ${lib}/modalities
      - ${lib}/network
