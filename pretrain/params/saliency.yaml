seed: 0
architecture:
  encoder: mobilenetv3_large_100.ra_in1k
  width: 16
  refinements: 4
views: [[128, 160], [128, 160], [160, 128], [96, 160]]  # height, width; one is drawn per batch
schedule:
  steps: 6000
  batch: 16
  rate: 0.004
  encoder_rate: 0.0006
  weight_decay: 0.05
  frozen: [encoder.conv_stem, encoder.bn1, encoder.blocks.0, encoder.blocks.1, encoder.blocks.2]
