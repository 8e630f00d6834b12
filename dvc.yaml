# Each stage depends on its data, on its weights, and on the source files that its script imports.
# `make deps` writes those source files into the lists.
stages:
  sample:
    desc: Render films with labels, which stand in while films/ is empty
    cmd: python -m stages.sample
    params: [sample]
    outs: [data/sample]
    deps:
      - stages/sample.py
      - pipeline/filmgrammar/classes.py
      - pipeline/filmgrammar/errors.py
      - pipeline/filmgrammar/files.py
      - pipeline/filmgrammar/params/sample.py
      - pipeline/filmgrammar/params/section.py
      - pipeline/filmgrammar/progress.py
      - pipeline/filmgrammar/render
      - pipeline/filmgrammar/study/layout.py
      - pipeline/filmgrammar/study/params.py
      - pipeline/filmgrammar/video/encode.py
  shots:
    desc: Check the study, then find each film's shots
    cmd: python -m stages.shots
    params: [data.films, shots]
    outs: [data/shots.parquet]
    deps: ["${data.films}", "${data.edits}", data/sample/films,
          pipeline/filmgrammar/weights/cuts.safetensors, stages/shots.py,
          pipeline/filmgrammar/errors.py, pipeline/filmgrammar/files.py,
          pipeline/filmgrammar/params/data.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/params/shots.py, pipeline/filmgrammar/progress.py,
          pipeline/filmgrammar/sheet.py, pipeline/filmgrammar/shots/cuts,
          pipeline/filmgrammar/shots/detect.py, pipeline/filmgrammar/shots/edits.py,
          pipeline/filmgrammar/shots/stream.py, pipeline/filmgrammar/shots/table.py,
          pipeline/filmgrammar/study/code.py, pipeline/filmgrammar/study/layout.py,
          pipeline/filmgrammar/study/material.py, pipeline/filmgrammar/study/memo.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/study/shot_tables.py,
          pipeline/filmgrammar/timecode.py, pipeline/filmgrammar/video/clock.py,
          pipeline/filmgrammar/video/container.py, pipeline/filmgrammar/video/convert.py,
          pipeline/filmgrammar/video/damage.py, pipeline/filmgrammar/video/decode.py,
          pipeline/filmgrammar/video/decoder.py, pipeline/filmgrammar/video/discover.py,
          pipeline/filmgrammar/video/ledger.py, pipeline/filmgrammar/video/limits.py,
          pipeline/filmgrammar/video/probe.py, pipeline/filmgrammar/video/reader.py,
          pipeline/filmgrammar/video/still.py, pipeline/filmgrammar/video/tonemap.py,
          pipeline/filmgrammar/weightfile.py]
  frames:
    desc: Decode each film once, into small pictures and point tracks
    cmd: python -m stages.frames
    params: [frames]
    outs: [data/frames]
    deps: [data/shots.parquet, stages/frames.py, pipeline/filmgrammar/errors.py,
          pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/progress.py, pipeline/filmgrammar/study/code.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/memo.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/study/per_film.py,
          pipeline/filmgrammar/video/clock.py, pipeline/filmgrammar/video/container.py,
          pipeline/filmgrammar/video/convert.py, pipeline/filmgrammar/video/damage.py,
          pipeline/filmgrammar/video/decode.py, pipeline/filmgrammar/video/decoder.py,
          pipeline/filmgrammar/video/discover.py, pipeline/filmgrammar/video/ledger.py,
          pipeline/filmgrammar/video/limits.py, pipeline/filmgrammar/video/probe.py,
          pipeline/filmgrammar/video/reader.py, pipeline/filmgrammar/video/still.py,
          pipeline/filmgrammar/video/tonemap.py, pipeline/filmgrammar/weightfile.py]
  flow:
    desc: Optical flow
    cmd: python -m stages.flow
    params: [flow]
    outs: [data/flow]
    deps: [data/frames, pipeline/filmgrammar/weights/flow.safetensors, stages/flow.py,
          pipeline/filmgrammar/device.py, pipeline/filmgrammar/errors.py,
          pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames/choice.py,
          pipeline/filmgrammar/frames/record.py, pipeline/filmgrammar/frames/store.py,
          pipeline/filmgrammar/modalities/checkpoint.py,
          pipeline/filmgrammar/modalities/entries/flow.py, pipeline/filmgrammar/modalities/flow,
          pipeline/filmgrammar/modalities/tensors.py, pipeline/filmgrammar/params/flow.py,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/progress.py, pipeline/filmgrammar/study/code.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/memo.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/study/per_film.py,
          pipeline/filmgrammar/weightfile.py]
  segmentation:
    desc: VOC classes for each pixel
    cmd: python -m stages.segmentation
    params: [segmentation]
    outs: [data/segmentation]
    deps: [data/frames, pipeline/filmgrammar/weights/segmentation.safetensors,
          stages/segmentation.py, pipeline/filmgrammar/device.py, pipeline/filmgrammar/errors.py,
      pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames/choice.py,
          pipeline/filmgrammar/frames/record.py, pipeline/filmgrammar/frames/store.py,
          pipeline/filmgrammar/modalities/checkpoint.py,
          pipeline/filmgrammar/modalities/entries/segmentation.py,
          pipeline/filmgrammar/modalities/segmentation.py,
          pipeline/filmgrammar/modalities/tensors.py, pipeline/filmgrammar/params/frames.py,
          pipeline/filmgrammar/params/section.py, pipeline/filmgrammar/params/segmentation.py,
          pipeline/filmgrammar/progress.py, pipeline/filmgrammar/study/code.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/memo.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/study/per_film.py,
          pipeline/filmgrammar/weightfile.py]
  saliency:
    desc: Where the subject is
    cmd: python -m stages.saliency
    params: [saliency]
    outs: [data/saliency]
    deps: [data/frames, pipeline/filmgrammar/weights/saliency.safetensors, stages/saliency.py,
          pipeline/filmgrammar/device.py, pipeline/filmgrammar/errors.py,
          pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames/choice.py,
          pipeline/filmgrammar/frames/record.py, pipeline/filmgrammar/frames/store.py,
          pipeline/filmgrammar/modalities/checkpoint.py,
          pipeline/filmgrammar/modalities/entries/saliency.py,
          pipeline/filmgrammar/modalities/saliency, pipeline/filmgrammar/modalities/tensors.py,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/saliency.py,
          pipeline/filmgrammar/params/section.py, pipeline/filmgrammar/progress.py,
          pipeline/filmgrammar/study/code.py, pipeline/filmgrammar/study/layout.py,
          pipeline/filmgrammar/study/memo.py, pipeline/filmgrammar/study/params.py,
          pipeline/filmgrammar/study/per_film.py, pipeline/filmgrammar/weightfile.py]
  camera:
    desc: The camera's path, for the Camera Branch
    cmd: python -m stages.camera
    outs: [data/camera]
    deps: [data/frames, data/segmentation, data/saliency, stages/camera.py,
          pipeline/filmgrammar/errors.py, pipeline/filmgrammar/files.py,
          pipeline/filmgrammar/frames/choice.py, pipeline/filmgrammar/frames/record.py,
          pipeline/filmgrammar/frames/store.py, pipeline/filmgrammar/modalities/camera,
          pipeline/filmgrammar/modalities/entries/camera.py,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/progress.py, pipeline/filmgrammar/study/code.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/memo.py,
          pipeline/filmgrammar/study/per_film.py, pipeline/filmgrammar/weightfile.py]
  features:
    desc: The frozen encoder of the Scale Branch
    cmd: python -m stages.features
    params: [features]
    outs: [data/features]
    deps: [data/frames, pipeline/filmgrammar/weights/features.safetensors, stages/features.py,
          pipeline/filmgrammar/classes.py, pipeline/filmgrammar/device.py,
          pipeline/filmgrammar/errors.py, pipeline/filmgrammar/files.py,
          pipeline/filmgrammar/frames/choice.py, pipeline/filmgrammar/frames/record.py,
          pipeline/filmgrammar/frames/store.py, pipeline/filmgrammar/modalities/dinov2.py,
          pipeline/filmgrammar/modalities/entries/features.py,
          pipeline/filmgrammar/modalities/features.py,
          pipeline/filmgrammar/modalities/pretrained.py,
          pipeline/filmgrammar/modalities/tensors.py, pipeline/filmgrammar/params/features.py,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/progress.py, pipeline/filmgrammar/study/code.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/memo.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/study/per_film.py,
          pipeline/filmgrammar/weightfile.py]
  manifest:
    desc: Hang labels on shots, and split the films
    cmd: python -m stages.manifest
    params: [labels, manifest, train.tasks]
    outs: [data/manifest.parquet, reports/dataset]
    deps: [data/shots.parquet, data/frames, "${data.labels}", "${data.splits}",
          data/sample/labels, stages/manifest.py, pipeline/filmgrammar/classes.py,
          pipeline/filmgrammar/dataset, pipeline/filmgrammar/errors.py,
          pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames/choice.py,
          pipeline/filmgrammar/frames/record.py, pipeline/filmgrammar/frames/store.py,
          pipeline/filmgrammar/labels, pipeline/filmgrammar/params/data.py,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/labels.py,
          pipeline/filmgrammar/params/manifest.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/progress.py, pipeline/filmgrammar/sheet.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/material.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/timecode.py,
          pipeline/filmgrammar/video/clock.py, pipeline/filmgrammar/video/container.py,
          pipeline/filmgrammar/video/convert.py, pipeline/filmgrammar/video/damage.py,
          pipeline/filmgrammar/video/decode.py, pipeline/filmgrammar/video/decoder.py,
          pipeline/filmgrammar/video/discover.py, pipeline/filmgrammar/video/ledger.py,
          pipeline/filmgrammar/video/limits.py, pipeline/filmgrammar/video/probe.py,
          pipeline/filmgrammar/video/reader.py, pipeline/filmgrammar/video/still.py,
          pipeline/filmgrammar/video/tonemap.py]
  train:
    foreach: ${train.tasks}
    do:
      desc: Train LWSRNet
      cmd: python -m stages.train ${item}
      params: ["labels.${item}", model, train]
      outs: ["models/${item}.safetensors", "reports/training/${item}.csv"]
      deps: [data/manifest.parquet, data/frames, data/flow, data/segmentation, data/saliency,
            data/camera, data/features, "pipeline/filmgrammar/weights/${item}.safetensors",
            stages/train.py, pipeline/filmgrammar/classes.py,
            pipeline/filmgrammar/dataset/copies.py, pipeline/filmgrammar/dataset/selection.py,
            pipeline/filmgrammar/device.py, pipeline/filmgrammar/errors.py,
            pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames/choice.py,
            pipeline/filmgrammar/frames/record.py, pipeline/filmgrammar/frames/store.py,
            pipeline/filmgrammar/modalities/camera, pipeline/filmgrammar/modalities/dinov2.py,
            pipeline/filmgrammar/modalities/features.py,
            pipeline/filmgrammar/modalities/pretrained.py,
            pipeline/filmgrammar/modalities/tensors.py, pipeline/filmgrammar/network,
            pipeline/filmgrammar/params/features.py, pipeline/filmgrammar/params/flow.py,
            pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/model.py,
            pipeline/filmgrammar/params/saliency.py, pipeline/filmgrammar/params/section.py,
            pipeline/filmgrammar/params/segmentation.py, pipeline/filmgrammar/params/train.py,
            pipeline/filmgrammar/progress.py, pipeline/filmgrammar/study/layout.py,
            pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/training,
            pipeline/filmgrammar/weightfile.py]
  evaluate:
    desc: Score the models on the test films
    cmd: python -m stages.evaluate
    params: [evaluate, train.tasks]
    outs: [reports/test]
    metrics:
      - metrics.json:
          cache: false
    deps: [data/manifest.parquet, data/frames, data/flow, data/segmentation, data/saliency,
          data/camera, data/features, models, stages/evaluate.py,
          pipeline/filmgrammar/classes.py, pipeline/filmgrammar/dataset/copies.py,
          pipeline/filmgrammar/dataset/selection.py, pipeline/filmgrammar/device.py,
          pipeline/filmgrammar/errors.py, pipeline/filmgrammar/evaluation/answers.py,
          pipeline/filmgrammar/evaluation/figures.py, pipeline/filmgrammar/evaluation/sheet.py,
          pipeline/filmgrammar/files.py, pipeline/filmgrammar/frames/choice.py,
          pipeline/filmgrammar/frames/record.py, pipeline/filmgrammar/frames/store.py,
          pipeline/filmgrammar/modalities/camera, pipeline/filmgrammar/modalities/dinov2.py,
          pipeline/filmgrammar/modalities/features.py,
          pipeline/filmgrammar/modalities/pretrained.py,
          pipeline/filmgrammar/modalities/tensors.py, pipeline/filmgrammar/network/blueprint.py,
          pipeline/filmgrammar/network/camera_branch.py,
          pipeline/filmgrammar/network/checkpoint.py, pipeline/filmgrammar/network/inputs.py,
          pipeline/filmgrammar/network/lmf.py, pipeline/filmgrammar/network/lwsrnet.py,
          pipeline/filmgrammar/network/movement_branch.py,
          pipeline/filmgrammar/network/scale_branch.py, pipeline/filmgrammar/network/wsfe.py,
          pipeline/filmgrammar/params/data.py, pipeline/filmgrammar/params/evaluate.py,
          pipeline/filmgrammar/params/features.py, pipeline/filmgrammar/params/flow.py,
          pipeline/filmgrammar/params/frames.py, pipeline/filmgrammar/params/model.py,
          pipeline/filmgrammar/params/saliency.py, pipeline/filmgrammar/params/section.py,
          pipeline/filmgrammar/params/segmentation.py, pipeline/filmgrammar/progress.py,
          pipeline/filmgrammar/study/layout.py, pipeline/filmgrammar/study/material.py,
          pipeline/filmgrammar/study/params.py, pipeline/filmgrammar/training/augment.py,
          pipeline/filmgrammar/training/loader.py, pipeline/filmgrammar/weightfile.py]
plots:
  - scale confusion on the test films:
      template: confusion
      x:
        reports/test/scale.csv: guess
      y:
        reports/test/scale.csv: label
  - scale loss:
      x: epoch
      y:
        reports/training/scale.csv: [train_loss, val_loss]
  - scale accuracy:
      x: epoch
      y:
        reports/training/scale.csv: [train_accuracy, val_accuracy]
  - reports/test/scale.png
  - movement confusion on the test films:
      template: confusion
      x:
        reports/test/movement.csv: guess
      y:
        reports/test/movement.csv: label
  - movement loss:
      x: epoch
      y:
        reports/training/movement.csv: [train_loss, val_loss]
  - movement accuracy:
      x: epoch
      y:
        reports/training/movement.csv: [train_accuracy, val_accuracy]
  - reports/test/movement.png
  - Data set, scale: {template: reports/dataset/bars.json, x: share, y: {
          reports/dataset/scale.csv: scale}}
  - Data set, movement: {template: reports/dataset/bars.json, x: share, y: {
          reports/dataset/movement.csv: movement}}
  - Data set, shot durations: {template: reports/dataset/bars.json, x: shots, y: {
          reports/dataset/durations.csv: duration}}
  - Data set, shots per split: {template: reports/dataset/bars.json, x: shots, y: {
          reports/dataset/splits.csv: split}}
  - Data set, shots per film: {template: reports/dataset/bars.json, x: shots, y: {
          reports/dataset/films.csv: bar}}
  - Data set, genres: {template: reports/dataset/bars.json, x: shots, y: {
          reports/dataset/genres.csv: genre}}
