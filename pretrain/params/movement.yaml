seed: 0
rendered_shots: 2400
steps: 600
batch_size: 128
learning_rate: 0.003
weight_decay: 0.1
smoothing: 0.05
input_dropout: 0.15
input_noise: 0.1
shares: {real: 0.4, moved: 0.15, rendered: 0.45}  # of each batch
boom_weight: 0.3  # booms are rare, and rendered ones crowd out real tilts
members: 3        # networks that are distilled into the shipped one
