seed: 0
architecture: {width: 16, passes: 2}
pairs: 14000
views: [[80, 128], [80, 128], [64, 160], [104, 96]]  # height, width; one is drawn per batch
schedule:
  steps: 10000
  batch: 12
  rate: 0.002
  weight_decay: 0.03
  muon: true
