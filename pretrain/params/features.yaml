seed: 0
adapted_blocks: 6
rank: 16
dropout: 0.2
rounds:
  - mix:  # live action
      source_weights: {cinemanet: 1.5, hoha: 1.5, coco: 1.0, voc2007: 1.0, duts: 1.0}
      scale_weights: {ECU: 0.6, CU: 0.8, MCU: 1.3, MS: 1.1, LS: 0.9, ELS: 0.6}
      staged_people: 0.08
      staged_characters: 0.0
      drawn: 0.0
    schedule: {steps: 400, batch: 24, rate: 0.001, encoder_rate: 0.001, weight_decay: 0.05}
  - mix:  # and the looks of animation
      source_weights: {cinemanet: 1.5, hoha: 1.5, coco: 1.0, voc2007: 1.0, duts: 1.0}
      scale_weights: {ECU: 0.5, CU: 0.75, MCU: 1.4, MS: 1.1, LS: 0.9, ELS: 0.65}
      staged_people: 0.05
      staged_characters: 0.11
      drawn: 0.12
    schedule: {steps: 800, batch: 24, rate: 0.0005, encoder_rate: 0.001, weight_decay: 0.05}
