seed: 0
teacher:
  model: vit_small_patch14_dinov2.lvd142m
  tokens: 210
  duts_pictures: 1600
  confidence: 0.6  # a pixel that the teacher is less sure of is not learnt from
  schedule: {steps: 1500, batch: 2048, rate: 0.003, weight_decay: 0.05}
architecture:
  encoder: tu-mobilenetv3_large_100.ra_in1k
  decoder_channels: [64, 40, 24]
views: [[128, 160], [128, 160], [96, 192], [128, 128]]  # height, width; one is drawn per batch
shares: {masks: 0.36, people: 0.06, stills: 0.38, duts: 0.2}
schedule:
  steps: 5400
  batch: 16
  rate: 0.004
  encoder_rate: 0.0007
  weight_decay: 0.05
  frozen:
    - encoder.model.conv_stem
    - encoder.model.bn1
    - encoder.model.blocks.0
    - encoder.model.blocks.1
    - encoder.model.blocks.2
