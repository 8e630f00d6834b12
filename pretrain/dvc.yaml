stages:
  stamps:
    cmd: python -m recipes.stamps
    always_changed: true
    outs:
      - work/stamps:
          cache: false
  flow:
    cmd: python -m recipes.flow
    params:
      - params/flow.yaml:
    outs: [out/flow.safetensors]
    deps:
      - work/stamps/flow
      - data/masks
  segmentation:
    cmd: python -m recipes.segmentation
    params:
      - params/segmentation.yaml:
    outs: [out/segmentation.safetensors]
    deps:
      - work/stamps/segmentation
      - data/masks
      - data/stills
  saliency:
    cmd: python -m recipes.saliency
    params:
      - params/saliency.yaml:
    outs: [out/saliency.safetensors]
    deps:
      - work/stamps/saliency
      - data/masks/duts
  cuts:
    cmd: python -m recipes.cuts
    params:
      - params/cuts.yaml:
    outs: [out/cuts.safetensors, out/cuts-folds]
    deps:
      - work/stamps/cuts
      - data/cuts
      - data/films
      - data/masks
  features:
    cmd: python -m recipes.features
    params:
      - params/features.yaml:
    outs: [out/features.safetensors]
    deps:
      - work/stamps/features
      - recipes/features/labels.csv
      - data/stills
      - data/masks
  scale:
    cmd: python -m recipes.scale
    params:
      - params/scale.yaml:
    outs: [out/scale.safetensors, work/folds/scale]
    deps:
      - work/stamps/scale
      - ../pipeline/filmgrammar/weights/features.onnx
      - data/films
      - data/labels
      - data/stills
      - out/features.safetensors
  titles:
    cmd: python -m recipes.titles
    params:
      - params/titles.yaml:
    outs: [out/titles.safetensors]
    deps:
      - work/stamps/titles
      - recipes/features/labels.csv
      - ../pipeline/filmgrammar/weights/features.onnx
      - data/stills
      - data/masks
      - out/features.safetensors
  rendered:
    cmd: python -m recipes.movement.rendered
    params:
      - params/movement.yaml: [seed, rendered_shots]
    outs: [work/movement/rendered.npz]
    deps:
      - work/stamps/rendered
      - data/masks
      - out/segmentation.safetensors
      - out/saliency.safetensors
  movement:
    cmd: python -m recipes.movement
    params:
      - params/movement.yaml:
    outs: [out/movement.safetensors, work/folds/movement]
    deps:
      - work/stamps/movement
      - data/films
      - data/labels
      - work/movement/rendered.npz
      - out/segmentation.safetensors
      - out/saliency.safetensors
  graphs:
    cmd: python -m recipes.graphs
    outs: [out/features.onnx, out/segmentation.onnx, out/saliency.onnx, out/scale.onnx, out/movement.onnx]
    deps:
      - work/stamps/graphs
      - out/features.safetensors
      - out/segmentation.safetensors
      - out/saliency.safetensors
      - out/scale.safetensors
      - out/movement.safetensors
