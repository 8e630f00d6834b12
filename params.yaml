# Try a value with `dvc exp run -S model.depth=4`. docs/params.md explains each of them.

data:
  films: films        # while this folder is empty, the sample stands in
  labels: labels
  edits: edits        # mended boundaries
  checkpoints: checkpoints  # DVC notices when a checkpoint in here changes
  splits: splits.csv  # overrides the seeded split for the films that it names

labels:
  scale: [ECU, CU, MCU, MS, LS, ELS]  # from nearest to farthest
  movement: [static, push, pull, shake, pan, tilt, follow, boom]
  aliases: {}         # your own words, such as {MLS: MS}
  first_timecode: null

sample:
  films: 10
  shots: 32
  shot_frames: 20
  long_side: 320
  seed: 0

shots:
  detector: filmgrammar  # or PySceneDetect's adaptive, content, hash, histogram, threshold; or none
  threshold: null     # null: the detector's own default
  min_frames: null
  every_frame: false

frames:
  segments: 8         # N
  candidates: 3       # frames kept in each segment
  long_side: 320
  track_rate: 12      # pictures a second that points are tracked through

flow:
  model: shipped      # or dis, or a ptlflow model such as flownet2
  checkpoint: null    # a path, or a ptlflow checkpoint's name
  frames: 8
  long_side: 192
  stored_side: 64

segmentation:
  checkpoint: null    # null: the shipped weights
  frames: 2
  long_side: 224
  architecture:       # of a checkpoint that does not state its own
    encoder: resnet34
    decoder_channels: [256, 128, 64, 32, 16]

saliency:
  checkpoint: null
  frames: 2
  long_side: 160
  architecture:
    encoder: mobilenetv3_large_100
    width: 16
    refinements: 4

features:             # the Scale Branch's frozen encoder
  encoder: dinov2     # or resnet50, the paper's
  frames: 3
  sure: 0.6           # the middle frame is enough when dinov2's guess is likelier than this

manifest:
  ratio: [9, 2, 8]    # train, validation, test
  folds: null         # cross-validate by film, in this many folds
  seed: 0
  min_frames: 4

model:
  architecture: lwsrnet  # or a baseline: see docs/experiments.md
  backbone: c3d       # or r3d, r2plus1d
  depth: 3
  width: 8            # D
  input_height: 36
  input_width: 64
  hidden: 256
  dropout: 0.3
  frozen_stages: 0    # of a baseline's ResNet50
  sampled_frames: 3   # that a 2D baseline sees
  scale:
    modalities: [frame, segmentation, saliency]
    branches: [scale]
  movement:
    modalities: [frame, flow]
    branches: [movement, camera]

train:
  tasks: [scale, movement]
  init: null          # shipped, a folder of models, or a checkpoint for the backbone
  seed: 0
  epochs: 24
  choose_from: 100    # with fewer validation shots, the last epoch is kept and not the best
  batch_size: 16
  optimizer: adamw    # or sgd
  learning_rate: 0.002
  weight_decay: 0.05
  milestones: []      # epochs that divide the rate by 10; none: a cosine
  random_frames: true # false: each segment gives its middle frame
  loss:
    scale: cross_entropy
    movement: focal
  static_alpha: 0.3
  focal_gamma: 2
  refit: true         # after cross-validation, train once more with no film kept for testing
  devices: 1          # GPUs on each machine; without any, processes
  nodes: 1            # machines
  precision: auto     # mixed on a GPU, which also takes 32-true, bf16-mixed or 16-mixed
  compile: false      # torch.compile, which pays off in long runs on a GPU

evaluate:
  resamples: 2000
  sheet_shots: 24

machine:              # changes no result, and reruns no stage
  workers: null       # loader processes for each device; null: by the cores
