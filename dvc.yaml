stages:
  stamps:
    desc: Note each stage's code and weights, so that it reruns when they change
    cmd: python -m stages.stamps
    deps: [pipeline/filmgrammar, stages]
    outs:
      - data/stamps:
          cache: false
  sample:
    desc: Render films with labels, which stand in while films/ is empty
    cmd: python -m stages.sample
    params: [sample]
    outs: [data/sample]
    deps: [data/stamps/sample.code]
  needs:
    desc: Note which modalities the models read, and what their checkpoints hold
    cmd: python -m stages.needs
    params: [data.checkpoints, model.architecture, model.scale, model.movement, train.tasks,
             train.init, flow.checkpoint, segmentation.checkpoint, saliency.checkpoint]
    outs: [data/needs]
    deps: ["${data.checkpoints}", data/stamps/needs.code]
  shots:
    desc: Check the study, then find each film's shots
    cmd: python -m stages.shots
    params: [data.films, shots]
    outs: [data/shots.parquet]
    deps: ["${data.films}", "${data.edits}", data/sample/films, data/stamps/shots.code,
           data/stamps/cuts.weights, data/stamps/films.links]
  frames:
    desc: Decode each film once, into small pictures and point tracks
    cmd: python -m stages.frames
    params: [frames]
    outs: [data/frames]
    deps: [data/shots.parquet, data/stamps/frames.code]
  flow:
    desc: Optical flow
    cmd: python -m stages.flow
    params: [flow]
    outs: [data/flow]
    deps: [data/frames, data/needs/flow.json, data/stamps/flow.code,
           data/stamps/flow.weights]
  segmentation:
    desc: VOC classes for each pixel
    cmd: python -m stages.segmentation
    params: [segmentation]
    outs: [data/segmentation]
    deps: [data/frames, data/needs/segmentation.json, data/stamps/segmentation.code,
           data/stamps/segmentation.weights]
  saliency:
    desc: Where the subject is
    cmd: python -m stages.saliency
    params: [saliency]
    outs: [data/saliency]
    deps: [data/frames, data/needs/saliency.json, data/stamps/saliency.code,
           data/stamps/saliency.weights]
  camera:
    desc: The camera's path, for the Camera Branch
    cmd: python -m stages.camera
    outs: [data/camera]
    deps: [data/frames, data/segmentation, data/saliency, data/needs/camera.json,
           data/stamps/camera.code]
  features:
    desc: The frozen encoder of the Scale Branch
    cmd: python -m stages.features
    params: [features]
    outs: [data/features]
    deps: [data/frames, data/needs/features.json, data/stamps/features.code,
           data/stamps/features.weights]
  added:
    desc: Modalities of your own
    cmd: python -m stages.added
    outs: [data/added]
    deps: [data/frames, data/needs/added.json, data/stamps/added.code]
  manifest:
    desc: Hang labels on shots, and split the films
    cmd: python -m stages.manifest
    params: [labels, manifest, train.tasks]
    outs: [data/manifest.parquet, reports/dataset]
    deps: [data/shots.parquet, data/frames, "${data.labels}", "${data.splits}", data/sample/labels,
           data/stamps/manifest.code]
  train:
    foreach: ${train.tasks}
    do:
      desc: Train the model, and with manifest.folds one for each fold
      cmd: python -m stages.train ${item}
      params: ["labels.${item}", manifest, model, train,
               frames, flow, segmentation, saliency, features]
      outs: ["models/${item}.safetensors", "reports/training/${item}.csv", "data/folds/${item}"]
      deps: [data/manifest.parquet, data/frames, data/flow, data/segmentation, data/saliency,
             data/camera, data/features, data/added, data/needs/train.json,
             data/stamps/train.code, "data/stamps/${item}.weights"]
  evaluate:
    desc: Score the models on the test films
    cmd: python -m stages.evaluate
    params: [evaluate, train.tasks]
    outs: [reports/test]
    metrics:
      - metrics.json:
          cache: false
    deps: [data/manifest.parquet, data/frames, data/flow, data/segmentation, data/saliency,
           data/camera, data/features, data/added, models, data/folds, data/stamps/evaluate.code]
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
