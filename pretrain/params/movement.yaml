seed: 0
rendered_shots: 2400
steps: 700
batch_size: 128
learning_rate: 0.003
weight_decay: 0.1
smoothing: 0.05
input_dropout: 0.3
input_noise: 0.4
shares: {real: 0.4, moved: 0.18, rendered: 0.42}  # of each batch
boom_weight: 0.1  # booms are rare, and rendered ones crowd out real tilts
trees: 80
forest_share: 0.7
static_odds: 1.3  # films hold more static shots than the batches do
